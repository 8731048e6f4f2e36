#include "ketch/ops/net/hop.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "ketch/loop/task.h"
#include "ketch/ops/net/gate.h"
#include "ketch/policy/secrets.h"

/* The fetcher keeps the deadline itself, so one that misses it by this much has stalled. */
#define FETCHER_GRACE_MS (2 * SECOND_MS)

static const struct record_type *const fetcher_replies[] = { &fetch_reply_type, &failure_type,
							     NULL };

struct fetcher web_fetcher = { { "ketch-fetch", fetcher_replies, .takes_cancel = true } };

struct fetcher provider_fetcher = { { "ketch-fetch", fetcher_replies, .takes_cancel = true } };

struct allowance allowance_start(const struct config *config, int64_t at_most_ms)
{
	int64_t whole_ms = MIN(config_number(config, "request_timeout"), at_most_ms ?: INT64_MAX);

	return (struct allowance){ whole_ms, monotonic_ms() + whole_ms };
}

static int64_t size_limit(const struct fetch_request *sent, const struct fetch_reply *reply)
{
	return fetch_reply_is_pdf(reply) ? sent->max_pdf_bytes : sent->max_bytes;
}

static bool fail_as_too_large(const struct fetch_request *sent, const struct fetch_reply *reply,
			      struct error *err)
{
	AUTO_FREE char *limit = size_text(size_limit(sent, reply));

	return fail(err, ERROR_UPSTREAM,
		    "%s is larger than the limit of %s; raise config max_bytes to read it",
		    sent->url, limit);
}

static bool fail_as_timed_out(const struct client *client, const struct hop_request *request,
			      const struct fetch_reply *reply, struct error *err)
{
	int64_t request_timeout_ms = config_number(client->config, "request_timeout");
	AUTO_FREE char *limit = duration_text(request->allowance->whole_ms);

	if (monotonic_ms() + SECOND_MS < request->allowance->deadline_ms)
		return fail(err, ERROR_UPSTREAM, "%s timed out: %s", request->url->text,
			    reply->detail ?: "");
	return fail(err, ERROR_UPSTREAM, "%s timed out after %s%s", request->url->text, limit,
		    request->allowance->whole_ms == request_timeout_ms
			    ? "; config request_timeout sets the limit"
			    : "");
}

static bool fail_as_unknown_host(const struct hop_request *request, struct error *err)
{
	error_set(err, ERROR_UPSTREAM,
		  "cannot fetch %s: no such host was found; check the name, and the network",
		  request->url->text);
	if (request->purpose == PURPOSE_PAGE || request->purpose == PURPOSE_ROBOTS) {
		err->refusal = REFUSAL_GONE;
		err->attempts = 1;
	}
	return false;
}

static bool check_outcome(const struct client *client, const struct hop_request *request,
			  const struct fetch_request *sent, const struct fetch_reply *reply,
			  struct error *err)
{
	const char *url = request->url->text, *detail = reply->detail ?: "no reason was given";

	switch (reply->outcome) {
	case FETCH_ANSWERED:
		if (reply->body.len > (size_t)size_limit(sent, reply))
			return fail_as_too_large(sent, reply, err);
		return (reply->status >= 100 && (reply->address || sent->proxy)) ||
		       fail(err, ERROR_UPSTREAM, "%s gave no HTTP reply", url);
	case FETCH_TOO_LARGE:
		return fail_as_too_large(sent, reply, err);
	case FETCH_TIMED_OUT:
		return fail_as_timed_out(client, request, reply, err);
	case FETCH_NO_SUCH_HOST:
		return fail_as_unknown_host(request, err);
	case FETCH_BAD_CERTIFICATE:
		return fail(
			err, ERROR_UPSTREAM,
			"cannot fetch %s: %s; to trust a private authority, set config ca_bundle",
			url, detail);
	case FETCH_NO_PROXY:
		return fail_widely(
			err, EXTENT_RUN, ERROR_UPSTREAM,
			"cannot fetch %s: the proxy does not answer (%s), and nothing goes round it; see: ketch proxy status",
			url, detail);
	case FETCH_BAD_AUTHORITIES:
		return fail(
			err, ERROR_PRECONDITION,
			"cannot load the certificate authorities; config ca_bundle must name a PEM file that is yours or that all may read");
	default:
		return fail(err, ERROR_UPSTREAM, "cannot fetch %s%s: %s", url,
			    sent->proxy ? " through the proxy" : "", detail);
	}
}

static void redact(struct fetch_reply *reply)
{
	/* Offsets within a PDF must hold, so its text is redacted only once it has been read. */
	if (!fetch_reply_is_pdf(reply))
		secrets_redact(&reply->body);
	/* A redirect must be followed, and a body read, as the server said. */
	for (size_t i = 0; i < reply->headers.count; i++)
		if (!span_starts(span_of(reply->headers.items[i]), "location:") &&
		    !span_starts(span_of(reply->headers.items[i]), "content-type:"))
			secrets_redact_string(&reply->headers.items[i]);
}

static bool check_headers(const struct fetch_request *request, struct error *err)
{
	size_t total = 0;

	for (size_t i = 0; i < request->headers.count; i++) {
		const char *header = request->headers.items[i];

		if (strpbrk(header, "\r\n"))
			return fail(
				err, ERROR_PRECONDITION,
				"the %.*s header for %s has a line break in it; correct the setting that it comes from",
				(int)strcspn(header, ":"), header, request->url);
		total += strlen(header);
	}
	return (total <= HEADER_MAX_BYTES && request->headers.count <= HEADERS_MAX) ||
	       fail(err, ERROR_PRECONDITION,
		    "the cookies and headers for %s pass the limit of 128 KiB or 256 lines; remove some",
		    request->url);
}

/* Landlock ties a fetcher to the file that was there at its start, and a new network replaces it.
 */
static void prepare(struct fetcher *fetcher, const struct client *client)
{
	struct stat resolver = { 0 };

	if (stat("/etc/resolv.conf", &resolver) == 0 && resolver.st_ino != fetcher->resolver_inode)
		service_retire(&fetcher->service);
	fetcher->resolver_inode = resolver.st_ino;
	service_set_argument(&fetcher->service, client->ca_bundle);
}

void fetcher_warm(struct fetcher *fetcher, const struct client *client)
{
	prepare(fetcher, client);
	service_warm(&fetcher->service);
}

static int64_t body_limit(const struct config *config, enum purpose purpose)
{
	int64_t max_bytes = config_number(config, "max_bytes");

	if (purpose == PURPOSE_DOWNLOAD)
		return BODY_MAX_BYTES;
	return purpose == PURPOSE_SITEMAP ? MAX(max_bytes, SITEMAP_MAX_BYTES) : max_bytes;
}

static struct pace *await_turn(const struct client *client, const struct hop_request *request,
			       struct error *err)
{
	struct pace_rules rules = { MAX(client->manners.pace.gap_ms, request->crawl_delay_ms),
				    client->manners.pace.connections };
	int64_t asked_at_ms = monotonic_ms();
	struct pace *turn = pace_enter(request->url->host, &rules, err);

	request->allowance->deadline_ms += monotonic_ms() - asked_at_ms;
	return turn;
}

static bool exchange(struct client *client, const struct hop_request *request,
		     struct audit_entry *entry, struct fetch_reply *reply, struct error *err)
{
	const struct url *url = request->url;
	int64_t max_bytes = body_limit(client->config, request->purpose);
	struct reach reach = gate_reach(client, request);
	AUTO(strlist) struct strlist headers = manners_sign(&client->manners, &request->headers);
	AUTO_FREE char *proxy =
		proxy_for_fetcher(request->proxy ?: proxy_for(&client->proxies, &reach, url));
	/* Everything in it is borrowed. */
	struct fetch_request sent = {
		.method = (char *)request->method,
		.url = url->text,
		.credentials = url->credentials,
		.headers = headers,
		.body = request->body,
		.proxy = proxy,
		.reach = reach_of(&reach, url),
		.ranges = client->reach.allowed_ranges,
		.timeout_ms = MAX(request->allowance->deadline_ms - monotonic_ms(), 1),
		.max_bytes = max_bytes,
		.max_pdf_bytes = MAX(max_bytes, PDF_MAX_BYTES),
		.keeps_cookies = (request->purpose == PURPOSE_PAGE ||
				  request->purpose == PURPOSE_SUBRESOURCE) &&
				 config_string(client->config, "browser"),
		.skips_media = request->purpose == PURPOSE_PAGE,
	};
	struct request call = { &fetch_request_type, &sent, &fetch_reply_type,
				sent.timeout_ms + FETCHER_GRACE_MS };

	if (!check_headers(&sent, err))
		return false;
	prepare(request->fetcher, client);
	if (!service_call(&request->fetcher->service, &call, reply, err))
		return fail_within(err, "cannot fetch %s", url->text);
	if ((reply->outcome == FETCH_REFUSED || reply->outcome == FETCH_ANSWERED) &&
	    !gate_judge_address(client, request, reply->address, err)) {
		entry->is_refused = true;
		entry->rule = "private_hosts";
		return false;
	}
	return check_outcome(client, request, &sent, reply, err);
}

static bool admit(const struct client *client, const struct hop_request *request,
		  struct audit_entry *entry, struct error *err)
{
	entry->is_refused = !gate_judge(client, request, &entry->rule, err);
	if (!entry->is_refused && !gate_spend(client->config, request->url, err)) {
		entry->is_refused = true;
		entry->rule = "request_budget";
	}
	if (entry->is_refused)
		audit_end(entry);
	return !entry->is_refused;
}

bool hop_fetch(struct client *client, const struct hop_request *request, struct fetch_reply *reply,
	       struct error *err)
{
	struct audit_entry entry = { request->purpose, request->url, request->own_key };

	if (!admit(client, request, &entry, err))
		return false;

	AUTO(pace) struct pace *turn = await_turn(client, request, err);

	if (!turn || !task_check(err) || !audit_start(&entry, err))
		return false;

	bool answered = exchange(client, request, &entry, reply, err);

	entry.address = reply->address;
	entry.status = reply->status;
	entry.bytes = (int64_t)reply->body.len;
	/* Not the message, which quotes the URL with whatever key is in it. */
	entry.failure = answered || entry.is_refused ? NULL : reply->detail ?: error_kind_name(err->kind);
	audit_end(&entry);
	if (!answered)
		return false;
	reach_learn(&client->reach, request->url, reply->address);
	redact(reply);
	return true;
}
