/* Markup whose tags or order serve the layout, and are not what a reader sees. */
#include "extract/common/text.h"
#include "extract/marks/marker.h"

#define ASIDE_MAX_BYTES 120
#define ASIDE_DISTANCE_NODES 4
#define BUTTON_MAX_NODES 48
#define BUTTON_MAX_BYTES 300

static bool is_grid_header(const struct node *cell)
{
	return text_mentions(node_attribute(cell, ATTR_CLASS), "header");
}

/* As many as there are headers at its start, if its other children fill whole rows. Else 0. */
static size_t count_columns(const struct node *grid)
{
	size_t columns = 0, cells = 0;

	for (const struct node *at = node_first_solid(grid); at; at = node_next_solid(at)) {
		if (at->tag != TAG_DIV)
			return 0;
		columns += columns == cells && is_grid_header(at);
		cells++;
	}
	return columns > 1 && cells > columns && cells % columns == 0 ? columns : 0;
}

void build_table_from_grid(struct tree *tree, struct node *grid)
{
	size_t columns = grid->tag == TAG_DIV ? count_columns(grid) : 0;

	if (!columns)
		return;

	struct node *section = tree_new_element(tree, TAG_TBODY, 0);

	for (size_t cells = 0; grid->first_child;) {
		struct node *cell = grid->first_child;

		node_detach(cell);
		if (node_is_text(cell))
			continue;
		if (cells % columns == 0)
			node_insert(section, tree_new_element(tree, TAG_TR, 0), NULL);
		cell->tag = cells++ < columns ? TAG_TH : TAG_TD;
		node_insert(node_last_child(section), cell, NULL);
	}
	grid->tag = TAG_TABLE;
	node_insert(grid, section, NULL);
}

static bool holds_part_of_page(const struct node *item)
{
	const struct node *only = item->tag == TAG_LI ? node_only_child(item) : NULL;

	return only && ((only->tag == TAG_SECTION && node_holds_early(only, IS_HEADING)) ||
			(only->tag == TAG_DIV && node_holds_early(only, IS_TABLE_PART)));
}

void unlist_sections(struct node *list, uint64_t hints)
{
	for (const struct node *item = node_first_solid(list);
	     item && !(hints & HINT_LIST_OF_PARTS); item = node_next_solid(item))
		if (!holds_part_of_page(item))
			return;
	list->tag = TAG_DIV;
	FOR_EACH_CHILD(item, list)
		item->tag = item->tag == TAG_LI ? TAG_DIV : item->tag;
}

void lift_heading_from_table(struct node *table)
{
	struct node *section = table->first_child;
	struct node *row = section && !node_is_omitted(section) ? section->first_child : NULL;
	struct node *cell = row && row->tag == TAG_TR ? node_only_child(row) : NULL;
	struct node *heading = cell ? node_only_child(cell) : NULL;

	if (heading && node_is(heading, IS_HEADING) && node_attribute(cell, ATTR_COLSPAN).len &&
	    !node_is_omitted(row) && !(table->flags & NODE_CODE)) {
		node_move(table->parent, heading, table);
		node_detach(row);
	}
}

void put_aside_after_heading(const struct marker *marker, struct node *parent)
{
	struct node *aside = node_first_solid(parent), *heading = aside;

	if (!aside || node_is_text(aside) || node_is(aside, IS_HEADING) ||
	    !(hints_of(marker, aside) & HINT_FLOATS_RIGHT) ||
	    node_text_size(aside, ASIDE_MAX_BYTES) >= ASIDE_MAX_BYTES)
		return;
	for (int i = 0; heading && i < ASIDE_DISTANCE_NODES; i++)
		if (heading == aside || node_is_omitted(heading))
			heading = node_next_solid(heading);
	if (heading && node_is(heading, IS_HEADING))
		node_move(parent, aside, heading->next);
}

void join_entry_line(struct node *button)
{
	size_t visited = 0;

	for (const struct node *at = button; (at = node_walk_shown(at, button));)
		if (++visited > BUTTON_MAX_NODES || (at->flags & NODE_CODE) ||
		    (node_is(at, IS_BLOCK) && at->tag != TAG_DIV && at->tag != TAG_P))
			return;
	if (node_text_size(button, BUTTON_MAX_BYTES) >= BUTTON_MAX_BYTES)
		return;
	for (struct node *at = button; (at = node_walk_shown(at, button));) {
		if (node_is(at, IS_BLOCK)) {
			at->tag = TAG_SPAN;
			at->flags |= NODE_APART;
		}
	}
	button->tag = TAG_DIV;
}
