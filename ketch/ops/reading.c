#include "ketch/ops/reading.h"

#include "ketch/loop/task.h"
#include "ketch/ops/convert.h"
#include "ketch/ops/refusal.h"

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

bool read_response(struct client *client, const struct page_request *request,
		   struct web_response *response, struct page *page, struct error *err)
{
	struct document *doc = &page->doc;

	if (!examine(client, request, response, doc, err) ||
	    !refusal_check(request->url, response, doc, err))
		return false;

	bool is_shell = doc->is_shell;

	if (request->selector && !convert(client, request, response, request->selector, doc, err))
		return false;
	doc->is_shell = is_shell;
	return true;
}
