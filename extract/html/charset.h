/* Which character set a document says it is in, and its text as UTF-8. */
#pragma once

#include "base/buf.h"

/* Where a format may declare its character set, after the byte order mark and the header. */
enum charset_rules { CHARSET_HTML, CHARSET_XML, CHARSET_TEXT };

void charset_init(void);

/* By its byte order mark, or by the "<?" that XML may start with instead. */
bool is_utf16(struct span body);

/* Returns valid UTF-8 with no byte order mark, held by `body` or else by `storage`. */
struct span charset_decode(struct span body, const char *content_type, enum charset_rules rules,
			   struct buf *storage);

/* The same. *name is set for charset_add_query(), or to NULL if queries are to be in UTF-8. */
struct span charset_decode_named(struct span body, const char *content_type,
				 enum charset_rules rules, struct buf *storage, const char **name);

/* Adds a URL's query with what is not ASCII percent-encoded, as on a page in that character set. */
void charset_add_query(struct buf *out, struct span query, const char *name);
