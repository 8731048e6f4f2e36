/* Tabs and collapsed sections: out of sight, but only a click away, and so part of the text. */
#include "extract/common/text.h"
#include "extract/marks/marker.h"

#define TABS_MAX 32
#define LABEL_MAX_BYTES 200
/* How many nodes the search for tabs, or for their first panel, may visit. */
#define SEARCH_NODES 512
#define PANEL_DISTANCE_NODES 24
#define SWITCH_NODES 8
#define TAB_MAX_NODES 16

static const char fold_names[] =
	"accordion collaps expand toggle faq spoiler tabpan tab-pan tab_pan "
	"tab-content tabcontent tab_content tabs- tabs_ tabitem "
	"read-more readmore read_more show-more carousel slide";
static const char overlay_names[] =
	"menu nav modal dialog dropdown popup tooltip drawer search overlay";

struct tab_set {
	struct node *tabs[TABS_MAX], *panels[TABS_MAX];
	size_t tab_count, panel_count;
};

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

/* To animate a closed details, a script hides all but its summary a second time. */
static bool is_body_of_closed_details(const struct node *element)
{
	const struct node *before = element->parent && element->parent->tag == TAG_DETAILS
					    ? node_previous_solid(element)
					    : NULL;

	return before && before->tag == TAG_SUMMARY && !node_next_solid(element) &&
	       !node_attribute_named(element->parent, "open").data;
}

bool is_folded(const struct node *element, uint64_t hints, const struct span_map *controlled_ids)
{
	struct span role = node_attribute(element, ATTR_ROLE);
	struct span id = node_attribute(element, ATTR_ID);

	if (is_panel(element, hints) || is_body_of_closed_details(element) ||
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

static bool is_small(const struct node *tab)
{
	const struct node *at = tab;

	for (int i = 0; at && i < TAB_MAX_NODES; i++)
		at = at->tag == TAG_SVG ? node_skip(at, tab) : node_walk(at, tab);
	return !at;
}

/* The panel whose id the tab gives, or else the one in the same place. */
static struct node *panel_of(const struct tab_set *set, size_t place)
{
	const struct node *tab = set->tabs[place];

	for (size_t i = 0; i < tab->attribute_count; i++) {
		struct span target = attribute_value(&tab->attributes[i]);

		target = span_after(target, span_starts(target, "#"));
		if (target.len && span_is_among(attribute_name(&tab->attributes[i]),
						"aria-controls href data-target data-bs-target"))
			for (size_t k = 0; k < set->panel_count; k++)
				if (node_has_id(set->panels[k], target))
					return set->panels[k];
	}
	return set->panels[place];
}

static void move_names(struct marker *marker, const struct tab_set *set)
{
	if (set->tab_count != set->panel_count)
		return;
	for (size_t i = 0; i < set->tab_count; i++)
		if (node_text_size(set->tabs[i], LABEL_MAX_BYTES) >= LABEL_MAX_BYTES)
			return;
	for (size_t i = 0; i < set->tab_count; i++) {
		AUTO(buf) struct buf name = { 0 };
		struct node *tab = set->tabs[i], *panel = panel_of(set, i);
		struct node *label = tree_new_element(marker->tree, TAG_P, 0);

		if (tab->tag == TAG_BUTTON && (tab->flags & NODE_FURNITURE) && is_small(tab))
			mark_button_as_text(marker, tab);
		if (!node_is_omitted(tab))
			node_add_text(&name, tab);
		replace_children(marker->tree, label, buf_span(&name));
		label->flags = NODE_FURNITURE | NODE_LABEL;
		node_insert(panel, label, panel->first_child);
		tab->flags |= NODE_FURNITURE;
	}
}

void label_tab_panels(struct marker *marker, struct node *tab_list)
{
	struct tab_set set;

	set.tab_count = find_tabs(tab_list, set.tabs);
	set.panel_count =
		set.tab_count ? find_panels(marker->tree, tab_list, &marker->sheet, set.panels) : 0;
	move_names(marker, &set);
}

static bool is_named_like_tabs(const struct node *element)
{
	return is_named_like(element, "tab") && !is_named_like(element, "table");
}

/* Sorts a box's children into switches and panels. False if it has others, or too many. */
static bool sort_children(struct node *box, struct tab_set *set)
{
	bool holds_panels = is_named_like(box, "content pan blocks");

	for (struct node *at = node_first_solid(box); at; at = node_next_solid(at)) {
		if (set->tab_count == TABS_MAX || set->panel_count == TABS_MAX)
			return false;
		if (at->tag == TAG_LABEL || at->tag == TAG_BUTTON)
			set->tabs[set->tab_count++] = at;
		else if (node_is(at, IS_BLOCK) &&
			 (holds_panels || is_named_like(at, "content pan")))
			set->panels[set->panel_count++] = at;
		else if (at->tag != TAG_INPUT)
			return false;
	}
	return true;
}

void label_switched_panels(struct marker *marker, struct node *box)
{
	struct tab_set set = { 0 };

	if (!is_named_like_tabs(box) || !sort_children(box, &set) || !set.tab_count)
		return;
	/* A lone button is a command. */
	if (set.tab_count == 1 && set.tabs[0]->tag == TAG_BUTTON)
		return;

	struct node *next = node_next_solid(box);
	size_t tab_count = set.tab_count;

	/* What follows has not been marked, so no name may come from there. */
	if (set.panel_count || (next && sort_children(next, &set) && set.tab_count == tab_count))
		move_names(marker, &set);
}
