/* Where a page's links lead. */
#pragma once

#include "base/document.h"
#include "base/uri.h"
#include "extract/common/arena.h"
#include "extract/common/span_map.h"

/* Whether a resolved link leads to the page itself, whose URL may be NULL. */
bool links_is_same_page(const char *url, const char *page_url);

/* Leaves `base` unparsed if neither gives an absolute URL. Both may be NULL. */
void links_set_base(struct uri *base, const char *page_url, const char *base_href);

/* An owned URL, absolute if there is a base. NULL for none, and for a script or embedded data. */
char *links_resolve(const struct uri *base, struct span reference);

/* A set of http(s) URLs without fragments, written to `out`, one a line, in the order first seen.
 */
struct link_list {
	struct buf *out;
	struct span_map seen, references; /* each to its marks */
	struct arena arena;
	bool is_cut; /* at LINKS_MAX */
};

void link_list_add(struct link_list *list, const struct uri *base, struct span reference);

/* Adds `link.url`, which is a reference. A URL that is added twice has the marks of both. */
void link_list_add_marked(struct link_list *list, const struct uri *base, struct link link);

/* Makes the list a document's links: writes in the marks, and warns if it was cut. */
void link_list_finish(struct link_list *list, struct document *doc);

void link_list_release(struct link_list *list);
DEFINE_AUTO_RELEASE(link_list)
