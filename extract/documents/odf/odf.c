#include "extract/documents/odf/odf.h"

#include "extract/documents/common/margins.h"
#include "extract/documents/common/slide.h"
#include "extract/documents/odf/content.h"

struct spreadsheet {
	struct odf *odf;
	const struct node *element; /* of the sheet whose rows are being read */
	bool is_wanted;
	struct odf_table table;
};

static void odf_release(struct odf *odf)
{
	odf_styles_release(&odf->styles);
	span_map_release(&odf->counts_by_id);
	buf_release(&odf->scratch);
}
DEFINE_AUTO_RELEASE(odf)

static void end_sheet(struct spreadsheet *book)
{
	struct node *body = book->odf->t->tree.body;

	if (!book->is_wanted)
		return;
	odf_table_finish(&book->table, body);
	node_insert(body, book->table.floating, NULL);
}

static void start_sheet(struct spreadsheet *book, const struct node *element)
{
	struct odf *odf = book->odf;
	struct odf_style style = { 0 };

	if (!book->element)
		odf_styles_add(&odf->styles, element->parent->parent->parent);
	end_sheet(book);
	odf_style_apply(&odf->styles, FAMILY_TABLE, xml_attribute(element, "style-name"), &style);
	book->element = element;
	book->is_wanted = transcript_start_sheet(odf->t, xml_attribute(element, "table:name"),
						 style.run.is_hidden);
	if (!book->is_wanted)
		return;
	book->table = (struct odf_table){ odf,
					  { odf->t, .is_sheet = true },
					  .is_hidden = style.run.is_hidden,
					  .floating = transcript_add(odf->t, NULL, TAG_DIV) };
	odf_table_read_columns(&book->table, element);
	if (!style.run.is_hidden)
		odf_add_text(odf, book->table.floating, xml_at(element, "table:shapes"));
}

static bool take_row(void *arg, const struct node *row)
{
	struct spreadsheet *book = arg;
	const struct node *table = row->parent;

	while (table && !xml_is(table, "table:table"))
		table = table->parent;
	if (!table || !xml_is(table->parent, "office:spreadsheet"))
		return true;
	if (table != book->element)
		start_sheet(book, table);
	if (book->is_wanted)
		odf_table_read_row(&book->table, row);
	return transcript_is_sound(book->odf->t);
}

static void read_spreadsheet(struct odf *odf)
{
	struct spreadsheet book = { odf };
	AUTO(xml) struct xml xml = { 0 };

	odf->t->omitted[OMITTED_PARTS] += !package_stream(
		odf->package, "content.xml", &xml,
		(struct xml_dialect){
			.streamed = "table:table-row", .take = take_row, .arg = &book });
	end_sheet(&book);
}

static bool read_length(const struct node *element, const char *name, double *points)
{
	static const struct {
		const char *name;
		double points;
	} units[] = {
		{ "cm", 72 / 2.54 }, { "mm", 72 / 25.4 }, { "in", 72 }, { "pc", 12 }, { "px", 0.75 }
	};
	struct span unit;

	if (!decimal_read(xml_attribute(element, name), points, &unit))
		return false;
	FOR_EACH(known, units)
		*points *= span_equals(unit, known->name) ? known->points : 1;
	return true;
}

static void read_shapes(struct odf *odf, const struct node *parent, struct shape *whole)
{
	struct shapes shapes = { 0 };

	FOR_EACH_ELEMENT(element, parent) {
		struct span role = xml_attribute(element, "presentation:class");

		if (!span_starts(node_name(element), "draw:") ||
		    span_is_among(role, "page-number date-time header") ||
		    xml_flag(element, "placeholder", false))
			continue;

		struct shape shape = { transcript_add(odf->t, NULL, TAG_DIV),
				       .is_title = span_equals(role, "title") };

		shape.has_place = read_length(element, "svg:x", &shape.start[0]) &&
				  read_length(element, "svg:y", &shape.start[1]) &&
				  read_length(element, "svg:width", &shape.size[0]) &&
				  read_length(element, "svg:height", &shape.size[1]);
		if (xml_is(element, "draw:g"))
			read_shapes(odf, element, &shape);
		else
			odf_add_drawn(odf, shape.content, shape.content, element);
		if (span_is_among(xml_attribute(element, "display"), "none printer"))
			transcript_count_hidden(odf->t, shape.content);
		else if (!span_equals(role, "footer") || margins_is_new(odf->t, shape.content))
			shapes_add(&shapes, &shape);
	}
	shapes_finish(&shapes, whole);
}

static void read_slide(struct odf *odf, const struct node *page)
{
	struct transcript *t = odf->t;
	struct odf_style style = { 0 };

	odf_style_apply(&odf->styles, FAMILY_PAGE, xml_attribute(page, "draw:style-name"), &style);
	if (!transcript_start_page(t, style.run.is_hidden))
		return;

	struct shape slide = { transcript_add(t, NULL, TAG_DIV) },
		     notes = { transcript_add(t, NULL, TAG_DIV) };

	read_shapes(odf, page, &slide);
	FOR_EACH_NAMED(element, page, "presentation:notes")
		read_shapes(odf, element, &notes);
	slide_add_notes(t, slide.content, notes.content);
	FOR_EACH_NAMED(element, page, "office:annotation") {
		struct node *comment = transcript_add(t, NULL, TAG_DIV);

		odf_add_text(odf, comment, element);
		slide_add_comment(t, slide.content, xml_text(xml_at(element, "dc:creator")),
				  comment);
	}
	slide_deliver(t, slide.content, style.run.is_hidden);
}

static bool paints(const struct node *element)
{
	struct span colour = xml_attribute(element, "background-color"),
		    fill = xml_attribute(element, "fill"),
		    shadow = xml_attribute(element, "text-shadow");

	return (colour.len && !span_is_among_nocase(colour, "transparent #ffffff")) ||
	       (fill.len && !span_equals(fill, "none")) ||
	       (shadow.len && !span_equals(shadow, "none")) ||
	       xml_flag(element, "text-outline", false) ||
	       span_starts(node_name(element), "draw:") ||
	       (xml_is(element, "style:background-image") && xml_attribute(element, "href").len);
}

/* Whether any style has a fill, or any shape is drawn, against which white text might show. */
static bool holds_backdrop(const struct node *top)
{
	for (const struct node *at = top; at; at = node_walk(at, top))
		if (!node_is_text(at) && !xml_is(at, "style:graphic-properties") && paints(at))
			return true;
	return false;
}

static void add_margins(struct odf *odf, const struct node *styles)
{
	odf_styles_add(&odf->styles, styles);
	odf->is_in_margin = true;
	FOR_EACH_NAMED(page, xml_at(styles, "office:master-styles"), "style:master-page")
		FOR_EACH_ELEMENT(margin, page) {
			bool is_header = span_find(node_name(margin), ":header");

			if ((is_header || span_find(node_name(margin), ":footer")) &&
			    xml_flag(margin, "display", true))
				odf_add_text(odf, is_header ? odf->t->headers : odf->t->footers,
					     margin);
		}
	margins_finish(odf->t);
}

static void read_text(struct odf *odf, const struct node *top, const struct node *text)
{
	const struct node *styles = xml_element_from(xml_first(odf->styles.xml.tree.root));

	odf->t->is_on_white = !holds_backdrop(styles) && !holds_backdrop(top);
	odf_add_text(odf, odf->t->tree.body, text);
	add_margins(odf, styles);
}

static void read_text_or_slides(struct odf *odf)
{
	AUTO(xml) struct xml xml = { 0 };
	const struct node *top = package_parse(odf->package, "content.xml", &xml),
			  *body = xml_at(top, "office:body");

	odf->t->omitted[OMITTED_PARTS] += !body;
	odf_styles_add(&odf->styles, top);
	if (xml_at(body, "office:text"))
		read_text(odf, top, xml_at(body, "office:text"));
	FOR_EACH_NAMED(page, xml_at(body, "office:presentation") ?: xml_at(body, "office:drawing"),
		       "draw:page")
		read_slide(odf, page);
}

static void read_facts(struct package *package)
{
	struct document *doc = package->t->doc;
	AUTO(xml) struct xml xml = { 0 };
	const struct node *meta = xml_at(package_parse(package, "meta.xml", &xml), "office:meta");

	fact_offer(&doc->title, xml_text(xml_at(meta, "dc:title")));
	fact_offer(&doc->author, xml_text(xml_at(meta, "meta:initial-creator")));
	fact_offer(&doc->author, xml_text(xml_at(meta, "dc:creator")));
	fact_offer(&doc->description, xml_text(xml_at(meta, "dc:description")));
	fact_offer(&doc->description, xml_text(xml_at(meta, "dc:subject")));
	fact_offer(&doc->language, xml_text(xml_at(meta, "dc:language")));
}

/* The manifest is never encrypted, and says how the rest is. */
static bool is_encrypted(struct package *package)
{
	AUTO(xml) struct xml xml = { 0 };
	const struct node *top = package_parse(package, "META-INF/manifest.xml", &xml);

	return xml_find(top, "manifest:encryption-data");
}

void odf_read(struct package *package)
{
	AUTO(odf) struct odf odf = { package->t, package };

	if (is_encrypted(package)) {
		transcript_fail(
			odf.t, ERROR_VALIDATION,
			"this OpenDocument file is encrypted with a password; save a copy without one");
		return;
	}
	read_facts(package);
	odf_styles_read(&odf.styles, package);
	if (span_find(package_read(package, "mimetype"), ".spreadsheet"))
		read_spreadsheet(&odf);
	else
		read_text_or_slides(&odf);
}
