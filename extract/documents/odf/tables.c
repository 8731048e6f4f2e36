/* OpenDocument's tables and sheets, in which a row or a cell may stand for very many. */
#include <math.h>
#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/documents/common/number_format.h"
#include "extract/documents/odf/content.h"

#define DURATION_MAX_DAYS 1e6

static int64_t repeats_of(const struct node *element, const char *attribute)
{
	return MAX(xml_number(element, attribute, 1), 1);
}

static bool is_collapsed(const struct node *element)
{
	return span_is_among(xml_attribute(element, "visibility"), "collapse filter");
}

static void read_columns(struct odf_table *table, const struct node *parent, size_t *column)
{
	struct buf *hidden = &table->hidden_columns;

	FOR_EACH_ELEMENT(child, parent) {
		size_t count = MIN((size_t)repeats_of(child, "number-columns-repeated"),
				   GRID_MAX_COLUMNS - *column);

		if (xml_is_among(
			    child,
			    "table:table-columns table:table-header-columns table:table-column-group"))
			read_columns(table, child, column);
		if (!xml_is(child, "table:table-column"))
			continue;
		if (is_collapsed(child)) {
			buf_add_repeated(hidden, false, *column - hidden->len);
			buf_add_repeated(hidden, true, count);
		}
		*column += count;
	}
}

void odf_table_read_columns(struct odf_table *table, const struct node *element)
{
	read_columns(table, element, &(size_t){ 0 });
	transcript_spend(table->odf->t, 0, (int64_t)table->hidden_columns.len);
}

/* Reads one such as "-P1DT2.5H". Months and years have no fixed length. */
static bool duration_read(struct span text, double *days)
{
	static const struct {
		const char *letter;
		double days;
	} units[] = { { "W", 7 },
		      { "D", 1 },
		      { "TH", 1 / 24.0 },
		      { "TM", 1 / 1440.0 },
		      { "TS", 1 / 86400.0 } };
	double sign = span_starts(text, "-") ? -1 : 1, count;
	bool is_time = false;

	*days = 0;
	span_cut(&text, 'P');
	FOR_EACH(unit, units) {
		struct span rest;

		is_time |= span_starts(text, "T");
		text = span_after(text, span_starts(text, "T"));
		if (is_time == (unit->letter[0] == 'T') && decimal_read(text, &count, &rest) &&
		    span_starts(rest, unit->letter + is_time)) {
			*days += sign * count * unit->days;
			text = span_after(rest, 1);
		}
	}
	return !text.len && fabs(*days) < DURATION_MAX_DAYS;
}

/* A cell's paragraphs are its value as it is shown. Some programs give only the value. */
static void add_bare_value(struct transcript *t, struct node *content, const struct node *cell)
{
	static const char *const names[] = { "office:string-value", "office:date-value",
					     "office:time-value", "office:boolean-value",
					     "office:value" };
	struct span formula = xml_attribute(cell, "formula"),
		    time = xml_attribute(cell, "office:time-value");
	AUTO(buf) struct buf shown = { 0 };
	double days;

	if (time.len && duration_read(time, &days)) {
		number_format_add(&shown,
				  llround(days * 86400e3) % 1000 ? SPAN("[h]:mm:ss.000")
								 : SPAN("[h]:mm:ss"),
				  days, false);
		transcript_add_text(t, content, buf_span(&shown));
		return;
	}
	FOR_EACH(name, names)
		if (xml_attribute(cell, *name).data) {
			transcript_add_text(t, content, xml_attribute(cell, *name));
			return;
		}
	if (formula.len) {
		t->omitted[OMITTED_RESULTS]++;
		transcript_add_text(
			t, content,
			span_after(formula, span_starts(formula, "of:") ? strlen("of:") : 0));
	}
}

/* A negative figure with no sign, bracket or word has only its colour, which Markdown lacks. */
static void add_lost_minus(struct transcript *t, struct node *content, const struct node *cell)
{
	AUTO(buf) struct buf shown = { 0 };

	if (!span_starts(xml_attribute(cell, "office:value"), "-"))
		return;
	node_add_text(&shown, content);
	for (struct span rest = buf_span(&shown); rest.len;) {
		UChar32 c = (UChar32)utf8_next(&rest);

		if (!u_isdigit(c) && !u_isUWhiteSpace(c) && u_charType(c) != U_CURRENCY_SYMBOL &&
		    (c > 0x7F || !strchr(".,'%", c)))
			return;
	}
	if (strpbrk(buf_string(&shown), "123456789"))
		node_insert(content, tree_new_text(&t->tree, SPAN("-")), content->first_child);
}

static struct node *read_cell(struct odf_table *table, const struct node *cell, bool is_hidden)
{
	struct odf *odf = table->odf;
	struct odf_style style = { 0 };
	struct node *content = transcript_add(odf->t, NULL, TAG_TD), *only;

	odf_style_apply(&odf->styles, FAMILY_CELL, xml_attribute(cell, "style-name"), &style);
	odf_add_blocks(&(struct odf_text){ odf,
					   { odf->t, content },
					   { style.run.look & LOOK_STRUCK, .is_hidden = is_hidden },
					   is_hidden ? NULL : table->floating },
		       cell);
	if (!xml_at(cell, "text:p") && !content->first_child)
		add_bare_value(odf->t, content, cell);
	/* Sheets are large, and most cells are one paragraph, which need not count as a node. */
	if ((only = content->first_child) && only->tag == TAG_P && !only->next) {
		node_detach(only);
		only->tag = TAG_TD;
		content = only;
		transcript_spend(odf->t, -1, 0);
		add_lost_minus(odf->t, content, cell);
	}
	if (!is_hidden && xml_at(cell, "office:annotation"))
		odf_add_comment(odf, content, xml_at(cell, "office:annotation"));
	return content;
}

static bool column_is_hidden(const struct odf_table *table, int64_t column)
{
	return (size_t)column < table->hidden_columns.len && table->hidden_columns.data[column];
}

/* `repeated` has the cell's place, and how often its row and it are repeated. */
static void put_cell(struct odf_table *table, const struct node *cell, struct area repeated,
		     bool is_hidden)
{
	struct transcript *t = table->odf->t;
	struct area area = { .rows = xml_number(cell, "number-rows-spanned", 1),
			     .columns = xml_number(cell, "number-columns-spanned", 1) };

	is_hidden |= repeated.columns == 1 && column_is_hidden(table, repeated.column);

	int64_t hidden_before = t->doc->hidden_chars;
	struct node *content = read_cell(table, cell, is_hidden);

	if (is_hidden) {
		transcript_count_hidden(t, content);
		t->omitted[OMITTED_CELLS] +=
			!table->is_hidden && t->doc->hidden_chars > hidden_before;
		return;
	}
	if (!node_shows_something(content) ||
	    !transcript_expect(t, MIN(repeated.rows * repeated.columns, INT32_MAX) * 2))
		return;
	for (int64_t i = 0; i < repeated.rows * repeated.columns && transcript_is_sound(t); i++) {
		area.row = repeated.row + i / repeated.columns;
		area.column = repeated.column + i % repeated.columns;
		if (!column_is_hidden(table, area.column)) {
			cell_grid_put(&table->grid, area,
				      i ? transcript_copy(t, NULL, content) : content);
		} else {
			transcript_spend(t, 1, 0);
			t->omitted[OMITTED_CELLS]++;
		}
	}
}

void odf_table_read_row(struct odf_table *table, const struct node *row)
{
	struct area repeated = { table->row, 0, repeats_of(row, "number-rows-repeated") };
	bool is_hidden = table->is_hidden || is_collapsed(row);

	FOR_EACH_ELEMENT(cell, row) {
		bool is_covered = xml_is(cell, "table:covered-table-cell");

		if (!is_covered && !xml_is(cell, "table:table-cell"))
			continue;
		repeated.columns = repeats_of(cell, "number-columns-repeated");
		if (is_covered)
			transcript_count_hidden(table->odf->t, cell);
		else if (cell->first_child || xml_attribute(cell, "office:value-type").len ||
			 xml_attribute(cell, "formula").len)
			put_cell(table, cell, repeated, is_hidden);
		repeated.column += repeated.columns;
	}
	table->row += repeated.rows;
}

void odf_table_finish(struct odf_table *table, struct node *parent)
{
	cell_grid_finish(&table->grid, parent);
	buf_release(&table->hidden_columns);
}

static void read_rows(struct odf_table *table, const struct node *parent)
{
	FOR_EACH_ELEMENT(child, parent) {
		bool is_header = !table->row && xml_is(child, "table:table-header-rows");

		if (xml_is(child, "table:table-row"))
			odf_table_read_row(table, child);
		else if (xml_is_among(
				 child,
				 "table:table-header-rows table:table-rows table:table-row-group"))
			read_rows(table, child);
		if (is_header)
			table->grid.header_rows = table->row;
	}
}

void odf_add_table(struct odf *odf, struct node *parent, const struct node *element)
{
	struct odf_table table = { odf, { odf->t } };

	odf_table_read_columns(&table, element);
	read_rows(&table, element);
	odf_table_finish(&table, parent);
}
