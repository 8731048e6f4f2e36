#include "extract/documents/ooxml/part.h"

#include "base/alloc.h"

void ooxml_part_locate(struct ooxml_part *part, struct package *package, char *name)
{
	*part = (struct ooxml_part){ package, package->t, name };
	if (!name)
		return;

	const char *slash = strrchr(name, '/'), *leaf = slash ? slash + 1 : name;
	AUTO_FREE char *relations = xasprintf("%.*s_rels/%s.rels", (int)(leaf - name), name, leaf);

	part->relations = package_parse(package, relations, &part->relations_xml);
	node_map_fill(&part->by_id, part->relations, "Relationship", "Id");
}

static void open_named(struct ooxml_part *part, struct package *package, char *name)
{
	ooxml_part_locate(part, package, name);
	part->top = package_parse(package, part->name, &part->xml);
}

void ooxml_part_open(struct ooxml_part *part, const struct ooxml_part *from, struct span id)
{
	open_named(part, from->package, ooxml_name_of_id(from, id));
	from->t->omitted[OMITTED_PARTS] += !part->top;
}

void ooxml_part_open_kind(struct ooxml_part *part, const struct ooxml_part *from, const char *kind)
{
	open_named(part, from->package, ooxml_name_of_kind(from, kind));
}

void ooxml_part_release(struct ooxml_part *part)
{
	free(part->name);
	xml_release(&part->xml);
	xml_release(&part->relations_xml);
	span_map_release(&part->by_id);
}

static char *name_of(const struct ooxml_part *part, const struct node *relation)
{
	return relation ? package_resolve(part->name, xml_attribute(relation, "Target")) : NULL;
}

char *ooxml_name_of_id(const struct ooxml_part *part, struct span id)
{
	return name_of(part, node_map_get(&part->by_id, id));
}

char *ooxml_name_of_kind(const struct ooxml_part *part, const char *kind)
{
	AUTO_FREE char *ending = xasprintf("/%s", kind);

	FOR_EACH_NAMED(relation, part->relations, "Relationship")
		if (span_ends(xml_attribute(relation, "Type"), ending))
			return name_of(part, relation);
	/* Some programs leave these to be found under their usual names. */
	if (!part->name ||
	    !span_is_among(span_of(kind), "styles numbering footnotes endnotes sharedStrings"))
		return NULL;

	AUTO_FREE char *usual = xasprintf("%s.xml", kind);

	return package_resolve(part->name, span_of(usual));
}

struct span ooxml_link_of(const struct ooxml_part *part, const struct node *element)
{
	const struct node *relation = node_map_get(&part->by_id, xml_attribute(element, "r:id"));
	struct span target = xml_attribute(relation, "Target");

	return span_equals(xml_attribute(relation, "TargetMode"), "External") &&
			       !span_starts(target, "#")
		       ? target
		       : SPAN("");
}

/* A choice may need what only Office can draw, such as ink, and then the fallback says more. */
const struct node *ooxml_choose_branch(const struct node *alternatives)
{
	FOR_EACH_NAMED(choice, alternatives, "mc:Choice")
		for (const struct node *at = choice; at; at = node_walk(at, choice))
			if (xml_is_among(at, "w:t w:drawing a:t a:graphicData m:t"))
				return choice;
	return xml_at(alternatives, "mc:Fallback") ?: xml_at(alternatives, "mc:Choice");
}

void ooxml_read_facts(const struct ooxml_part *root)
{
	struct document *doc = root->t->doc;
	AUTO(ooxml_part) struct ooxml_part core = { 0 };

	ooxml_part_open_kind(&core, root, "core-properties");
	fact_offer(&doc->title, xml_text(xml_at(core.top, "dc:title")));
	fact_offer(&doc->author, xml_text(xml_at(core.top, "dc:creator")));
	fact_offer(&doc->description, xml_text(xml_at(core.top, "dc:description")));
	fact_offer(&doc->description, xml_text(xml_at(core.top, "dc:subject")));
	fact_offer(&doc->language, xml_text(xml_at(core.top, "dc:language")));
}
