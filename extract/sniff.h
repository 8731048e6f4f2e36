/* What a body is, by the look of it. */
#pragma once

#include "base/span.h"

#define SNIFF_BYTES 1024

/* The media type of a well-known binary format that the body starts as, or NULL. */
const char *sniff_signature(struct span body);

/* Whether it starts with more control characters than any text has. */
bool looks_like_noise(struct span body);

/* Whether it has even one byte that text has no use for. */
bool has_binary_bytes(struct span body);

/* These take text that is trimmed, and has no byte order mark. */
bool looks_like_json(struct span text);
bool looks_like_xml(struct span text);
bool looks_like_feed(struct span text);
bool looks_like_xhtml(struct span text);
bool starts_like_html(struct span text);

/* Whether it is HTML or a fragment of some, rather than code or Markdown that has a "<" in it. */
bool looks_like_html(struct span text);
