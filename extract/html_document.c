/* From a page's bytes to its document. */
#include "base/alloc.h"
#include "base/limits.h"
#include "extract/anchors.h"
#include "extract/content/content.h"
#include "extract/formats.h"
#include "extract/links.h"
#include "extract/markdown/markdown.h"
#include "extract/marks/marks.h"
#include "extract/selector/selector.h"
#include "extract/text.h"
#include "extract/title.h"
#include "extract/verdict/verdict.h"

static void list_links(const struct tree *tree, const struct uri *base, struct document *doc)
{
	AUTO(link_list) struct link_list links = { .out = &doc->links };

	for (const struct node *at = tree->root; at; at = node_walk(at, tree->root))
		if (at->tag == TAG_A && node_attribute(at, ATTR_HREF).data)
			link_list_add(&links, base, node_attribute(at, ATTR_HREF));
	if (links.is_cut)
		strlist_addf(&doc->warnings,
			     "the page has too many links; only the first %zu are listed",
			     links.seen.count);
}

static void describe(struct html_page *page, const struct uri *base, struct document *doc)
{
	char **facts = page->facts.values;
	AUTO_FREE char *canonical =
		facts[FACT_CANONICAL_URL] ? links_resolve(base, span_of(facts[FACT_CANONICAL_URL]))
					  : NULL;

	doc->is_html = true;
	doc->author = TAKE(facts[FACT_AUTHOR]);
	doc->published = TAKE(facts[FACT_PUBLISHED]);
	doc->updated = TAKE(facts[FACT_UPDATED]);
	doc->description = TAKE(facts[FACT_DESCRIPTION]);
	doc->language = TAKE(facts[FACT_LANGUAGE]);
	if (canonical && strlen(canonical) <= FACT_MAX_BYTES)
		doc->canonical_url = TAKE(canonical);
	doc->hidden_chars = page->hidden_chars;
	if (page->was_all_hidden)
		strlist_add(
			&doc->warnings,
			"the whole page is hidden until a script runs; its hidden text was kept");
	if (page->tree.flattened)
		strlist_addf(&doc->warnings,
			     "elements nested deeper than %d were flattened; their text was kept",
			     HTML_MAX_DEPTH);
}

/* The flags of a match and of all around it, or NODE_OMITTED if it lies inside `outer`. */
static unsigned flags_around(const struct node *match, const struct node *outer)
{
	unsigned flags = 0;

	for (const struct node *at = match; at; at = at->parent)
		flags |= at == outer ? NODE_OMITTED : at->flags;
	return flags;
}

static void convert_matches(struct html_page *page, const struct node_list *matches,
			    const struct uri *base, struct writer *writer)
{
	const struct node *last = NULL;

	for (size_t i = 0; i < matches->count; i++) {
		struct node *match = matches->nodes[i];
		unsigned flags = flags_around(match, last);

		if ((flags & NODE_HIDDEN) ||
		    ((flags & NODE_FURNITURE) && !marks_reveal(&page->tree, match)))
			continue;
		markdown_convert(writer, match, base);
		last = match;
	}
}

static void convert_content(struct html_page *page, enum extract_mode mode, const struct uri *base,
			    struct writer *writer)
{
	if (mode != EXTRACT_FULL)
		content_select(page, mode);
	title_drop_repeat(&page->tree, page->title, page->headline);
	markdown_convert(writer, page->tree.body, base);
}

bool html_to_document(struct span body, const struct extract_options *options, struct document *doc,
		      struct error *err)
{
	AUTO(html_page) struct html_page page = { 0 };
	AUTO(node_list) struct node_list matches = { 0 };
	AUTO(uri) struct uri base = { 0 };
	AUTO(writer) struct writer writer = writer_start(&doc->markdown);
	AUTO(glance) struct glance glance = { 0 };
	const char *selector = options->selector;

	html_page_parse(&page, body, options->content_type);
	if (selector && !selector_match(selector, page.tree.root, &matches, err))
		return false;
	if (selector && !matches.count)
		return fail(err, ERROR_NOT_FOUND,
			    "no elements matched selector \"%s\"; check it against the page's HTML",
			    selector);
	if (options->want_verdict)
		glance_take(&glance, &page.tree);
	html_page_prepare(&page);
	links_set_base(&base, options->url, page.facts.values[FACT_BASE_URL]);
	if (options->want_links)
		list_links(&page.tree, &base, doc);
	if (options->want_source)
		buf_add_span(&doc->source, page.source);

	if (selector)
		convert_matches(&page, &matches, &base, &writer);
	else
		convert_content(&page, options->mode, &base, &writer);
	if (selector && !doc->markdown.len && !doc->markdown.overflowed)
		return fail(
			err, ERROR_NOT_FOUND,
			"selector \"%s\" matched no visible text; choose an element that shows some",
			selector);
	doc->title = selector ? TAKE(page.facts.values[FACT_TITLE]) : TAKE(page.title);
	doc->anchors = anchors_list(page.tree.body);
	describe(&page, &base, doc);
	if (options->want_verdict) {
		doc->is_shell = is_shell(&page, &glance, doc, &options->shell_markers);
		note_wall(&page, &glance, doc);
	}
	return true;
}
