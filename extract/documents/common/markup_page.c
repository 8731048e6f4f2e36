#include "extract/documents/common/markup_page.h"

#include "extract/html/parse.h"
#include "extract/marks/marks.h"

/* With text of its own, so that the page can go. */
static void add_copy(struct transcript *t, struct node *parent, const struct node *node)
{
	struct arena *arena = &t->tree.arena;
	size_t size = sizeof(*node) + node->attribute_count * sizeof(struct attribute);

	if (!transcript_spend(t, 1, node_is_text(node) ? node->text_len : 0))
		return;

	struct node *copy = memcpy(arena_take(arena, size), node, size);

	copy->first_child = NULL;
	if (node_is_text(node)) {
		copy->data = arena_copy(arena, node_text(node)).data;
	} else if (node->tag == TAG_UNKNOWN) {
		buf_set_len(&t->scratch, 0);
		buf_addf(&t->scratch, "%.*s>", SPAN_ARGS(node_name(node)));
		copy->data = arena_copy(arena, buf_span(&t->scratch)).data;
	}
	for (struct attribute *each = copy->attributes;
	     each < copy->attributes + copy->attribute_count; each++) {
		/* Pictures that are written out in full are not shown. */
		if (span_starts(attribute_value(each), "data:") ||
		    !transcript_spend(t, 0, each->value_len))
			each->value_len = 0;
		buf_set_len(&t->scratch, 0);
		buf_add_span(&t->scratch, attribute_name(each));
		buf_add_span(&t->scratch, attribute_value(each));
		each->name = arena_copy(arena, buf_span(&t->scratch)).data;
		each->value_offset = each->name_len;
	}
	node_insert(parent, copy, NULL);
	FOR_EACH_CHILD(child, node)
		add_copy(t, copy, child);
}

struct node *markup_page_add_tree(struct transcript *t, struct node *parent, struct tree *page)
{
	struct node *block = transcript_add(t, parent, TAG_DIV);

	t->doc->hidden_chars += marks_apply(page, false).hidden_chars;
	if (page->flattened)
		document_warn(t->doc, HTML_FLATTENED_WARNING, HTML_MAX_DEPTH);
	if (!node_is_omitted(page->body))
		FOR_EACH_CHILD(child, page->body)
			add_copy(t, block, child);
	return block;
}

struct node *markup_page_add(struct transcript *t, struct node *parent, struct span html)
{
	AUTO(tree) struct tree page = { 0 };

	html_parse(&page, html);
	return markup_page_add_tree(t, parent, &page);
}
