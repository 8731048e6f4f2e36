#include "extract/content/content.h"

void content_select(struct page *page, enum extract_mode mode)
{
	struct node *body = page->tree.body;

	for (struct node *node = body; node; node = node_walk_shown(node, body))
		if (node->tag == TAG_NAV || node->tag == TAG_FOOTER ||
		    (node->tag == TAG_ASIDE && mode == EXTRACT_CLEAN))
			node->flags |= NODE_DROPPED;
}
