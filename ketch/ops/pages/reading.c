#include "ketch/ops/pages/reading.h"

#include "base/alloc.h"
#include "ketch/loop/retries.h"
#include "ketch/loop/task.h"
#include "ketch/ops/browser/browser.h"
#include "ketch/ops/browser/render.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/net/replies.h"
#include "ketch/ops/net/room.h"
#include "ketch/ops/pages/forward.h"
#include "ketch/ops/pages/handed_over.h"
#include "ketch/ops/pages/refusal.h"

static bool convert(const struct client *client, const struct page_request *request,
		    const struct web_response *response, bool uses_selectors, struct document *doc,
		    struct error *err)
{
	AUTO(room) struct room room = room_occupy(response->reply.body.len);
	struct conversion conversion = {
		.url = hops_last(&response->hops)->url,
		.content_type = fetch_reply_header(&response->reply, "content-type"),
		.refresh = fetch_reply_header(&response->reply, "refresh"),
		.selector = uses_selectors ? request->selector : NULL,
		.drop = uses_selectors ? request->drop : NULL,
		.pages = request->pages,
		.type = reply_is_success(&response->reply) ? request->type : NULL,
		.skips_documents = request->skips_documents,
		.want_source = request->want_source,
		.want_links = page_extras_wanted(request) & EXTRA_LINKS,
		.want_controls = client_is_signed_in(client, request->url) ||
				 client_is_signed_in(client, &response->url),
		.want_ids = request->want_ids && !uses_selectors,
		.want_verdict = !uses_selectors,
	};

	document_release(doc);
	return convert_body(client->config, &conversion, &response->reply.body, doc, err) ||
	       fail_within(err, "%s", request->url->text);
}

/* The whole page is judged, whatever part is wanted. The body of an error may tell its reason. */
static bool examine(const struct client *client, const struct page_request *request,
		    const struct web_response *response, struct document *doc, struct error *err)
{
	const struct fetch_reply *reply = &response->reply;
	const struct document_format *format = fetch_reply_format(reply, response->url.text);
	AUTO(error) struct error ignored = { 0 };

	document_release(doc);
	if (reply_is_success(reply))
		return convert(client, request, response,
			       request->selector && !format->takes_selector && !client->is_crawling,
			       doc, err);
	if (reply->body.len && format->is_web_text &&
	    refusal_of(request->url, reply, doc) != REFUSAL_GONE &&
	    !convert(client, request, response, false, doc, &ignored))
		document_release(doc);
	return task_check(err);
}

char *shell_warning(void)
{
	AUTO_FREE char *advice = browser_advice();

	return xasprintf(SHELL_WARNING ", so its text may be missing; to render it, run: %s",
			 advice);
}

static bool needs_browser(struct client *client, const struct page_request *request,
			  const struct fetch_reply *reply, const struct document *doc)
{
	enum refusal refusal = refusal_of(request->url, reply, doc);

	/* Many a bot check says no more than 403. */
	if (refusal == REFUSAL_CHALLENGE || refusal == REFUSAL_FORBIDDEN)
		return true;
	if (!reply_is_success(reply))
		return request->force_browser;
	if (!doc->is_html)
		return false;
	return (client->is_crawling &&
		shell_counts_add(&client->shells, request->url->host, doc->is_shell)) ||
	       request->force_browser || doc->is_shell;
}

/* A browser that was not asked for may fail without costing the page that the site gave. */
static bool try_browser(struct client *client, const struct page_request *request,
			struct web_response *response, struct page *page,
			struct render_notes *notes, struct error *err)
{
	struct document *doc = &page->doc;
	bool was_refused = !reply_is_success(&response->reply) ||
			   refusal_of(request->url, &response->reply, doc) == REFUSAL_CHALLENGE;
	int failures = 0;
	bool rendered;

	do
		rendered = render_response(client, request->wait_for, &request->actions,
					   was_refused, response, notes, err);
	while (!rendered && notes->browser_failed && retries_await_local(&failures, err));
	page->basis = rendered ? BASIS_RENDERED : BASIS_REPLY;
	if (rendered && examine(client, request, response, doc, err)) {
		notes->is_partial |= doc->markdown.len == 0;
		doc->is_shell = false;
		return true;
	}
	if (!notes->browser_failed || request->force_browser)
		return false;
	notes->is_partial = true;
	if (doc->is_shell)
		strlist_addf(&notes->warnings, SHELL_WARNING ", so its text may be missing; %s",
			     err->message);
	error_release(err);
	return true;
}

/* The links and ids stay those of the whole page, even if nothing matches. */
static bool select_part(const struct client *client, const struct page_request *request,
			const struct web_response *response, struct document *doc,
			struct error *err)
{
	AUTO(document) struct document whole = TAKE(*doc);
	bool is_converted = convert(client, request, response, true, doc, err);

	buf_release(&doc->links);
	doc->links = TAKE(whole.links);
	doc->ids = TAKE(whole.ids);
	doc->fragment_links = TAKE(whole.fragment_links);
	doc->links_are_cut = whole.links_are_cut;
	if (is_converted) {
		doc->is_shell = whole.is_shell;
		return true;
	}
	if (whole.is_shell && err->kind == ERROR_NOT_FOUND)
		error_set(err, err->kind, "%s; it " SHELL_WARNING ", so see: ketch browser status",
			  err->message);
	return false;
}

static void keep_notes(struct page *page, struct render_notes *notes)
{
	page->sources = TAKE(notes->sources);
	page->progress = notes->is_partial ? PROGRESS_PARTIAL : PROGRESS_FINISHED;
	for (size_t i = 0; i < notes->warnings.count; i++)
		convert_warn(&page->doc, "%s", notes->warnings.items[i]);
}

/* A browser finds its own way on from a shell, whose refresh is for those without scripts. */
static bool examine_to_the_end(struct client *client, const struct page_request *request,
			       struct web_response *response, struct forwarding *forwarding,
			       struct document *doc, struct error *err)
{
	struct page_request with_links = *request;

	with_links.keeps_links = true;
	while (examine(client, request, response, doc, err)) {
		if (!forward_is_due(client, response, doc) ||
		    (doc->is_shell && browser_is_set(client->config)))
			return true;
		if ((doc->forward_is_frame && !doc->links.len &&
		     !examine(client, &with_links, response, doc, err)) ||
		    !forward_follow(client, response, doc, forwarding, err))
			return false;
	}
	return false;
}

static bool read_page(struct client *client, const struct page_request *request,
		      struct web_response *response, struct page *page, struct render_notes *notes,
		      struct error *err)
{
	struct document *doc = &page->doc;

	if ((request->force_browser || browser_is_set(client->config)) &&
	    needs_browser(client, request, &response->reply, doc) &&
	    !try_browser(client, request, response, page, notes, err))
		return false;
	if (refusal_of(request->url, &response->reply, doc) == REFUSAL_CHALLENGE &&
	    handed_over_is_possible(client, request)) {
		if (!handed_over_read(client, request, response, page, notes, err) ||
		    !examine(client, request, response, doc, err))
			return false;
		doc->is_shell = false;
	}
	return refusal_check(request->url, response, doc, client_is_signed_in(client, request->url),
			     err);
}

/* What is no HTML has nothing to drop, and a crawl takes all of it whatever it selects. */
static bool takes_part(const struct client *client, const struct page_request *request,
		       const struct document *doc)
{
	return doc->is_html ? page_has_selectors(request)
			    : request->selector && !client->is_crawling;
}

bool read_response(struct client *client, const struct page_request *request,
		   struct web_response *response, struct page *page, struct error *err)
{
	AUTO(forwarding) struct forwarding forwarding = { 0 };
	AUTO(render_notes) struct render_notes notes = { 0 };
	struct document *doc = &page->doc;

	if (!examine_to_the_end(client, request, response, &forwarding, doc, err) ||
	    !read_page(client, request, response, page, &notes, err)) {
		forward_fail(&forwarding, response, doc, err);
		return false;
	}
	if (takes_part(client, request, doc) && !select_part(client, request, response, doc, err))
		return false;
	keep_notes(page, &notes);
	forward_finish(&forwarding, page_extras_wanted(request) & EXTRA_LINKS, doc);
	if (!doc->markdown.len && !doc->warnings.count && !doc->is_shell && !request->want_source)
		convert_warn(doc, "the page has no text");
	return true;
}
