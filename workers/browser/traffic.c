#include "workers/browser/traffic.h"

#include "base/alloc.h"
#include "base/base64.h"
#include "base/clock.h"
#include "base/limits.h"
#include "base/utf8.h"
#include "ipc/fetch.h"
#include "workers/browser/devtools.h"
#include "workers/worker.h"

#define METHOD_MAX_BYTES 16

struct held {
	char *session, *id, *loader;
	struct want want;
	bool is_relayed, is_news;
	TAILQ_ENTRY(held) link;
};

void traffic_init(struct traffic *traffic)
{
	TAILQ_INIT(&traffic->held);
}

static void held_free(struct held *held)
{
	free(held->session);
	free(held->id);
	free(held->loader);
	want_release(&held->want);
	free(held);
}
DEFINE_AUTO_FREE(held, struct held *, held_free)

void traffic_end_poll(int64_t id)
{
	worker_send_failure(id, &(struct error){ ERROR_NOT_FOUND, (char *)"the tab is closed" });
}

void traffic_release(struct traffic *traffic)
{
	for (struct held *held = TAILQ_FIRST(&traffic->held), *next; held; held = next) {
		next = TAILQ_NEXT(held, link);
		held_free(held);
	}
	if (traffic->poll_id)
		traffic_end_poll(traffic->poll_id);
	free(traffic->offered_loader);
	strset_release(&traffic->once);
	strset_release(&traffic->twice);
	strset_release(&traffic->awaited);
}

static void send_failure(const char *session, const char *id)
{
	json_object *parameters = with_string("requestId", id);

	json_put_string(parameters, "errorReason", "BlockedByClient");
	devtools_send(session, "Fetch.failRequest", parameters);
}

void traffic_refuse(const char *session, json_object *event)
{
	send_failure(session, json_text(event, "requestId"));
}

/* These add no text. An event stream would, but it has no end to wait for. */
static bool is_needless(json_object *event)
{
	struct span type = span_of(json_text(event, "resourceType"));
	json_object *headers = json_member(json_member(event, "request"), "headers");

	if (span_is_among(type, "Image Media Font TextTrack Manifest Ping "
				"CSPViolationReport Prefetch EventSource"))
		return true;
	/* A service worker fills caches for a later visit, and could stand in for the site. */
	if (json_member_nocase(headers, "Service-Worker"))
		return true;
	/* The browser's request for a site's icon has no type. */
	return span_equals(type, "Other") &&
	       span_starts(span_of(json_text(headers, "Accept")), "image/");
}

static bool fits(const char *text, size_t max_bytes)
{
	return *text && strlen(text) <= max_bytes && utf8_is_valid(span_of(text));
}

static bool read_headers(struct strlist *lines, json_object *headers)
{
	size_t total = 0;

	if (!json_object_is_type(headers, json_type_object))
		return false;
	json_object_object_foreach(headers, name, value) {
		strlist_addf(lines, "%s: %s", name, json_as_string(value) ?: "");
		total += strlen(lines->items[lines->count - 1]);
		if (!fits(lines->items[lines->count - 1], HEADER_MAX_BYTES))
			return false;
	}
	return total <= HEADER_MAX_BYTES && lines->count <= HEADERS_MAX;
}

/* False for a request that the front would take for a lie, which would cost every tab. */
static bool read_want(struct want *want, json_object *request)
{
	json_object *pieces = json_member(request, "postDataEntries");

	want->method = xstrdup(json_text(request, "method"));
	want->url = xstrdup(json_text(request, "url"));
	for (size_t i = 0; i < json_length(pieces); i++)
		if (!base64_add_decoded(&want->body,
					json_text(json_object_array_get_idx(pieces, i), "bytes")))
			return false;
	return fits(want->method, METHOD_MAX_BYTES) && fits(want->url, URL_MAX_BYTES) &&
	       want->body.len <= BODY_MAX_BYTES &&
	       read_headers(&want->headers, json_member(request, "headers"));
}

static void relay_next(struct traffic *traffic)
{
	struct held *held;

	TAILQ_FOREACH(held, &traffic->held, link)
		if (traffic->poll_id && !held->is_relayed) {
			channel_send(&worker_channel, &want_type, TAKE(traffic->poll_id),
				     &held->want);
			held->is_relayed = true;
		}
}

static void note_change(struct traffic *traffic, const struct held *held, int change)
{
	traffic->open += (size_t)change;
	traffic->stirred_ms = monotonic_ms();
	if (held->is_news) {
		traffic->open_news += (size_t)change;
		traffic->news_ms = traffic->stirred_ms;
	}
}

void traffic_hold(struct traffic *traffic, const char *session, json_object *event,
		  bool is_document)
{
	AUTO(held) struct held *held = xcalloc(1, sizeof(*held));

	/* The front is shown one request too many, so that it can name the limit. */
	if (is_needless(event) || traffic->count > RENDER_REQUESTS_MAX ||
	    !read_want(&held->want, json_member(event, "request"))) {
		traffic_refuse(session, event);
		return;
	}

	AUTO_FREE char *place = xstrndup(held->want.url, strcspn(held->want.url, "?"));

	held->session = xstrdup_optional(session);
	held->id = xstrdup(json_text(event, "requestId"));
	held->loader = xstrdup(json_text(event, "networkId"));
	held->want.number = ++traffic->count;
	held->want.is_document = is_document;
	held->want.is_frame =
		!is_document && strcmp(json_text(event, "resourceType"), "Document") == 0;
	held->want.is_foreign = !session;
	held->is_news = is_document || strset_add(&traffic->once, place) ||
			strset_add(&traffic->twice, place);
	note_change(traffic, held, +1);
	TAILQ_INSERT_TAIL(&traffic->held, held, link);
	held = NULL;
	relay_next(traffic);
}

void traffic_expect_news(struct traffic *traffic)
{
	struct held *held;

	TAILQ_FOREACH(held, &traffic->held, link)
		held->is_news = false;
	traffic->open_news = 0;
	strset_release(&traffic->once);
	strset_release(&traffic->twice);
}

/* The end of a worker's script, which has no loader, or of a frame is told to another session. */
void traffic_note(struct traffic *traffic, const char *method, json_object *event)
{
	const char *id = json_text(event, "requestId");

	if (strcmp(method, "Network.loadingFinished") == 0 ||
	    strcmp(method, "Network.loadingFailed") == 0)
		strset_remove(&traffic->awaited, id);
	else if (strcmp(method, "Network.requestWillBeSent") == 0 &&
		 *json_text(event, "loaderId") &&
		 span_is_among(span_of(json_text(event, "type")), "Fetch XHR Script") &&
		 traffic->awaited.count < RENDER_REQUESTS_MAX)
		strset_add(&traffic->awaited, id);
}

void traffic_note_shown(struct traffic *traffic, const char *loader)
{
	traffic->shown =
		span_equals(span_of(traffic->offered_loader), loader) ? traffic->offered : 0;
}

void traffic_poll(struct traffic *traffic, int64_t id)
{
	traffic->poll_id = id;
	relay_next(traffic);
}

static json_object *headers_json(const struct strlist *lines)
{
	json_object *headers = json_new_array();

	for (size_t i = 0; i < lines->count; i++) {
		struct span value = span_of(lines->items[i]);
		AUTO_FREE char *name = span_dup(span_cut(&value, ':'));
		json_object *header = with_string("name", name);

		json_put(header, "value", json_new_text(span_trim(value)));
		json_append(headers, header);
	}
	return headers;
}

static void send_reply(const struct held *held, const struct supply *supply)
{
	AUTO(buf) struct buf body = { 0 };

	base64_add(&body, buf_span(&supply->body));

	json_object *parameters = with_string("body", buf_string(&body));

	json_put_string(parameters, "requestId", held->id);
	json_put_int(parameters, "responseCode", supply->status);
	/* Without a phrase the browser refuses a status that it does not know. */
	json_put_string(parameters, "responsePhrase", supply->status == 200 ? "OK" : "Status");
	json_put(parameters, "responseHeaders", headers_json(&supply->headers));
	devtools_send(held->session, "Fetch.fulfillRequest", parameters);
}

bool traffic_supply(struct traffic *traffic, const struct supply *supply)
{
	AUTO(held) struct held *held = NULL;

	TAILQ_FOREACH(held, &traffic->held, link)
		if (held->want.number == supply->number)
			break;
	if (!held)
		return true;
	TAILQ_REMOVE(&traffic->held, held, link);
	note_change(traffic, held, -1);
	if (held->want.is_document && supply->status != STATUS_STAY) {
		free(traffic->offered_loader);
		traffic->offered_loader = TAKE(held->loader);
		traffic->offered = held->want.number;
		traffic->document_ms = traffic->stirred_ms;
		strset_release(&traffic->awaited);
	}
	if (supply->status)
		send_reply(held, supply);
	else
		send_failure(held->session, held->id);
	return supply->status || !held->want.is_document;
}
