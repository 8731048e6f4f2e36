/* Fills a table's cells, and finds those that span several rows or columns. */
#include <math.h>

#include "base/alloc.h"
#include "extract/pdf/page/rows.h"
#include "extract/pdf/page/rules.h"
#include "extract/pdf/tables/draft.h"

#define SLOTS_FOR_EACH_PHRASE 16
/* A cell that spans rows is repeated in each, so that each reads alone, unless it is long. */
#define REPEATED_MAX_BYTES 120
#define SPANNED_ROWS_MAX 64

struct slot {
	struct pdf_box box; /* around its text */
	size_t last;	    /* the column that its text reaches */
	bool is_figure;
};

struct filling {
	const struct draft *draft;
	struct pdf_table *table;
	struct slot *slots;
	struct pdf_box *rows; /* around the text of each */
};

static struct pdf_text *cell_at(const struct filling *f, size_t row, size_t column)
{
	return &f->table->cells[row * f->table->columns + column];
}

static struct slot *slot_at(const struct filling *f, size_t row, size_t column)
{
	return &f->slots[row * f->table->columns + column];
}

static bool is_empty(const struct filling *f, size_t row, size_t column)
{
	return !cell_at(f, row, column)->bytes.len;
}

/* The last line of a heading over several columns may be too short to span them itself. */
static size_t column_for(const struct filling *f, size_t row, const struct phrase *phrase)
{
	for (size_t column = 0; column < phrase->first && row + 1 < f->draft->header_rows; column++)
		if (slot_at(f, row, column)->last >= phrase->last &&
		    slot_at(f, row, column)->box.bottom < pdf_middle(&phrase->box).y)
			return column;
	return phrase->first;
}

static void add_phrases(struct filling *f)
{
	FOR_EACH_LINE(line, f->draft) {
		bool starts_row = line == f->draft->lines || line[-1].row != line->row;

		f->rows[line->row] =
			starts_row ? line->box : pdf_box_around(f->rows[line->row], line->box);
		FOR_EACH_PHRASE(phrase, line) {
			size_t column = column_for(f, line->row, phrase);
			struct slot *slot = slot_at(f, line->row, column);

			if (is_empty(f, line->row, column))
				*slot = (struct slot){ phrase->box, phrase->last,
						       phrase->is_figure };
			slot->box = pdf_box_around(slot->box, phrase->box);
			slot->last = MAX(slot->last, phrase->last);
			pdf_text_add_words(cell_at(f, line->row, column), phrase->words,
					   phrase->count);
		}
	}
}

static const struct pdf_rule *rule_under(const struct filling *f, size_t row, double x)
{
	double slack = f->draft->size / 2;

	return pdf_rule_between(&f->draft->level, f->rows[row].bottom - slack,
				f->rows[row + 1].top + slack, x);
}

static bool is_ruled_off(const struct filling *f, size_t row, size_t cut)
{
	const struct cut *at = &f->draft->cuts[cut];

	return !at->is_ruled ||
	       pdf_rule_between(&f->draft->upright, at->from, at->to, pdf_middle(&f->rows[row]).y);
}

/* Whether a heading reaches over a column beside it: no rule parts them, or one underlines both. */
static bool reaches(const struct filling *f, size_t row, size_t column, size_t other)
{
	const struct slot *slot = slot_at(f, row, column);
	const struct pdf_rule *rule = rule_under(f, row, pdf_middle(&slot->box).x);
	double x = pdf_middle(&f->draft->places[other]).x;

	if (!is_empty(f, row, other))
		return false;
	if (other > column && other <= slot->last)
		return true;
	if (f->draft->is_grid)
		return !is_ruled_off(f, row, other - (other > column));
	return rule && rule->from < x && rule->to > x &&
	       rule->from > f->draft->places[0].left + f->draft->size &&
	       fabs((rule->from + rule->to) / 2 - pdf_middle(&slot->box).x) < 3 * f->draft->size;
}

/* A heading is repeated over each of its columns. */
static void spread_headings(struct filling *f, size_t row)
{
	for (size_t column = 0, end; column < f->table->columns; column = end) {
		size_t first = column;

		end = column + 1;
		if (is_empty(f, row, column))
			continue;
		while (first > 1 && reaches(f, row, column, first - 1))
			first--;
		while (end < f->table->columns && reaches(f, row, column, end))
			end++;
		for (size_t other = first; other < end; other++) {
			if (other != column)
				pdf_text_add_text(cell_at(f, row, other), cell_at(f, row, column));
			*slot_at(f, row, other) = *slot_at(f, row, column);
			slot_at(f, row, other)->last = end - first > 1 ? SIZE_MAX : other;
		}
	}
}

static bool is_open_below(const struct filling *f, size_t row, size_t column)
{
	const struct draft *draft = f->draft;
	bool is_ruled_elsewhere = false;

	if (rule_under(f, row, pdf_middle(&draft->places[column]).x))
		return false;
	if (row + 1 < draft->header_rows)
		return is_empty(f, row, column) || slot_at(f, row, column)->last == column;
	for (size_t other = 0; draft->is_grid && other < draft->columns && !is_ruled_elsewhere;
	     other++)
		is_ruled_elsewhere = rule_under(f, row, pdf_middle(&draft->places[other]).x);
	return is_ruled_elsewhere && row >= draft->header_rows &&
	       (column ? is_ruled_off(f, row, column - 1) : is_ruled_off(f, row, 0));
}

/* Text that stands in separate rows of a span is one cell only if it follows on closely. */
static bool is_one_cell(const struct filling *f, size_t first, size_t end, size_t column)
{
	const struct slot *above = NULL;

	for (size_t row = first; row < end && first >= f->draft->header_rows; row++) {
		const struct slot *slot = slot_at(f, row, column);

		if (is_empty(f, row, column))
			continue;
		if (above &&
		    (slot->is_figure || slot->box.top - above->box.bottom > 0.6 * f->draft->size ||
		     !is_ruled_off(f, row, column - (column > 0))))
			return false;
		above = slot;
	}
	return true;
}

static void join_down(struct filling *f, size_t column)
{
	for (size_t first = 0, end; first < f->table->rows; first = end) {
		struct pdf_text *top = cell_at(f, first, column);

		for (end = first + 1; end < MIN(f->table->rows, first + SPANNED_ROWS_MAX) &&
				      is_open_below(f, end - 1, column);)
			end++;
		if (!is_one_cell(f, first, end, column))
			continue;
		for (size_t row = first + 1; row < end; row++) {
			pdf_text_add_text(top, cell_at(f, row, column));
			pdf_text_release(cell_at(f, row, column));
		}
		for (size_t row = first + 1; row < end && first >= f->draft->header_rows &&
					     top->bytes.len <= REPEATED_MAX_BYTES;
		     row++)
			pdf_text_add_text(cell_at(f, row, column), top);
	}
}

static void drop_empty_rows(struct filling *f)
{
	struct pdf_table *table = f->table;
	size_t kept = 0, header_rows = table->header_rows;

	for (size_t row = 0; row < table->rows; row++) {
		size_t column = 0;

		while (column < table->columns && is_empty(f, row, column))
			column++;
		if (column < table->columns)
			memmove(cell_at(f, kept++, 0), cell_at(f, row, 0),
				table->columns * sizeof(*table->cells));
		else
			table->header_rows -= row < header_rows;
	}
	table->rows = kept;
}

struct pdf_table *draft_to_table(const struct draft *draft, struct pdf_table **tables)
{
	size_t count = draft->rows * draft->columns;

	if (count > SLOTS_FOR_EACH_PHRASE * draft->phrase_count)
		return NULL;

	struct pdf_table *table = xcalloc(1, sizeof(*table));
	AUTO_FREE struct slot *slots = xcalloc(count, sizeof(*slots));
	AUTO_FREE struct pdf_box *rows = xcalloc(draft->rows, sizeof(*rows));
	struct filling f = { draft, table, slots, rows };

	*table = (struct pdf_table){
		.box = pdf_box_of_words(draft->words.items, draft->words.count),
		.rows = draft->rows,
		.columns = draft->columns,
		.header_rows = draft->header_rows,
		.cells = xcalloc(count, sizeof(*table->cells)),
		.places = xcalloc(draft->columns, sizeof(*table->places)),
		.has_marked_header = line_is_bold(draft->lines) &&
				     !line_is_bold(&draft->lines[draft->line_count - 1]),
	};
	table->look = PDF_MONO | PDF_BOLD | PDF_ITALIC;
	for (size_t i = 0; i < draft->words.count; i++)
		table->look &= draft->words.items[i].look;
	memcpy(table->places, draft->places, draft->columns * sizeof(*table->places));
	add_phrases(&f);
	for (size_t row = 0; row + 1 < draft->header_rows; row++)
		spread_headings(&f, row);
	for (size_t column = 0; column < table->columns; column++)
		join_down(&f, column);
	drop_empty_rows(&f);
	table->next = *tables;
	*tables = table;
	return table;
}
