/* One sheet of a workbook. Its rows are read as they are parsed, since they can be very many. */
#include "extract/documents/common/cell_grid.h"
#include "extract/documents/common/number_format.h"
#include "extract/documents/ooxml/drawing.h"
#include "extract/documents/ooxml/xlsx.h"

struct worksheet {
	const struct workbook *workbook;
	const struct ooxml_part *part;
	struct transcript *t;
	bool is_hidden, has_begun;
	bool hidden_columns[GRID_MAX_COLUMNS];
	struct cell_grid grid;
	int64_t row;
	struct buf text;
};

/* Reads "B7", from 0. What it lacks stays as it was. */
static void read_reference(struct span text, int64_t *row, int64_t *column)
{
	int64_t letters = 0, number;

	for (; text.len && ascii_is_alpha(text.data[0]); text = span_after(text, 1))
		letters = MIN(letters * 26 + ascii_upper(text.data[0]) - 'A' + 1, INT32_MAX);
	if (letters)
		*column = letters - 1;
	if (text.len && span_to_int(text, &number))
		*row = MIN(MAX(number, 1), INT32_MAX) - 1;
}

static struct area area_of(const struct node *element)
{
	struct span rest = xml_attribute(element, "ref");
	struct area area = { 0 };

	if (rest.len)
		read_reference(span_cut(&rest, ':'), &area.row, &area.column);

	int64_t last_row = area.row, last_column = area.column;

	read_reference(rest, &last_row, &last_column);
	area.rows = last_row - area.row + 1;
	area.columns = last_column - area.column + 1;
	return area;
}

/* The ranges are in order, so no column is visited twice. */
static void read_columns(struct worksheet *sheet, const struct node *columns)
{
	int64_t at = 0;

	FOR_EACH_NAMED(range, columns, "x:col")
		if (xml_flag(range, "hidden", false))
			for (at = MAX(at, xml_number(range, "min", 1) - 1);
			     at < MIN(xml_number(range, "max", 0), GRID_MAX_COLUMNS); at++)
				sheet->hidden_columns[at] = true;
}

/* Of a cell that has no string of its own or from the workbook's list. */
static struct span shown_value(struct worksheet *sheet, const struct node *cell, struct span type,
			       struct span format)
{
	struct span value = xml_text(xml_at(cell, "x:v")), formula = xml_text(xml_at(cell, "x:f")),
		    rest;
	bool counts_from_1904 = sheet->workbook->counts_from_1904;
	double number;

	buf_set_len(&sheet->text, 0);
	if (!value.len && formula.len && !span_equals(type, "str")) {
		sheet->t->omitted[OMITTED_RESULTS]++;
		buf_addf(&sheet->text, "=%.*s", SPAN_ARGS(formula));
	} else if (value.len && span_equals(type, "b")) {
		return span_is_among(value, "1 true") ? SPAN("TRUE") : SPAN("FALSE");
	} else if (span_equals(type, "d") && format.len && date_read_iso(value, &number)) {
		number_format_add(&sheet->text, format, number, false);
	} else if ((!type.len || span_equals(type, "n")) &&
		   decimal_read(span_trim(value), &number, &rest) && !rest.len) {
		number_format_add(&sheet->text, format, number, counts_from_1904);
	} else {
		return value;
	}
	return buf_span(&sheet->text);
}

static const struct node *shared_string(const struct worksheet *sheet, const struct node *cell)
{
	struct span value = span_trim(xml_text(xml_at(cell, "x:v")));
	int64_t index;

	if (span_to_int(value, &index) && (size_t)index < sheet->workbook->string_count)
		return sheet->workbook->strings[index];
	sheet->t->omitted[OMITTED_PARTS] += value.len && !sheet->t->omitted[OMITTED_PARTS];
	return NULL;
}

static void read_cell(struct worksheet *sheet, const struct node *cell, int64_t column,
		      bool is_hidden)
{
	const struct workbook *workbook = sheet->workbook;
	struct transcript *t = sheet->t;
	size_t index = (size_t)xml_number(cell, "s", 0);
	struct cell_style style =
		index < workbook->style_count ? workbook->styles[index] : (struct cell_style){ 0 };
	struct span type = xml_attribute(cell, "t");
	struct node hidden = { .tag = TAG_TD };

	/* A format of nothing but separators is the usual way to hide one cell. */
	is_hidden |= span_equals(style.number_format, ";;;");

	struct node *content = is_hidden ? &hidden : transcript_add(t, NULL, TAG_TD);

	content->look = style.look;
	if (span_equals(type, "s")) {
		for (const struct node *at = xml_first(shared_string(sheet, cell)); at;
		     at = at->next)
			transcript_copy(t, content, at);
	} else if (xml_at(cell, "x:is")) {
		xlsx_add_string(t, content, xml_at(cell, "x:is"));
	} else {
		transcript_add_lines(
			t, content,
			shown_value(sheet, cell, type, is_hidden ? SPAN("") : style.number_format),
			&(struct run){ 0 });
	}
	if (is_hidden) {
		transcript_count_hidden(t, content);
		t->omitted[OMITTED_CELLS] += !sheet->is_hidden && content->first_child;
	} else {
		cell_grid_put(&sheet->grid, (struct area){ sheet->row, column }, content);
	}
}

static bool take_row(void *arg, const struct node *row)
{
	struct worksheet *sheet = arg;
	bool is_hidden = sheet->is_hidden || xml_flag(row, "hidden", false);
	int64_t column = 0;

	if (!sheet->has_begun)
		read_columns(sheet, xml_at(row->parent->parent, "x:cols"));
	sheet->row = xml_number(row, "r", sheet->has_begun ? sheet->row + 2 : 1) - 1;
	sheet->has_begun = true;
	FOR_EACH_NAMED(cell, row, "x:c") {
		read_reference(xml_attribute(cell, "r"), &sheet->row, &column);
		if (cell->first_child && transcript_is_sound(sheet->t))
			read_cell(sheet, cell, column,
				  is_hidden || (column < GRID_MAX_COLUMNS &&
						sheet->hidden_columns[column]));
		column++;
	}
	return transcript_is_sound(sheet->t);
}

static void add_link(struct worksheet *sheet, const struct node *element)
{
	struct area area = area_of(element);
	struct node *cell = cell_grid_find(&sheet->grid, area.row, area.column);
	struct span address = ooxml_link_of(sheet->part, element);

	if (!cell || !cell->first_child || cell->first_child->tag == TAG_A || !address.len)
		return;

	struct node *link = transcript_add_with(sheet->t, NULL, TAG_A, "href", address);

	node_move_children(link, cell, NULL);
	node_insert(cell, link, NULL);
}

/* One on a cell that shows nothing is cited below the table. */
static struct node *add_comment(struct worksheet *sheet, const struct node *comment,
				struct span author, struct node *below)
{
	struct area area = area_of(comment);
	struct node *cell = cell_grid_find(&sheet->grid, area.row, area.column);

	if (!cell) {
		cell = transcript_add(sheet->t, below, TAG_P);
		transcript_add_text(sheet->t, cell, xml_attribute(comment, "ref"));
	}
	return transcript_add(sheet->t, transcript_add_comment(sheet->t, cell, author), TAG_P);
}

static void add_comments(struct worksheet *sheet, struct node *below)
{
	AUTO(ooxml_part) struct ooxml_part threads = { 0 }, notes = { 0 };
	AUTO(span_map) struct span_map threaded = { 0 };

	ooxml_part_open_kind(&threads, sheet->part, "threadedComment");
	ooxml_part_open_kind(&notes, sheet->part, "comments");
	node_map_fill(&threaded, threads.top, "x:threadedComment", "ref");
	FOR_EACH_NAMED(comment, threads.top, "x:threadedComment") {
		const struct node *person =
			node_map_get(&sheet->workbook->persons, xml_attribute(comment, "personId"));

		transcript_add_lines(
			sheet->t,
			add_comment(sheet, comment, xml_attribute(person, "displayName"), below),
			xml_text(xml_at(comment, "x:text")), &(struct run){ 0 });
	}
	/* Each thread is among these too, for older versions of Excel. */
	FOR_EACH_NAMED(comment, xml_at(notes.top, "x:commentList"), "x:comment")
		if (!node_map_get(&threaded, xml_attribute(comment, "ref")))
			xlsx_add_string(sheet->t, add_comment(sheet, comment, SPAN(""), below),
					xml_at(comment, "x:text"));
}

static void add_drawn(const struct ooxml_part *part, struct node *parent, const struct node *within)
{
	FOR_EACH_ELEMENT(element, within) {
		const struct node *properties = xml_at(element, "xdr:nvSpPr/xdr:cNvPr")
							?: xml_at(element, "xdr:nvPicPr/xdr:cNvPr");

		if (xml_flag(properties, "hidden", false))
			transcript_count_hidden(part->t, xml_at(element, "xdr:txBody"));
		else if (xml_is(element, "xdr:txBody"))
			drawing_add_text(part, parent, element, (struct text_styles){ 0 });
		else if (xml_is(element, "xdr:pic"))
			drawing_add_picture(part->t, transcript_add(part->t, parent, TAG_P),
					    properties);
		else if (xml_is(element, "mc:AlternateContent"))
			add_drawn(part, parent, ooxml_choose_branch(element));
		else if (!xml_is(element, "a:graphicData") ||
			 !drawing_add_graphic(part, parent, element))
			add_drawn(part, parent, element);
	}
}

static void finish(struct worksheet *sheet, const struct node *top)
{
	struct transcript *t = sheet->t;
	struct node *below = transcript_add(t, NULL, TAG_DIV);
	AUTO(ooxml_part) struct ooxml_part drawing = { 0 };

	FOR_EACH_NAMED(merge, xml_at(top, "x:mergeCells"), "x:mergeCell")
		cell_grid_merge(&sheet->grid, area_of(merge));
	FOR_EACH_NAMED(link, xml_at(top, "x:hyperlinks"), "x:hyperlink")
		add_link(sheet, link);
	add_comments(sheet, below);
	cell_grid_finish(&sheet->grid, t->tree.body);
	ooxml_part_open_kind(&drawing, sheet->part, "drawing");
	add_drawn(&drawing, below, drawing.top);
	node_insert(t->tree.body, below, NULL);
	FOR_EACH_ELEMENT(object, xml_at(top, "x:oleObjects"))
		t->omitted[OMITTED_OBJECTS]++;
}

void xlsx_add_sheet(const struct workbook *workbook, const struct ooxml_part *part, bool is_hidden)
{
	struct worksheet sheet = { workbook, part, part->t, is_hidden,
				   .grid = { part->t, .is_sheet = true } };
	AUTO(xml) struct xml xml = { 0 };
	const struct node *top = package_stream(
		part->package, part->name, &xml,
		(struct xml_dialect){ .streamed = "x:row", .take = take_row, .arg = &sheet });

	part->t->omitted[OMITTED_PARTS] += !top;
	if (!is_hidden)
		finish(&sheet, top);
	cell_grid_release(&sheet.grid);
	buf_release(&sheet.text);
}
