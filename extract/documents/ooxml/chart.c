/* A chart holds a copy of the values that it shows. They become a table, a series to a column. */
#include "extract/documents/common/cell_grid.h"
#include "extract/documents/common/number_format.h"
#include "extract/documents/ooxml/drawing.h"

struct chart_table {
	struct cell_grid grid;
	int64_t column;
	bool counts_from_1904;
	struct buf categories; /* the values in the last column of them */
	struct buf text;
};

static void chart_table_release(struct chart_table *table)
{
	cell_grid_release(&table->grid);
	buf_release(&table->categories);
	buf_release(&table->text);
}
DEFINE_AUTO_RELEASE(chart_table)

static void put_heading(struct chart_table *table, const struct node *name, const char *otherwise)
{
	/* One name may head very many columns, so reading it has its price, text or no text. */
	for (const struct node *at = name; at; at = node_walk(at, name))
		if (!transcript_spend(table->grid.t, 1, 0))
			return;
	buf_set_len(&table->text, 0);
	drawing_add_plain_text(&table->text, name);
	cell_grid_put_text(&table->grid, 0, table->column,
			   table->text.len ? buf_span(&table->text) : span_of(otherwise));
}

static void put_points(struct chart_table *table, const struct node *points)
{
	struct span code = xml_attribute(points, "formatCode");
	bool has_numbers =
		xml_is_among(points, "c:numCache c:numLit") || xml_is(points->parent, "cx:numDim");

	if (!code.len)
		code = xml_text(xml_at(points, "c:formatCode"));
	FOR_EACH_ELEMENT(point, points) {
		struct span text = xml_text(xml_at(point, "c:v") ?: point), rest;
		double number;

		if (!xml_is_among(point, "c:pt cx:pt"))
			continue;
		if (has_numbers && decimal_read(text, &number, &rest) && !rest.len) {
			buf_set_len(&table->text, 0);
			number_format_add(&table->text, code, number, table->counts_from_1904);
			text = buf_span(&table->text);
		}
		cell_grid_put_text(&table->grid, 1 + xml_number(point, "idx", 0), table->column,
				   text);
	}
	table->column++;
}

/* Categories may have several levels, of which the innermost comes first. */
static void put_columns(struct chart_table *table, const struct node *source,
			const struct node *name, const char *otherwise)
{
	const struct node *levels = xml_find(source, "c:multiLvlStrCache") ?: source;
	const struct node *points = xml_find(source, "c:pt");

	if (!xml_at(levels, "c:lvl") && !xml_at(levels, "cx:lvl")) {
		if (points) {
			put_heading(table, name, otherwise);
			put_points(table, points->parent);
		}
		return;
	}
	put_heading(table, name, otherwise);
	for (const struct node *level = node_last_child(levels); level;
	     level = node_previous(level))
		if (xml_is_among(level, "c:lvl cx:lvl"))
			put_points(table, level);
}

/* Series mostly share their categories, which are then given once. */
static void put_categories(struct chart_table *table, const struct node *source,
			   const struct node *axis_title)
{
	AUTO(buf) struct buf values = { 0 };

	drawing_add_plain_text(&values, source);
	if (!source ||
	    (values.len && span_equals(buf_span(&values), buf_string(&table->categories))))
		return;
	buf_release(&table->categories);
	table->categories = TAKE(values);
	put_columns(table, source, axis_title, xml_is(source, "c:xVal") ? "X" : "Category");
}

static void put_series(struct chart_table *table, const struct node *series,
		       const struct node *axis_title)
{
	put_categories(table, xml_at(series, "c:cat") ?: xml_at(series, "c:xVal"), axis_title);
	put_columns(table, xml_at(series, "c:val") ?: xml_at(series, "c:yVal"),
		    xml_at(series, "c:tx"), "Value");
	put_columns(table, xml_at(series, "c:bubbleSize"), NULL, "Size");
}

/* The kinds that came with Office 2016, such as waterfalls, keep their data apart. */
static void put_extended_series(struct chart_table *table, const struct node *top)
{
	AUTO(span_map) struct span_map names = { 0 };

	FOR_EACH_NAMED(series, xml_find(top, "cx:plotAreaRegion"), "cx:series")
		node_map_put(&names, xml_value(series, "cx:dataId"), xml_at(series, "cx:tx"));
	FOR_EACH_NAMED(data, xml_at(top, "cx:chartData"), "cx:data") {
		const struct node *name = node_map_get(&names, xml_attribute(data, "id"));

		if (!table->column)
			put_columns(table, xml_at(data, "cx:strDim"), NULL, "Category");
		FOR_EACH_NAMED(values, data, "cx:numDim")
			put_columns(table, values, name, "Value");
	}
}

static void add_caption(struct transcript *t, struct node *parent, const struct node *chart,
			const struct node *value_title)
{
	AUTO(buf) struct buf title = { 0 }, unit = { 0 };
	struct node *caption = transcript_add(t, parent, TAG_P);

	drawing_add_plain_text(&title, xml_at(chart, "c:title") ?: xml_at(chart, "cx:title"));
	drawing_add_plain_text(&unit, value_title);
	transcript_add_text(t, caption, title.len ? SPAN("Chart: ") : SPAN("Chart"));
	transcript_add_block(t, caption, TAG_B, buf_span(&title));
	if (unit.len) {
		transcript_add_text(t, caption, SPAN(" ("));
		transcript_add_text(t, caption, buf_span(&unit));
		transcript_add_text(t, caption, SPAN(")"));
	}
}

void chart_add(const struct ooxml_part *part, struct node *parent)
{
	const struct node *chart = xml_at(part->top, "c:chart") ?: xml_at(part->top, "cx:chart");
	const struct node *area = xml_at(chart, "c:plotArea");
	const struct node *across = xml_at(area, "c:catAx") ?: xml_at(area, "c:dateAx");
	const struct node *up = xml_at(area, "c:valAx");
	AUTO(chart_table)
	struct chart_table table = { { part->t, .header_rows = 1 },
				     .counts_from_1904 = xml_is_on(part->top, "c:date1904") };

	if (!chart)
		return;
	/* A scatter chart has two axes of values. */
	if (!across && up) {
		across = up;
		up = xml_from(up->next, "c:valAx");
	}
	add_caption(part->t, parent, chart, xml_at(up, "c:title"));
	FOR_EACH_ELEMENT(plot, area)
		FOR_EACH_NAMED(series, plot, "c:ser")
			if (transcript_is_sound(part->t))
				put_series(&table, series, xml_at(across, "c:title"));
	put_extended_series(&table, part->top);
	cell_grid_finish(&table.grid, parent);
}
