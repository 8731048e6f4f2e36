/* Where a page's links lead. */
#pragma once

#include "base/uri.h"
#include "extract/arena.h"
#include "extract/span_map.h"

/* Leaves `base` unparsed if neither gives an absolute URL. Both may be NULL. */
void links_set_base(struct uri *base, const char *page_url, const char *base_href);

/* An owned URL, absolute if there is a base. NULL for none, and for a script or embedded data. */
char *links_resolve(const struct uri *base, struct span reference);

/* A set of http(s) URLs without fragments, written to `out`, one a line, in the order first seen.
 */
struct link_list {
	struct buf *out;
	struct span_map seen;
	struct arena arena;
	bool is_cut; /* at LINKS_MAX */
};

void link_list_add(struct link_list *list, const struct uri *base, struct span reference);
void link_list_release(struct link_list *list);
DEFINE_AUTO_RELEASE(link_list)
