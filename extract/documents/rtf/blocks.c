/* RTF's paragraphs and tables. A table is only a run of rows, each of which defines its own cells.
 */
#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/documents/rtf/reader.h"

/* Cells are placed by their edges, in points from this far left of the margin. */
#define TWIPS_PER_POINT 20
#define LEFT_OF_MARGIN_POINTS 1000
#define TYPED_LABEL_MAX_BYTES 12

struct node *rtf_line(struct rtf *rtf, struct rtf_story *story)
{
	if (!story->paragraph)
		story->paragraph = transcript_add(rtf->t, NULL, TAG_P);
	return story->paragraph;
}

struct node *rtf_floating(struct rtf *rtf, struct rtf_story *story)
{
	if (!story->floating)
		story->floating = transcript_add(rtf->t, NULL, TAG_DIV);
	return story->floating;
}

static struct flow *flow_at(struct rtf_story *story, size_t depth)
{
	struct flow *flow = depth ? &story->tables[depth - 1].cell : &story->flow;

	if (!flow->parent)
		*flow = (struct flow){ story->flow.t, transcript_add(story->flow.t, NULL, TAG_TD) };
	return flow;
}

static void end_cell(struct rtf_story *story)
{
	struct rtf_table *table = &story->tables[story->depth - 1];

	if (!table->finished)
		table->finished = transcript_add(story->flow.t, NULL, TAG_TR);
	node_insert(table->finished, flow_at(story, story->depth)->parent, NULL);
	table->cell.parent = NULL;
}

static void put_cell(struct rtf_table *table, struct node *content, const struct rtf_cell *cell,
		     struct area *area)
{
	int64_t end =
		MAX(cell->right_edge / TWIPS_PER_POINT + LEFT_OF_MARGIN_POINTS, area->column + 1);
	bool is_empty = !node_shows_something(content);

	area->columns = end - area->column;
	if (!(is_empty && cell->joins_above &&
	      cell_grid_extend_down(&table->grid, area->row, area->column)) &&
	    !(is_empty && cell->joins_left && cell_grid_extend_right(&table->grid, area->row, end)))
		cell_grid_put(&table->grid, *area, content);
	area->column = end;
}

static void end_row(struct rtf_story *story)
{
	struct rtf_table *table = &story->tables[story->depth - 1];
	struct area area = { table->row,
			     MAX(table->left_edge / TWIPS_PER_POINT + LEFT_OF_MARGIN_POINTS, 0) };

	if (table->cell.parent && table->cell.parent->first_child)
		end_cell(story);
	table->grid.t = story->flow.t;
	for (size_t i = 0; table->finished && table->finished->first_child; i++) {
		struct node *content = table->finished->first_child;

		node_detach(content);
		put_cell(table, content,
			 i < table->cell_count ? &table->cells[i] : &(struct rtf_cell){ 0 }, &area);
	}
	table->grid.header_rows += table->is_header && table->grid.header_rows == table->row;
	table->row++;
}

static void set_depth(struct rtf_story *story, int64_t wanted)
{
	size_t depth = (size_t)MIN(MAX(wanted, 0), RTF_TABLE_DEPTH_MAX);

	for (; story->depth > depth; story->depth--) {
		struct rtf_table *table = &story->tables[story->depth - 1];

		end_row(story);
		cell_grid_finish(&table->grid, flow_interrupt(flow_at(story, story->depth - 1)));
		table->row = 0;
	}
	story->depth = depth;
}

static void mark_item(struct rtf *rtf, struct rtf_story *story, struct paragraph_form *form)
{
	struct rtf_list *list = form->place.list ? rtf_list_numbered(rtf, form->place.list) : NULL;
	struct span label = utf8_trim(buf_span(&story->label));
	bool is_bullet = list && span_equals(list->levels[form->place.level].format, "bullet");

	if (!story->has_label) {
		if (list && !rtf->spells_labels)
			list_count_item(&list->count, list->levels, form, &story->label);
		return;
	}
	/* Word's second bullet is a letter, and its labels that are letters have a stop or a
	 * bracket. */
	is_bullet |= !text_has_alnum(label) || span_equals(label, "o");
	form->mark = !label.len ? ITEM_NONE : is_bullet ? ITEM_BULLET : ITEM_LABEL;
	form->label = label;
	/* Without a list, only its indent tells an item's level. */
	form->place.list = form->place.list ?: -form->place.indent_twips;
}

static void end_paragraph(struct rtf *rtf, const struct rtf_state *state, int64_t depth)
{
	struct rtf_story *story = state->story;
	struct paragraph_form form = state->paragraph.form;

	set_depth(story, depth);
	if (!story->paragraph && !story->floating && form.role != ROLE_CODE && !form.place.list) {
		story->has_label = false;
		return;
	}

	struct flow *flow = flow_at(story, story->depth);
	struct node *paragraph = rtf_line(rtf, story);

	/* A style's look is repeated in the text, and Markdown has its own for these. */
	for (struct node *at = paragraph; form.role != ROLE_PLAIN && at;
	     at = node_walk(at, paragraph))
		if (at->tag == TAG_SPAN && form.role != ROLE_QUOTE)
			at->look &= (uint8_t) ~(LOOK_BOLD | LOOK_ITALIC);
	mark_item(rtf, story, &form);
	flow_add(flow, TAKE(story->paragraph), &form);
	flow_add_block(flow, TAKE(story->floating));
	story->has_label = false;
}

bool rtf_take_typed_label(const struct rtf_state *state)
{
	struct rtf_story *story = state->story;

	if (story->has_label || !story->paragraph || state->paragraph.first_indent >= 0 ||
	    !story->paragraph->first_child ||
	    story->paragraph->first_child != node_last_child(story->paragraph) ||
	    !node_is_text(story->paragraph->first_child) ||
	    story->paragraph->first_child->text_len > TYPED_LABEL_MAX_BYTES)
		return false;

	struct span label = span_trim(node_text(story->paragraph->first_child));

	if (!span_is_among(label, "• – · ◦ ▪ -") && !span_ends(label, ".") &&
	    !span_ends(label, ")"))
		return false;
	buf_set_len(&story->label, 0);
	buf_add_span(&story->label, label);
	story->has_label = true;
	story->paragraph = NULL;
	return true;
}

static bool take_row_word(struct rtf_table *table, const struct rtf_token *word)
{
	if (rtf_is(word, "trowd")) {
		table->cell_count = 0;
		table->left_edge = 0;
		table->is_header = false;
	} else if (rtf_is(word, "trleft")) {
		table->left_edge = word->number;
	} else if (rtf_is(word, "trhdr")) {
		table->is_header = true;
	} else if (rtf_is(word, "clvmrg")) {
		table->next_cell.joins_above = true;
	} else if (rtf_is(word, "clmrg")) {
		table->next_cell.joins_left = true;
	} else if (rtf_is(word, "cellx") && table->cell_count < GRID_MAX_COLUMNS) {
		table->next_cell.right_edge = word->number;
		table->cells = xgrow(table->cells, &table->cell_capacity, table->cell_count,
				     sizeof(*table->cells));
		table->cells[table->cell_count++] = TAKE(table->next_cell);
	} else {
		return false;
	}
	return true;
}

bool rtf_take_block_word(struct rtf *rtf, const struct rtf_state *state,
			 const struct rtf_token *word)
{
	struct rtf_story *story = state->story;
	int64_t own_depth = state->paragraph.table_depth;
	int64_t depth = span_starts(word->text, "nest") ? MAX(own_depth, 2) : 1;

	if (rtf_is(word, "par") || rtf_is(word, "sect")) {
		if (!state->is_deleted)
			end_paragraph(rtf, state, own_depth);
	} else if (rtf_is(word, "cell") || rtf_is(word, "nestcell")) {
		end_paragraph(rtf, state, depth);
		end_cell(story);
	} else if (rtf_is(word, "row") || rtf_is(word, "nestrow")) {
		set_depth(story, depth);
		end_row(story);
	} else {
		return take_row_word(
			&story->tables[state->defines_nested_row
					       ? MIN(MAX(own_depth, 2), RTF_TABLE_DEPTH_MAX) - 1
					       : 0],
			word);
	}
	return true;
}

void rtf_end_story(struct rtf *rtf, const struct rtf_state *state)
{
	end_paragraph(rtf, state, 0);
}

void rtf_read_story(struct rtf *rtf, struct rtf_state state, struct node *parent)
{
	AUTO_FREE struct rtf_story *story = xcalloc(1, sizeof(*story));

	story->flow = (struct flow){ rtf->t, parent };
	story->group_depth = rtf->depth + 1;
	state = (struct rtf_state){ .font = state.font,
				    .stand_in_chars = state.stand_in_chars,
				    .is_in_margin = state.is_in_margin,
				    .story = story };
	rtf_read_group(rtf, state);
	FOR_EACH(table, story->tables) {
		cell_grid_release(&table->grid);
		free(table->cells);
	}
	buf_release(&story->label);
}
