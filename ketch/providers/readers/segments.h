/* The path of a page's URL, taken apart so that its pieces can go safely into an API's path. */
#pragma once

#include "base/strlist.h"
#include "base/url.h"

/*
 * Unescaped. There are none if one would be empty, "." or "..", or is not plain text, and none for
 * a URL with credentials or a port of its own, which is not the public site's.
 */
struct strlist segments_of(const struct url *url);

/* The same, but only at this host, with or without "www.". */
struct strlist segments_at(const struct url *url, const char *host);

/* Empty past the end. */
const char *segment(const struct strlist *segments, size_t index);
bool segment_is(const struct strlist *segments, size_t index, const char *words); /* any of them */
bool segment_is_number(const struct strlist *segments, size_t index);

/* Those from `first` up to `end`, as they are, with slashes between them. */
char *segments_join(const struct strlist *segments, size_t first, size_t end);

/* Each adds a slash before a segment, and escapes it. The second adds all from `first` on. */
void path_add_segment(struct buf *path, const char *text);
void path_add_segments(struct buf *path, const struct strlist *segments, size_t first);

/* Whether text is not empty, and has only letters, digits and `others`, starting with no dot. */
bool is_plain_name(const char *text, const char *others);
