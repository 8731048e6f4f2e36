#include "ketch/ops/pages/forward.h"

#include "base/alloc.h"
#include "ketch/ops/browser/relay_headers.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/net/replies.h"
#include "ketch/policy/actions.h"

void forwarding_release(struct forwarding *forwarding)
{
	free(forwarding->title);
	buf_release(&forwarding->links);
	strlist_release(&forwarding->siblings);
}

/* A frame that is not read stays a link, so the page around it is no loss. */
static bool may_read_frame(const struct web_response *response, const char *frame)
{
	const struct redirect_guard *guard = &response->request.guard;
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	return url_parse(&url, frame, &ignored) &&
	       hosts_are_same_site(url.host, response->url.host) &&
	       (!guard->admits || guard->admits(guard->arg, &url, &ignored));
}

/* A session's time-out is often a refresh that signs out. */
static bool could_act(const struct client *client, const char *target)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	return url_parse(&url, target, &ignored) && client_is_signed_in(client, &url) &&
	       url_may_act(&url);
}

bool forward_is_due(const struct client *client, const struct web_response *response,
		    const struct document *doc)
{
	if (!doc->forward_url || doc->refusal == REFUSAL_CHALLENGE ||
	    !reply_is_success(&response->reply) || reply_declares_challenge(&response->reply) ||
	    could_act(client, doc->forward_url))
		return false;
	return !doc->forward_is_frame || may_read_frame(response, doc->forward_url);
}

static void keep_frameset(struct forwarding *forwarding, const struct document *doc)
{
	struct span rest = buf_span(&doc->links), main = span_of(doc->forward_url);
	AUTO_FREE char *followed = span_dup(span_cut(&main, '#'));

	forwarding->title = forwarding->title ?: xstrdup_optional(doc->title);
	buf_add_span(&forwarding->links, rest);
	for (struct link link; document_next_link(&rest, &link);)
		if (link.is_frame && !span_equals(link.url, followed))
			strlist_add_span(&forwarding->siblings, link.url);
}

bool forward_follow(struct client *client, struct web_response *response,
		    const struct document *doc, struct forwarding *forwarding, struct error *err)
{
	if (doc->forward_is_frame)
		keep_frameset(forwarding, doc);
	response->is_framed |= doc->forward_is_frame;
	return web_go_on(client, doc->forward_url, response, err);
}

void forward_fail(struct forwarding *forwarding, const struct web_response *response,
		  struct document *doc, struct error *err)
{
	buf_release(&doc->links);
	doc->links = TAKE(forwarding->links);
	if (response->is_framed && err->kind != ERROR_CANCELLED)
		error_add_cause(err, "that was its main frame, %s", response->url.text);
}

void forward_finish(struct forwarding *forwarding, bool wants_links, struct document *doc)
{
	AUTO_FREE char *siblings = strlist_join(&forwarding->siblings, " ");

	if (!doc->title || !*doc->title) {
		free(doc->title);
		doc->title = TAKE(forwarding->title);
	}
	if (wants_links)
		buf_add_span(&doc->links, buf_span(&forwarding->links));
	if (*siblings)
		convert_warn(doc, "this is the page's main frame; the others are %s", siblings);
}
