#include "extract/results/ladder.h"

#include "base/limits.h"
#include "base/packed.h"
#include "extract/markdown/markdown.h"
#include "extract/marks/marks.h"
#include "extract/page/html_page.h"
#include "extract/results/answer.h"
#include "extract/results/cleaned.h"
#include "extract/results/hits.h"
#include "extract/selector/selector.h"
#include "extract/verdict/verdict.h"

/* With fewer hits than this, the selectors may have found only a part. */
#define TRUSTED_HITS 3

#define NEVER_TEXT "script, style, template, noscript"
#define MARGINS                                                                                    \
	"form, nav, header, footer, img, [role=navigation], [role=banner], [role=contentinfo]"

struct ladder {
	struct engine_page page;
	struct html_page html;
	struct hit_list exact, shaped;
	struct node *column;
	bool looks_like_check, looks_empty;
};

static void ladder_release(struct ladder *ladder)
{
	engine_page_release(&ladder->page);
	html_page_release(&ladder->html);
	hit_list_release(&ladder->exact);
	hit_list_release(&ladder->shaped);
}
DEFINE_AUTO_RELEASE(ladder)

/* The selectors are ours, so matching fails only on a page that makes it too costly. */
static struct node_list find(const char *selector, struct node *root)
{
	AUTO(error) struct error ignored = { 0 };
	struct node_list found = { 0 };

	if (selector && !selector_match(selector, root, &found, &ignored))
		found.count = 0;
	return found;
}

static bool holds(struct node *root, const char *selector)
{
	AUTO(node_list) struct node_list found = find(selector, root);

	return found.count > 0;
}

static void drop(struct node *within, const char *selector)
{
	AUTO(node_list) struct node_list found = find(selector, within);

	for (size_t i = 0; i < found.count; i++)
		found.nodes[i]->flags |= found.nodes[i] != within ? NODE_DROPPED : 0;
}

static void remove_ads(const struct engine *engine, struct node *body)
{
	AUTO(node_list) struct node_list found = find(engine->ads, body);

	for (size_t i = 0; i < found.count; i++)
		if (found.nodes[i] != body)
			node_detach(found.nodes[i]);
}

static struct node *find_column(struct node *body)
{
	static const char *const selectors[] = { "#rso", "#search", "#links", "main",
						 "[role=main]" };

	FOR_EACH(selector, selectors) {
		AUTO(node_list) struct node_list found = find(*selector, body);

		if (found.count && holds(found.nodes[0], "a[href]"))
			return found.nodes[0];
	}
	return body;
}

static bool is_check_by_address(const struct engine_page *page)
{
	FOR_EACH(status, page->engine->check_statuses)
		if (*status && *status == page->request->status)
			return true;
	return strstr(page->url.path, "/sorry/") ||
	       span_starts(span_of(page->url.host), "consent.");
}

/* These signs are taken before the tree is marked, and count only if it then yields no hits. */
static void look_for_signs(struct ladder *ladder)
{
	const struct engine *engine = ladder->page.engine;
	struct tree *tree = &ladder->html.tree;
	AUTO(glance) struct glance glance = { 0 };
	AUTO(document) struct document doc = { 0 };

	glance_take(&glance, tree);
	facts_read(&ladder->html.facts, tree);
	note_wall(&ladder->html, &glance, &doc);
	ladder->looks_like_check = doc.refusal == REFUSAL_CHALLENGE ||
				   holds(tree->root, engine->check) ||
				   (engine->check_phrases &&
				    (ladder->page.request->status == 429 ||
				     has_phrase(buf_span(&glance.text), engine->check_phrases)));
	ladder->looks_empty = holds(tree->root, engine->empty) ||
			      has_phrase(buf_span(&glance.text), engine->empty_phrases);
}

static bool climb(struct ladder *ladder, struct results_page *read, struct error *err)
{
	const struct engine_page *page = &ladder->page;
	struct tree *tree = &ladder->html.tree;

	remove_ads(page->engine, tree->body);
	drop(tree->body, NEVER_TEXT);
	if (page->engine->link && !hits_by_selectors(page, tree->root, &ladder->exact, err))
		return false;
	if (ladder->exact.count >= TRUSTED_HITS)
		return true;
	if (page->engine->has_answers)
		answer_take(page, tree, read);
	marks_apply(tree, true);
	ladder->column = find_column(tree->body);
	drop(ladder->column, MARGINS);
	if (!page->engine->link)
		hits_by_headings(page, ladder->column, &ladder->exact);
	if (ladder->exact.count < TRUSTED_HITS)
		hits_by_shape(page, ladder->column, &ladder->shaped);
	return true;
}

static void write_column(struct ladder *ladder, struct buf *markdown)
{
	AUTO(writer) struct writer writer = writer_start(markdown);

	engine_rewrite_links(&ladder->page, &ladder->html.tree, ladder->column);
	markdown_convert(&writer, ladder->column, &ladder->page.base);
}

/* Its hits are the sources of its answer. */
static void list_sources(struct results_page *read)
{
	struct hit_list hits = { 0 };
	struct span rest = buf_span(&read->sources);

	for (const char *url, *title; packed_next(&rest, &url) && packed_next(&rest, &title);)
		hit_list_add(&hits, url, title, NULL, NULL);
	read->hits = hits.packed;
}

static void choose_rung(struct ladder *ladder, struct results_page *read)
{
	struct hit_list *exact = &ladder->exact, *shaped = &ladder->shaped;

	if (ladder->looks_like_check && !exact->count && shaped->count < TRUSTED_HITS &&
	    !read->answer_label) {
		read->is_check = true;
	} else if (ladder->page.request->layout == LAYOUT_GOOGLE_AI) {
		list_sources(read);
	} else if (shaped->count > exact->count) {
		read->parsed = PARSED_SHAPE;
		read->hits = TAKE(shaped->packed);
	} else if (exact->count) {
		read->hits = TAKE(exact->packed);
		read->unreadable = (int64_t)exact->unreadable;
	} else if (ladder->looks_empty && !exact->unreadable) {
		read->is_empty = true;
	} else {
		read->parsed = PARSED_PAGE;
		write_column(ladder, &read->column);
	}
}

bool ladder_read(const struct results_request *request, struct results_page *read,
		 struct error *err)
{
	AUTO(ladder) struct ladder ladder = { 0 };
	AUTO(html_page) struct html_page untouched = { 0 };

	if (!engine_page_open(&ladder.page, request, err))
		return false;
	read->is_check = is_check_by_address(&ladder.page);
	if (read->is_check)
		return true;
	html_page_parse(&ladder.html, buf_span(&request->body), request->content_type);
	look_for_signs(&ladder);
	if (!climb(&ladder, read, err))
		return false;
	choose_rung(&ladder, read);
	if (!read->is_check && (request->want_html || read->parsed != PARSED_EXACT)) {
		html_page_parse(&untouched, buf_span(&request->body), request->content_type);
		read->html.ceiling = BODY_MAX_BYTES;
		cleaned_html_add(&read->html, &ladder.page, &untouched.tree);
	}
	return !(read->html.overflowed || read->column.overflowed || read->answer.overflowed) ||
	       fail(err, ERROR_UPSTREAM, "its page is too large to read");
}
