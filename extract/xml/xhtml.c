#include "extract/xml/xhtml.h"

#include "extract/xml/prolog.h"
#include "extract/xml/xml.h"

static void add_escaped(struct buf *html, struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.data[i] == '<' || text.data[i] == '&' || text.data[i] == '"')
			buf_addf(html, "&#%d;", text.data[i]);
		else
			buf_add_char(html, text.data[i]);
}

/* HTML decodes nothing in a script, so what could end it is escaped as in JSON. */
static void add_script(struct buf *html, struct span text)
{
	for (; text.len; text = span_after(text, 1))
		if (span_starts(text, "</") || span_starts(text, "<!"))
			buf_add_string(html, "\\u003c");
		else
			buf_add_char(html, text.data[0]);
}

/* Within svg and math, HTML reads a script as it does any element. */
static void add_element(struct buf *html, const struct node *element, bool is_foreign)
{
	struct span name = node_name(element);
	enum tag tag = tag_find(name);

	is_foreign |= tag == TAG_SVG || tag == TAG_MATH;

	bool is_script = !is_foreign && (tag == TAG_SCRIPT || tag == TAG_STYLE || tag == TAG_XMP);

	buf_addf(html, "<%.*s", SPAN_ARGS(name));
	for (size_t i = 0; i < element->attribute_count; i++) {
		buf_addf(html, " %.*s=\"", SPAN_ARGS(attribute_name(&element->attributes[i])));
		add_escaped(html, attribute_value(&element->attributes[i]));
		buf_add_char(html, '"');
	}
	buf_add_char(html, '>');
	FOR_EACH_CHILD(child, element)
		if (node_is_text(child))
			(is_script ? add_script : add_escaped)(html, node_text(child));
		else if (!is_script)
			add_element(html, child, is_foreign);
	if (!(tag_traits[tag] & IS_VOID))
		buf_addf(html, "</%.*s>", SPAN_ARGS(name));
}

void xhtml_add_content(struct buf *html, const struct node *parent, bool text_is_html)
{
	FOR_EACH_CHILD(child, parent)
		if (node_is_text(child))
			(text_is_html ? buf_add_span : add_escaped)(html, node_text(child));
		else
			add_element(html, child, false);
}

/*
 * Many pages that are served as HTML start as XML does. They are left to HTML's parser, as in a
 * browser, unless they have entities of their own or a prefix, of which it can make nothing.
 */
bool xhtml_needs_xml(struct span page, const char *content_type)
{
	struct span type = span_of(content_type);
	bool is_said_to_be_xml = type.len ? span_ends_nocase(span_trim(span_cut(&type, ';')), "xml")
					  : span_starts(page, "<?xml");
	struct span doctype = xml_skip_prolog(&page);

	return span_equals(xml_top_name(page), "html") &&
	       (is_said_to_be_xml || span_find(doctype, "<!ENTITY") || !span_starts(page, "<html"));
}

bool xhtml_to_html(struct buf *html, struct span page, bool *has_unread_entities)
{
	AUTO(xml) struct xml xml = { 0 };

	xml_parse(&xml, page);
	/* HTML's rules make more of tags that do not pair up. */
	if (xml.has_stray_tags || xml.is_cut || xml.tree.flattened || xml.control_chars)
		return false;
	*has_unread_entities = xml.has_unread_entities;
	xhtml_add_content(html, xml.tree.root, false);
	return true;
}
