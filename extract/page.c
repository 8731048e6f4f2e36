#include "extract/page.h"

#include "extract/charset.h"
#include "extract/html/parser.h"

static void mark(struct tree *tree)
{
	for (struct node *node = tree->root; node; node = node_walk(node, tree->root)) {
		if (node->tag == TAG_HEAD || node->tag == TAG_SVG || node->tag == TAG_SELECT ||
		    node->tag == TAG_TEMPLATE || node->tag == TAG_BUTTON ||
		    (node_is(node, IS_RAW_TEXT) && !node_is(node, IS_BLOCK)))
			node->flags |= NODE_FURNITURE;
		else if (node_attribute(node, ATTR_HIDDEN).data)
			node->flags |= NODE_HIDDEN;
	}
}

void page_read(struct page *page, struct span body, const char *content_type)
{
	page->source = charset_decode(body, content_type, CHARSET_HTML, &page->decoded);
	html_parse(&page->tree, page->source);
	mark(&page->tree);
	page->headline = node_find(page->tree.body, TAG_H1);

	struct node *named =
		page->headline ? page->headline : node_find(page->tree.root, TAG_TITLE);
	AUTO(buf) struct buf text = { 0 };

	if (named) {
		node_add_text(&text, named);
		page->title = span_dup(span_trim(buf_span(&text)));
	}
}

void page_release(struct page *page)
{
	tree_release(&page->tree);
	buf_release(&page->decoded);
	free(page->title);
	*page = (struct page){ 0 };
}
