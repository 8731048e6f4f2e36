/* What Word puts on a page besides its text: a background, a header and a footer. */
#include "extract/documents/common/margins.h"
#include "extract/documents/ooxml/docx.h"

static bool holds_backdrop(const struct node *top)
{
	for (const struct node *at = top; at; at = node_walk(at, top))
		if (xml_is(at, "wp:anchor") || xml_is(at, "w:pict"))
			return true;
	return false;
}

static bool margin_holds_backdrop(const struct ooxml_part *part, const struct node *relation)
{
	struct span type = xml_attribute(relation, "Type");
	AUTO(ooxml_part) struct ooxml_part margin = { 0 };

	if (span_ends(type, "/header") || span_ends(type, "/footer"))
		ooxml_part_open(&margin, part, xml_attribute(relation, "Id"));
	return holds_backdrop(margin.top);
}

bool docx_page_is_white(const struct word_document *document, const struct ooxml_part *part)
{
	const struct node *defaults = xml_at(document->styles.part.top, "w:docDefaults");

	if (xml_at(part->top, "w:background") || holds_backdrop(part->top) ||
	    word_is_shaded(xml_at(defaults, "w:rPrDefault/w:rPr")) ||
	    word_is_shaded(xml_at(defaults, "w:pPrDefault/w:pPr")))
		return false;
	FOR_EACH_NAMED(relation, part->relations, "Relationship")
		if (margin_holds_backdrop(part, relation))
			return false;
	return true;
}

static void add_margin(struct word_document *document, const struct ooxml_part *part,
		       const struct node *reference, struct node *parent)
{
	AUTO(ooxml_part) struct ooxml_part margin = { 0 };

	ooxml_part_open(&margin, part, xml_attribute(reference, "r:id"));
	docx_add_story(
		&(struct story){ document, &margin, .is_margin = parent != part->t->tree.body },
		parent, margin.top);
}

static const struct node *letterhead_of(const struct ooxml_part *part)
{
	const struct node *section = xml_find(part->top, "w:sectPr");

	FOR_EACH_NAMED(reference, section, "w:headerReference")
		if (span_equals(xml_attribute(reference, "type"), "first"))
			return xml_is_on(section, "w:titlePg") ? reference : NULL;
	return NULL;
}

void docx_add_letterhead(struct word_document *document, const struct ooxml_part *part)
{
	const struct node *reference = letterhead_of(part);

	if (reference)
		add_margin(document, part, reference, part->t->tree.body);
}

/* Word keeps the headers of first pages and even pages when they are turned off. */
static bool is_in_use(const struct node *reference, const struct node *settings)
{
	struct span type = xml_attribute(reference, "type");

	if (span_equals(type, "even"))
		return xml_is_on(settings, "w:evenAndOddHeaders");
	return !span_equals(type, "first") || xml_is_on(reference->parent, "w:titlePg");
}

void docx_add_margins(struct word_document *document, const struct ooxml_part *part)
{
	struct transcript *t = part->t;
	const struct node *letterhead = letterhead_of(part);
	AUTO(ooxml_part) struct ooxml_part settings = { 0 };
	AUTO(span_map) struct span_map read = { 0 };

	for (const struct node *at = part->top; at && transcript_is_sound(t);
	     at = node_walk(at, part->top)) {
		bool is_header = xml_is(at, "w:headerReference");

		if (at == letterhead || !(is_header || xml_is(at, "w:footerReference")))
			continue;
		if (!settings.package)
			ooxml_part_open_kind(&settings, part, "settings");
		if (!is_in_use(at, settings.top) || node_map_get(&read, xml_attribute(at, "r:id")))
			continue;
		node_map_put(&read, xml_attribute(at, "r:id"), at);
		add_margin(document, part, at, is_header ? t->headers : t->footers);
	}
	margins_finish(t);
}
