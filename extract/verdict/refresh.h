/* A Refresh header or meta element that leads to another page. */
#pragma once

#include "base/document.h"
#include "base/uri.h"
#include "extract/html/tree.h"

struct refresh {
	char *url; /* NULL if there is none; relative only if the page's own URL is unknown */
	int64_t delay_s;
	bool needs_scripts_off; /* it lies in a noscript element */
};

/* The first that is well-formed counts, as in a browser. The header and the tree may be NULL. */
struct refresh refresh_find(const char *header, const struct tree *tree, const char *page_url,
			    const struct uri *base);
void refresh_release(struct refresh *refresh);
DEFINE_AUTO_RELEASE(refresh)

/* A long wait ends a session that was left idle. */
bool refresh_is_timeout(const struct refresh *refresh);

/* Ends the Markdown with a link to the target, and makes that forward_url if a reader goes there.
 */
void refresh_apply(const struct refresh *refresh, size_t letters, bool may_forward,
		   struct document *doc);
