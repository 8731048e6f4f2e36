/* Tabs and collapsed sections: out of sight, but only a click away, and so part of the text. */
#include "extract/common/text.h"
#include "extract/marks/marker.h"

#define TABS_MAX 32
#define LABEL_MAX_BYTES 200
/* How many nodes the search for tabs, or for their first panel, may visit. */
#define SEARCH_NODES 512
#define PANEL_DISTANCE_NODES 24
#define SWITCH_NODES 8

static const char fold_names[] =
	"accordion collaps expand toggle faq spoiler tabpan tab-pan tab_pan "
	"tab-content tabcontent tab_content tabs- tabs_ tabitem "
	"read-more readmore read_more show-more carousel slide";
static const char overlay_names[] =
	"menu nav modal dialog dropdown popup tooltip drawer search overlay";

static bool is_named_like(const struct node *element, const char *names)
{
	return text_mentions(span_first(node_attribute(element, ATTR_CLASS), 256), names) ||
	       text_mentions(span_first(node_attribute(element, ATTR_ID), 64), names);
}

bool is_named_like_overlay(const struct node *element)
{
	return is_named_like(element, overlay_names);
}

static bool is_panel(const struct node *node, uint64_t hints)
{
	return (hints & HINT_TAB_PANEL) || span_equals(node_attribute(node, ATTR_ROLE), "tabpanel");
}

static bool is_switch_for(const struct node *node, struct span id)
{
	for (size_t i = 0; i < node->attribute_count; i++) {
		struct span name = attribute_name(&node->attributes[i]);
		struct span value = attribute_value(&node->attributes[i]);

		if (node->attributes[i].id == ATTR_ARIA_EXPANDED && span_equals(value, "false") &&
		    !node_attribute(node, ATTR_ARIA_CONTROLS).len)
			return true;
		if (id.len > 2 &&
		    span_is_among_nocase(name, "onclick href data-target data-bs-target") &&
		    memmem(value.data, value.len, id.data, id.len))
			return true;
	}
	return false;
}

/* A question in a box of its own, rather than in a paragraph or heading, is there to be clicked. */
static bool is_question_box(const struct node *node)
{
	AUTO(buf) struct buf text = { 0 };

	if (!node || (node->tag != TAG_DIV && node->tag != TAG_BUTTON && node->tag != TAG_DT) ||
	    node_text_size(node, LABEL_MAX_BYTES) >= LABEL_MAX_BYTES)
		return false;
	node_add_text(&text, node);
	return span_ends(span_trim(buf_span(&text)), "?");
}

/* The switch is the element before, or lies at its start, as in a heading that holds a button. */
static bool follows_switch(const struct node *element, struct span id)
{
	const struct node *before = node_previous_solid(element);
	const struct node *at = before;

	for (int i = 0; at && i < SWITCH_NODES; i++, at = node_walk(at, before))
		if (is_switch_for(at, id))
			return true;
	return element->tag != TAG_P && node_is(element, IS_BLOCK) && is_question_box(before);
}

bool is_folded(const struct node *element, uint64_t hints, const struct span_map *controlled_ids)
{
	struct span role = node_attribute(element, ATTR_ROLE);
	struct span id = node_attribute(element, ATTR_ID);

	if (is_panel(element, hints) ||
	    span_equals_nocase(node_attribute(element, ATTR_HIDDEN), "until-found"))
		return true;
	/* A streamed part of the page, whose place was not found. */
	if (span_starts(id, "S:") && element->tag == TAG_DIV)
		return true;
	if (!element->first_child || element->tag == TAG_NAV || element->tag == TAG_DIALOG ||
	    text_mentions(role, "menu dialog listbox tooltip"))
		return false;

	bool has_switch =
		(id.len && span_map_get(controlled_ids, id)) || follows_switch(element, id) ||
		(span_equals(role, "region") && node_attribute(element, ATTR_ARIA_LABELLEDBY).len);

	if (has_switch)
		return !is_named_like_overlay(element);
	/* Carousels hide copies of their slides from screen readers, to loop. */
	return node_is(element, IS_BLOCK) && is_named_like(element, fold_names) &&
	       !is_named_like_overlay(element) && !is_named_like(element, "clone duplicate icon");
}

/* Returns how many tabs there are, or 0 if there are too many. */
static size_t find_tabs(struct node *list, struct node *tabs[TABS_MAX])
{
	struct node *at = list->first_child;
	size_t count = 0;

	for (size_t visited = 0; at; visited++) {
		bool is_tab = span_equals(node_attribute(at, ATTR_ROLE), "tab") ||
			      at->tag == TAG_A || at->tag == TAG_BUTTON || at->tag == TAG_LABEL;

		if (visited == SEARCH_NODES || (is_tab && count == TABS_MAX))
			return 0;
		if (is_tab)
			tabs[count++] = at;
		at = is_tab ? node_skip(at, list) : node_walk(at, list);
	}
	return count;
}

/* Returns how many panels follow one another, soon after the list. */
static size_t find_panels(const struct tree *tree, const struct node *list,
			  const struct sheet *sheet, struct node *panels[TABS_MAX])
{
	struct node *at = node_skip(list, tree->root);
	size_t count = 0;

	for (size_t distance = 0; at && count < TABS_MAX && distance < PANEL_DISTANCE_NODES;
	     distance++) {
		bool found = is_panel(at, class_hints(node_attribute(at, ATTR_CLASS), sheet));

		if (found) {
			panels[count++] = at;
			distance = 0;
		}
		at = count ? at->next : node_walk(at, tree->root);
	}
	return count;
}

void label_tab_panels(struct tree *tree, struct node *tab_list, const struct sheet *sheet)
{
	struct node *tabs[TABS_MAX], *panels[TABS_MAX];
	size_t count = find_tabs(tab_list, tabs);

	if (!count || find_panels(tree, tab_list, sheet, panels) != count)
		return;
	for (size_t i = 0; i < count; i++)
		if (node_text_size(tabs[i], LABEL_MAX_BYTES) >= LABEL_MAX_BYTES)
			return;
	for (size_t i = 0; i < count; i++) {
		AUTO(buf) struct buf name = { 0 };
		struct node *label = tree_new_element(tree, TAG_P, 0);

		node_add_text(&name, tabs[i]);
		node_insert(label, tree_new_text(tree, arena_copy(&tree->arena, buf_span(&name))),
			    NULL);
		label->flags = NODE_FURNITURE | NODE_TAB_LABEL;
		node_insert(panels[i], label, panels[i]->first_child);
		tabs[i]->flags |= NODE_FURNITURE;
	}
}
