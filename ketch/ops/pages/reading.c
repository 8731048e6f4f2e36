#include "ketch/ops/pages/reading.h"

#include "base/alloc.h"
#include "ketch/loop/task.h"
#include "ketch/ops/browser/browser.h"
#include "ketch/ops/browser/render.h"
#include "ketch/ops/pages/convert.h"
#include "ketch/ops/pages/refusal.h"

static bool convert(const struct client *client, const struct page_request *request,
		    const struct web_response *response, const char *selector, struct document *doc,
		    struct error *err)
{
	const struct hop *hops = response->hops.items;
	struct conversion conversion = {
		.url = hops[response->hops.count - 1].url,
		.content_type = fetch_reply_header(&response->reply, "content-type"),
		.selector = selector,
		.pages = request->pages,
		.want_source = request->want_source,
		.want_links = request->want_links || request->keeps_links,
		.want_verdict = !selector,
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
	AUTO(error) struct error ignored = { 0 };

	document_release(doc);
	if (reply->status == 200)
		return convert(client, request, response,
			       fetch_reply_is_pdf(reply) ? request->selector : NULL, doc, err);
	if (reply->body.len && !fetch_reply_is_pdf(reply) &&
	    refusal_of(request->url, reply, doc) != REFUSAL_GONE &&
	    !convert(client, request, response, NULL, doc, &ignored))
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
	if (refusal_of(request->url, reply, doc) == REFUSAL_CHALLENGE)
		return true;
	if (reply->status != 200)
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
	bool was_refused = response->reply.status != 200 ||
			   refusal_of(request->url, &response->reply, doc) == REFUSAL_CHALLENGE;

	page->rendered = render_response(client, request, was_refused, response, notes, err);
	if (page->rendered && examine(client, request, response, doc, err)) {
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

static bool select_part(const struct client *client, const struct page_request *request,
			const struct web_response *response, struct document *doc,
			struct error *err)
{
	bool is_shell = doc->is_shell;

	if (convert(client, request, response, request->selector, doc, err)) {
		doc->is_shell = is_shell;
		return true;
	}
	if (is_shell && err->kind == ERROR_NOT_FOUND)
		error_set(err, err->kind, "%s; it " SHELL_WARNING ", so see: ketch browser status",
			  err->message);
	return false;
}

static void keep_notes(struct page *page, struct render_notes *notes)
{
	page->sources = TAKE(notes->sources);
	page->is_partial = notes->is_partial;
	for (size_t i = 0; i < notes->warnings.count; i++)
		convert_warn(&page->doc, "%s", notes->warnings.items[i]);
}

bool read_response(struct client *client, const struct page_request *request,
		   struct web_response *response, struct page *page, struct error *err)
{
	AUTO(render_notes) struct render_notes notes = { 0 };
	struct document *doc = &page->doc;

	if (!examine(client, request, response, doc, err))
		return false;
	if ((request->force_browser || browser_is_set(client->config)) &&
	    needs_browser(client, request, &response->reply, doc) &&
	    !try_browser(client, request, response, page, &notes, err))
		return false;
	if (!refusal_check(request->url, response, doc, err) ||
	    (request->selector && !select_part(client, request, response, doc, err)))
		return false;
	keep_notes(page, &notes);
	return true;
}
