#include "ketch/ops/browser/render.h"

#include "base/alloc.h"
#include "ketch/loop/task.h"
#include "ketch/ops/browser/browser.h"
#include "ketch/ops/browser/relay.h"

void render_notes_release(struct render_notes *notes)
{
	records_release(&notes->sources, &hop_type);
	strlist_release(&notes->warnings);
}

const char *render_route(const struct url *url)
{
	return url->fragment && (url->fragment[0] == '!' || strchr(url->fragment, '/'))
		       ? url->fragment
		       : NULL;
}

static bool start_from(struct relay *relay, const struct url *asked,
		       const struct web_response *response, struct error *err)
{
	const struct hop *hops = response->hops.items;

	for (size_t i = 0; i < response->hops.count; i++)
		hops_add(&relay->hops, hops[i].url, hops[i].address);
	if (!url_parse(&relay->home, hops_last(&response->hops)->url, err))
		return false;
	if (strcmp(relay->home.origin, asked->origin) == 0)
		relay->home.credentials = xstrdup_optional(asked->credentials);
	return true;
}

/* The first header of a name is the one that counts. */
static void put_rendering(struct fetch_reply *reply, struct rendering *rendering)
{
	AUTO(strlist) struct strlist given = TAKE(reply->headers);

	strlist_add(&reply->headers, "content-type: text/html; charset=utf-8");
	for (size_t i = 0; i < given.count; i++)
		strlist_add(&reply->headers, given.items[i]);
	reply->body = TAKE(rendering->html);
}

static void take_notes(struct render_notes *notes, struct relay *relay,
		       const struct rendering *rendering)
{
	notes->sources = TAKE(relay->sources);
	notes->is_partial =
		relay->is_partial || rendering->is_unsettled || rendering->is_out_of_time;
	page_actions_warn(relay->actions, rendering, &notes->warnings);
	if (rendering->unread_frames)
		strlist_addf(&notes->warnings,
			     "%d of the page's frames could not be read, and left only a link",
			     (int)MIN(rendering->unread_frames, INT32_MAX));
	if (rendering->is_unsettled)
		strlist_add(
			&notes->warnings,
			"the page had not settled when it was captured, so its text may be incomplete");
	if (relay->failures)
		strlist_addf(&notes->warnings, "%zu of the page's requests failed; the first: %s",
			     relay->failures, relay->first_failure.message);
}

bool render_response(struct client *client, const char *wait_for,
		     const struct page_actions *actions, bool was_refused,
		     struct web_response *response, struct render_notes *notes, struct error *err)
{
	const struct web_request *request = &response->request;
	AUTO(relay)
	struct relay relay = { client, request->guard, web_session(client, response), actions,
			       .first = was_refused ? NULL : &response->reply };
	AUTO(rendering) struct rendering rendering = { 0 };
	const char *route = render_route(request->url);

	if (!start_from(&relay, request->url, response, err) ||
	    !page_actions_admit(actions, client, &relay.home, err))
		return false;

	AUTO_FREE char *url = xasprintf("%s%s%s", relay.home.text, route ? "#" : "", route ?: "");
	struct browser_job job = { url, wait_for, relay_serve, &relay, *actions };
	bool rendered = browser_render(client->config, &job, &rendering, err);

	if (!task_check(err))
		return false;
	response->attempts += was_refused && relay.requests;
	if (relay.refusal.kind)
		return fail_as(err, &relay.refusal);
	if (rendered && !relay.document.text)
		rendered = fail(err, ERROR_UPSTREAM, "the browser never asked for it");
	/* Or its text would be credited to a page that it had only asked for. */
	if (rendered && !relay.is_final && rendering.document != relay.number)
		rendered = fail(err, ERROR_UPSTREAM,
				"it went to %s, but showed another page; read that URL itself",
				relay.document.text);
	notes->browser_failed = !rendered && !relay.is_final;
	if (notes->browser_failed)
		return fail_within(err, "cannot render %s", request->url->text);
	error_release(err);
	if (!relay.is_final)
		put_rendering(&relay.reply, &rendering);
	take_notes(notes, &relay, &rendering);
	fetch_reply_release(&response->reply);
	records_release(&response->hops, &hop_type);
	response->reply = TAKE(relay.reply);
	response->hops = TAKE(relay.hops);
	return true;
}
