/* OpenDocument's frames and shapes, and the formulas and charts that they embed. */
#include "base/alloc.h"
#include "extract/documents/common/markup_page.h"
#include "extract/documents/odf/content.h"
#include "extract/xml/xhtml.h"

/* `holder` has the math element as its child. Only the writer of HTML knows MathML. */
static void add_formula(struct transcript *t, struct node *line, const struct node *holder)
{
	AUTO(buf) struct buf html = { 0 };

	xhtml_add_content(&html, holder, false);

	struct node *math = node_find(markup_page_add(t, NULL, buf_span(&html)), TAG_MATH);

	if (math) {
		/* LibreOffice calls every formula a block, wherever it stands. */
		math->attribute_count = 0;
		node_move(line, math, NULL);
	}
}

static void add_chart(struct odf *odf, struct node *blocks, const struct node *chart)
{
	AUTO(buf) struct buf title = { 0 };
	struct node *caption = transcript_add(odf->t, blocks, TAG_P);

	if (xml_at(chart, "chart:title"))
		node_add_text(&title, xml_at(chart, "chart:title"));
	transcript_add_text(odf->t, caption, title.len ? SPAN("Chart: ") : SPAN("Chart"));
	transcript_add_block(odf->t, caption, TAG_B, buf_span(&title));
	odf_add_table(odf, blocks, xml_at(chart, "table:table"));
}

static void add_object(struct odf *odf, struct node *line, struct node *blocks,
		       const struct node *object)
{
	AUTO_FREE char *folder = package_resolve("", xml_attribute(object, "href"));
	AUTO_FREE char *name = xasprintf("%s/content.xml", folder);
	AUTO(xml) struct xml xml = { 0 };
	const struct node *top = xml_at(object, "math");

	if (!top && !odf->is_in_object)
		top = package_parse(odf->package, name, &xml);

	const struct node *body = xml_at(top, "office:body");
	bool was_in_object = odf->is_in_object;

	odf->is_in_object = true;
	if (xml_is(top, "math"))
		add_formula(odf->t, line, top->parent);
	else if (xml_at(body, "office:chart"))
		add_chart(odf, blocks, xml_at(body, "office:chart/chart:chart"));
	else if (xml_at(body, "office:spreadsheet"))
		odf_add_table(odf, blocks, xml_at(body, "office:spreadsheet/table:table"));
	else
		odf->t->omitted[OMITTED_OBJECTS]++;
	odf->is_in_object = was_in_object;
}

void odf_add_drawn(struct odf *odf, struct node *line, struct node *blocks,
		   const struct node *shape)
{
	struct span description = xml_text(xml_at(shape, "svg:desc") ?: xml_at(shape, "svg:title"));
	bool is_title = span_equals(xml_attribute(shape, "presentation:class"), "title");
	const struct node *found;

	if (xml_is_among(shape, "draw:g draw:a")) {
		FOR_EACH_ELEMENT(member, shape)
			odf_add_drawn(odf, line, blocks, member);
	} else if (!span_starts(node_name(shape), "draw:")) {
		return;
	} else if ((found = xml_at(shape, "draw:object") ?: xml_at(shape, "draw:object-ole"))) {
		add_object(odf, line, blocks, found);
	} else if ((found = xml_at(shape, "table:table"))) {
		odf_add_table(odf, blocks, found);
	} else if (xml_at(shape, "draw:image")) {
		transcript_add_picture(odf->t, line, description);
	} else {
		odf_add_blocks(&(struct odf_text){ odf, { odf->t, blocks }, .is_title = is_title },
			       xml_at(shape, "draw:text-box") ?: shape);
	}
}
