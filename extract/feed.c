/* RSS and Atom, as a list: each entry's linked title and date, then its summary. */
#include "extract/common/text.h"
#include "extract/formats.h"
#include "extract/html/embeds.h"
#include "extract/html/links.h"
#include "extract/html/parse.h"
#include "extract/html/xml.h"
#include "extract/markdown/markdown.h"
#include "extract/marks/marks.h"

struct feed {
	struct document *doc;
	struct writer writer;
	struct uri base;
	struct link_list links;
	bool is_atom;
};

static void feed_release(struct feed *feed)
{
	writer_release(&feed->writer);
	uri_release(&feed->base);
	link_list_release(&feed->links);
}
DEFINE_AUTO_RELEASE(feed)

/* The first child with text, trying the names, which spaces separate, in turn. */
static const struct node *find_field(const struct node *parent, const char *names)
{
	for (struct span rest = span_of(names), name; next_word(&rest, &name);) {
		AUTO_FREE char *wanted = span_dup(name);
		const struct node *child = xml_child(parent, wanted);

		if (child && node_text_size(child, 1))
			return child;
	}
	return NULL;
}

static void add_escaped(struct buf *html, struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.data[i] == '<' || text.data[i] == '&' || text.data[i] == '"')
			buf_addf(html, "&#%d;", text.data[i]);
		else
			buf_add_char(html, text.data[i]);
}

static void add_markup(struct buf *html, const struct node *parent, bool text_is_html)
{
	FOR_EACH_CHILD(child, parent) {
		if (node_is_text(child)) {
			(text_is_html ? buf_add_span : add_escaped)(html, node_text(child));
			continue;
		}

		struct span name = node_name(child);

		buf_addf(html, "<%.*s", SPAN_ARGS(name));
		for (size_t i = 0; i < child->attribute_count; i++) {
			buf_addf(html, " %.*s=\"",
				 SPAN_ARGS(attribute_name(&child->attributes[i])));
			add_escaped(html, attribute_value(&child->attributes[i]));
			buf_add_char(html, '"');
		}
		buf_add_char(html, '>');
		add_markup(html, child, false);
		if (!(tag_traits[tag_find(name)] & IS_VOID))
			buf_addf(html, "</%.*s>", SPAN_ARGS(name));
	}
}

/* A field is plain text, escaped HTML or inline XHTML. All three are read as HTML. */
static void read_field(struct feed *feed, const struct node *field, bool html_by_default,
		       struct tree *tree)
{
	AUTO(buf) struct buf html = { 0 };
	struct span type = node_attribute(field, ATTR_TYPE);

	add_markup(&html, field,
		   type.len ? text_is_one_of(type, "html text/html") : html_by_default);
	html_parse(tree, arena_copy(&tree->arena, buf_span(&html)));
	feed->doc->hidden_chars += marks_apply(tree, false).hidden_chars;
}

static char *line_of(struct feed *feed, const struct node *parent, const char *names)
{
	const struct node *field = find_field(parent, names);
	AUTO(buf) struct buf text = { 0 };
	AUTO(tree) struct tree tree = { 0 };

	if (field && node_attribute(field, ATTR_TYPE).len) {
		read_field(feed, field, false, &tree);
		field = tree.body;
	}
	if (field)
		node_add_text(&text, field);
	return text_to_fact(buf_span(&text));
}

static char *link_of(struct feed *feed, const struct node *entry)
{
	FOR_EACH_CHILD(child, entry) {
		struct span relation = node_attribute(child, ATTR_REL),
			    href = node_attribute(child, ATTR_HREF);

		if (href.len && node_is_named(child, "link") &&
		    (!relation.len || span_equals(relation, "alternate")))
			return links_resolve(&feed->base, href);
	}

	AUTO_FREE char *link = line_of(feed, entry, "link");
	AUTO_FREE char *id = line_of(feed, entry, "guid");

	if (!link && !span_starts(span_of(id), "http"))
		return NULL;
	return links_resolve(&feed->base, span_of(link ? link : id));
}

static void add_entry_line(struct feed *feed, const struct node *entry)
{
	struct inline_text *text = &feed->writer.text;
	AUTO_FREE char *title = line_of(feed, entry, "title");
	AUTO_FREE char *date = line_of(feed, entry, "published pubDate dc:date updated");
	AUTO_FREE char *url = link_of(feed, entry);

	inline_begin_style(text, STYLE_LINK);
	text->link_target = url;
	inline_add_text(text, span_of(title ? title : url));
	inline_end_style(text);
	if (date) {
		inline_add_text(text, SPAN(" ("));
		inline_add_text(text, span_of(date));
		inline_add_text(text, SPAN(")"));
	}
	writer_end_block(&feed->writer);
	if (url && feed->links.out)
		link_list_add(&feed->links, &feed->base, span_of(url));
}

static void add_entries(struct feed *feed, const struct node *parent)
{
	FOR_EACH_CHILD(entry, parent) {
		if (!node_is_named(entry, feed->is_atom ? "entry" : "item"))
			continue;

		const struct node *summary =
			find_field(entry, "summary description content content:encoded");
		AUTO(tree) struct tree tree = { 0 };

		writer_open(&feed->writer, &(struct container){ "- ", 2, LATER_ITEM });
		add_entry_line(feed, entry);
		if (summary) {
			read_field(feed, summary, !feed->is_atom, &tree);
			embeds_link(&tree);
			markdown_convert(&feed->writer, tree.body, &feed->base);
		}
		writer_close(&feed->writer);
	}
}

bool feed_to_document(struct span xml, const struct extract_options *options, struct document *doc)
{
	AUTO(tree) struct tree tree = { 0 };

	if (!span_find(xml, "<channel") && !span_find(xml, "<feed"))
		return false;
	xml_parse(&tree, xml);

	const struct node *atom = xml_child(tree.root, "feed"),
			  *rdf = xml_child(tree.root, "rdf:RDF");
	const struct node *channel =
		atom ? atom : xml_child(rdf ? rdf : xml_child(tree.root, "rss"), "channel");

	if (!channel)
		return false;

	AUTO(feed)
	struct feed feed = {
		.doc = doc,
		.writer = writer_start(&doc->markdown),
		.links.out = options->want_links ? &doc->links : NULL,
		.is_atom = atom,
	};
	AUTO_FREE char *declared_base = text_to_fact(node_attribute_named(channel, "xml:base"));

	links_set_base(&feed.base, options->url, declared_base);
	doc->title = line_of(&feed, channel, "title");
	doc->description = line_of(&feed, channel, "subtitle description");
	doc->author = line_of(&feed, xml_child(channel, "author"), "name");
	doc->updated = line_of(&feed, channel, "updated lastBuildDate dc:date");
	doc->language = line_of(&feed, channel, "language dc:language");
	add_entries(&feed, rdf && !atom ? rdf : channel);
	if (options->want_links)
		link_list_finish(&feed.links, doc);
	return true;
}
