/* Tables that are made of other elements, and say so by their ARIA roles. */
#include "extract/marks/marker.h"

static bool has_role(const struct node *node, const char *roles)
{
	return !node_is_text(node) && span_is_among(node_attribute(node, ATTR_ROLE), roles);
}

static bool is_cell(const struct node *node)
{
	return has_role(node, "cell gridcell columnheader rowheader");
}

static bool is_row(const struct node *node)
{
	return has_role(node, "row");
}

/* The next node from `at` that passes the test. Other tables keep their rows and cells. */
static struct node *find_from(struct node *at, const struct node *within,
			      bool (*test)(const struct node *))
{
	while (at && (node_is_omitted(at) || !test(at)))
		at = node_is_omitted(at) || at->tag == TAG_TABLE ||
				     has_role(at, "table grid treegrid")
			     ? node_skip(at, within)
			     : node_walk(at, within);
	return at;
}

static void add_cell(struct marker *marker, struct node *row, struct node *content)
{
	enum tag tag = has_role(content, "columnheader rowheader") ? TAG_TH : TAG_TD;
	struct node *cell = tree_new_element(marker->tree, tag, 2);

	node_add_attribute(cell, ATTR_COLSPAN, node_attribute_named(content, "aria-colspan"));
	node_add_attribute(cell, ATTR_ROWSPAN, node_attribute_named(content, "aria-rowspan"));
	node_move(cell, content, NULL);
	node_insert(row, cell, NULL);
	label_icons(marker, cell);
}

static void add_row(struct marker *marker, struct node *section, struct node *source)
{
	struct node *row = tree_new_element(marker->tree, TAG_TR, 0);
	struct node *cell = find_from(source->first_child, source, is_cell);

	/* Where a row names no cells, its children are they. */
	if (!cell) {
		for (struct node *child = source->first_child, *next; child; child = next) {
			next = child->next;
			if (!node_is_omitted(child) &&
			    (!node_is_text(child) || node_text_size(child, 1)))
				add_cell(marker, row, child);
		}
	}
	while (cell) {
		struct node *next = find_from(node_skip(cell, source), source, is_cell);

		add_cell(marker, row, cell);
		cell = next;
	}
	node_insert(section, row, NULL);
	if (node_text_size(source, 1)) {
		add_cell(marker, row, source);
	} else if (source->tag == TAG_A && row->first_child) {
		/* A row that is a link has it on its first cell. */
		node_move_children(source, row->first_child, NULL);
		node_move(row->first_child, source, NULL);
	}
}

/* What lies in no row stays where it is, and so comes before the table, as a caption does. */
void build_table_from_roles(struct marker *marker, struct node *element)
{
	struct node *row = find_from(element->first_child, element, is_row);

	if (!row || element->tag == TAG_TABLE || node_is(element, IS_TABLE_PART))
		return;

	struct node *table = tree_new_element(marker->tree, TAG_TABLE, 0);
	struct node *section = tree_new_element(marker->tree, TAG_TBODY, 0);

	while (row) {
		struct node *next = find_from(node_skip(row, element), element, is_row);

		add_row(marker, section, row);
		row = next;
	}
	node_insert(table, section, NULL);
	node_insert(element, table, NULL);
}
