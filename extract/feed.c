#include "extract/feed.h"

#include "extract/common/text.h"
#include "extract/html/embeds.h"
#include "extract/html/links.h"
#include "extract/html/parse.h"
#include "extract/markdown/markdown.h"
#include "extract/marks/marks.h"
#include "extract/xml/xhtml.h"

struct feed {
	struct document *doc;
	struct writer writer;
	struct link_list links;
	bool is_atom;
};

static void feed_release(struct feed *feed)
{
	writer_release(&feed->writer);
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

/* The base of the links in an element: `outer`, unless xml:base gives one for `storage`. */
static const struct uri *base_within(const struct node *element, const struct uri *outer,
				     struct uri *storage)
{
	AUTO_FREE char *declared =
		element ? text_to_fact(node_attribute_named(element, "xml:base")) : NULL;

	if (!declared)
		return outer;
	links_set_base(storage, outer->text, declared);
	return storage;
}

/* A field is plain text, escaped HTML or inline XHTML. All three are read as HTML. */
static void read_field(struct feed *feed, const struct node *field, bool html_by_default,
		       struct tree *tree)
{
	AUTO(buf) struct buf html = { 0 };
	struct span type = node_attribute(field, ATTR_TYPE);

	xhtml_add_content(&html, field,
			  type.len ? span_is_among_nocase(type, "html text/html")
				   : html_by_default);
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

static char *resolve_within(const struct node *element, const struct uri *outer,
			    struct span reference)
{
	AUTO(uri) struct uri storage = { 0 };

	return links_resolve(base_within(element, outer, &storage), reference);
}

static char *link_of(struct feed *feed, const struct node *entry, const struct uri *base)
{
	FOR_EACH_CHILD(child, entry) {
		struct span relation = node_attribute(child, ATTR_REL),
			    href = node_attribute(child, ATTR_HREF);

		if (href.len && node_is_named(child, "link") &&
		    (!relation.len || span_equals(relation, "alternate")))
			return resolve_within(child, base, href);
	}

	AUTO_FREE char *link = line_of(feed, entry, "link");
	AUTO_FREE char *id = line_of(feed, entry, "guid");

	if (link)
		return resolve_within(find_field(entry, "link"), base, span_of(link));
	return span_starts(span_of(id), "http") ? links_resolve(base, span_of(id)) : NULL;
}

static void add_entry_line(struct feed *feed, const struct node *entry, const struct uri *base)
{
	struct inline_text *text = &feed->writer.text;
	AUTO_FREE char *title = line_of(feed, entry, "title dc:title");
	AUTO_FREE char *date =
		line_of(feed, entry, "published pubDate dc:date updated atom:updated");
	AUTO_FREE char *url = link_of(feed, entry, base);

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
		link_list_add(&feed->links, base, span_of(url));
}

static void add_summary(struct feed *feed, const struct node *summary, const struct uri *base)
{
	AUTO(tree) struct tree tree = { 0 };
	AUTO(uri) struct uri of_summary = { 0 }, of_wrapper = { 0 };

	base = base_within(summary, base, &of_summary);
	base = base_within(xml_child(summary, "div"), base, &of_wrapper);
	read_field(feed, summary, !feed->is_atom, &tree);
	embeds_link(&tree);
	markdown_convert(&feed->writer, tree.body, base);
}

static void add_entry(struct feed *feed, const struct node *entry, const struct uri *base)
{
	const struct node *summary =
		find_field(entry, "summary description content content:encoded dc:description");

	writer_open(&feed->writer, &(struct container){ "- ", 2, LATER_ITEM });
	add_entry_line(feed, entry, base);
	if (summary)
		add_summary(feed, summary, base);
	writer_close(&feed->writer);
}

/* Entries lie in the channel or beside it, or in an entry whose end tag is missing. */
static void add_entries(struct feed *feed, const struct node *element, const struct uri *outer)
{
	const char *entry_name = feed->is_atom ? "entry" : "item";
	AUTO(uri) struct uri storage = { 0 };
	const struct uri *base = base_within(element, outer, &storage);

	if (node_is_named(element, entry_name))
		add_entry(feed, element, base);
	FOR_EACH_CHILD(child, element)
		if (node_is_named(child, entry_name) || node_is_named(child, "channel"))
			add_entries(feed, child, base);
}

static void note_faults(const struct xml *xml, struct document *doc)
{
	doc->hidden_chars += xml->control_chars;
	if (xml->is_cut)
		document_warn(doc, "the feed is cut off, so its last entries may be missing");
	if (xml->has_stray_tags)
		document_warn(
			doc,
			"the feed's tags do not pair up, so some text may be misplaced or missing");
	if (xml->tree.flattened)
		document_warn(doc, HTML_FLATTENED_WARNING, HTML_MAX_DEPTH);
	if (xml->has_unread_entities)
		document_warn(doc, XML_ENTITIES_WARNING);
}

bool feed_to_document(const struct xml *xml, const struct extract_options *options,
		      struct document *doc)
{
	const struct node *root = xml->tree.root, *atom = xml_child(root, "feed");
	const struct node *top = atom ?: xml_child(root, "rss") ?: xml_child(root, "RDF");
	const struct node *channel = atom ?: xml_child(top, "channel");

	if (!channel)
		return false;

	AUTO(feed)
	struct feed feed = {
		.doc = doc,
		.writer = writer_start(&doc->markdown),
		.links.out = options->want_links ? &doc->links : NULL,
		.is_atom = atom,
	};
	AUTO(uri) struct uri base = { 0 };

	links_set_base(&base, options->url, NULL);
	doc->title = line_of(&feed, channel, "title dc:title");
	doc->description = line_of(&feed, channel, "subtitle description dc:description");
	doc->author = line_of(&feed, xml_child(channel, "author"), "name")
			      ?: line_of(&feed, channel, "dc:creator");
	doc->updated = line_of(&feed, channel, "updated lastBuildDate dc:date");
	doc->language = line_of(&feed, channel, "language dc:language");
	add_entries(&feed, top, &base);
	if (options->want_links)
		link_list_finish(&feed.links, doc);
	note_faults(xml, doc);
	return true;
}
