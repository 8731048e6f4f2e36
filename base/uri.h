/* URI references as pages write them: repaired as a browser would, then resolved by RFC 3986. */
#pragma once

#include <uriparser/Uri.h>

#include "base/buf.h"

struct uri {
	char *text; /* repaired; `parts` points into it */
	UriUriA parts;
	const char *query_charset; /* of the page that this is the base of; NULL for UTF-8 */
};

/* False if even the repaired text is no URI reference. A query such as "a[]=1|2" needs no repair.
 */
MUST_CHECK bool uri_parse(struct uri *uri, struct span text);
void uri_release(struct uri *uri);
DEFINE_AUTO_RELEASE(uri)

/*
 * Returns the reference as an absolute URI of any scheme, in ASCII, or NULL if it is malformed.
 * Without a base (NULL, or never parsed) a relative reference stays relative.
 */
char *uri_resolve(const struct uri *base, struct span reference);

/* Escapes what such a query leaves bare. Keys and handles use this, which release 1.0 also sent. */
char *uri_escape_loose(const char *text);

/* The one spelling of RFC 3986, section 6.2.2, or NULL if the text is malformed. */
char *uri_normalize(struct span text);

/* Adds text with everything but unreserved characters percent-encoded. */
void uri_add_escaped(struct buf *out, struct span text);
void uri_add_unescaped(struct buf *out, struct span text);
