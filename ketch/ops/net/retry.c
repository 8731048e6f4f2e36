#include "ketch/ops/net/retry.h"

#include "base/alloc.h"
#include "base/quantity.h"
#include "ketch/loop/crew.h"
#include "ketch/loop/retries.h"
#include "ketch/loop/task.h"
#include "ketch/ops/net/replies.h"
#include "ketch/ops/net/retry_after.h"
#include "ketch/policy/pace.h"

/* So many pages in trouble, with no answer between them, speak against their host. */
#define MANY_PAGES 8
#define JUST_NOW_MS 100

struct retry {
	struct client *client;
	struct hop_request *request;
	retry_attempt *attempt;
	void *arg;
	struct origin_state *host;
	int64_t began_at_ms, sent_at_ms;
	bool was_turned_away;
	int times_limited;
};

/* What one try met. */
struct setback {
	enum trouble trouble; /* if there was no reply */
	int64_t status;
	int64_t retry_after_ms; /* -1 if the reply does not say */
};

static void retry_release(struct retry *retry)
{
	origin_state_put(retry->host);
}
DEFINE_AUTO_RELEASE(retry)

static bool may_pass(const struct fetch_reply *reply)
{
	int64_t status = reply->status;

	return (status == 408 || status == 429 || (status >= 502 && status <= 504)) &&
	       !reply_declares_challenge(reply);
}

/* The host is there, and is either limiting us or unable to give this one page. */
static bool is_turned_away(const struct setback *setback)
{
	return setback->status == 429 || setback->status == 503;
}

static bool is_limiting(const struct origin_state *host)
{
	return monotonic_ms() < host->limits_until_ms;
}

static bool is_patient(const struct retry *retry)
{
	return retry->client->patience == PATIENCE_LONG;
}

/* robots.txt is often a file in front of the application, and says nothing of that. */
static void note_answer(const struct retry *retry, const struct hop_request *request,
			const struct fetch_reply *reply)
{
	struct origin_state *host = retry->host;

	if (request->purpose == PURPOSE_ROBOTS)
		return;
	host->answered_at_ms = monotonic_ms();
	host->given_up = 0;
	host->is_down = false;
	if (host->is_probed)
		task_announce(host);
	if (request->purpose == PURPOSE_PAGE && (reply->status == 200 || reply->status == 304)) {
		free(host->good_url);
		host->good_url = xstrdup(request->url->text);
	}
}

/* While ketch learns the pace of a host that limits it, being turned away counts half. */
static bool has_tries_left(const struct retry *retry, int count)
{
	return retries_allow(retry->request->failures - retry->times_limited / 2 + count - 1);
}

static bool is_worth_retrying(const struct retry *retry, const struct setback *setback)
{
	const struct origin_state *host = retry->host;
	enum patience patience = retry->client->patience;

	if (!has_tries_left(retry, 1))
		return false;
	if (setback->trouble == TROUBLE_LOCAL)
		return true;
	/* Each page still gets its one try, and the first that succeeds restores the others'. */
	if (host->is_down || (host->given_up >= MANY_PAGES && !retry->client->is_crawling))
		return false;
	if (setback->trouble == TROUBLE_NO_SUCH_HOST)
		return host->is_known;
	return setback->trouble != TROUBLE_UNREACHABLE || host->is_known ||
	       patience > PATIENCE_ONE_PAGE;
}

/* Someone is waiting for a short operation, so all its tries begin within one request_timeout. */
static bool has_time(const struct retry *retry, int64_t pause_ms)
{
	return is_patient(retry) || monotonic_ms() + pause_ms - retry->began_at_ms <
					    config_number(retry->client->config, "request_timeout");
}

/*
 * A page's first refusal is taken at its word, and holds the whole host. If the same page alone is
 * refused again, the fault is its own. A host that is known to limit us, and names no pause, is
 * better served by a wider gap.
 */
static bool holds_host(const struct retry *retry, const struct setback *setback)
{
	if (!is_turned_away(setback))
		return false;
	if (is_limiting(retry->host) || setback->retry_after_ms > PACE_WAIT_MAX_MS)
		return setback->retry_after_ms > 0;
	return retry->request->failures == 1 &&
	       (setback->retry_after_ms > 0 ||
		(setback->status == 429 && setback->retry_after_ms < 0));
}

static bool probe(const struct retry *retry, const char *text)
{
	struct allowance allowance = allowance_start(retry->client->config, 0);
	AUTO(fetch_reply) struct fetch_reply reply = { 0 };
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };
	struct hop_request request = { &web_fetcher,
				       PURPOSE_PROBE,
				       &url,
				       "GET",
				       .crawl_delay_ms = retry->request->crawl_delay_ms,
				       .allowance = &allowance };

	if (!url_parse(&url, text, &ignored))
		return true;
	url.credentials = xstrdup_optional(retry->request->url->credentials);
	if (!retry->attempt(retry->arg, &request, &reply, &ignored))
		return !ignored.trouble; /* then the page's own try will tell what is wrong */
	if (may_pass(&reply))
		return false;
	note_answer(retry, &request, &reply);
	return true;
}

/* Asks for a page that is known to be good, or else for this one, until the host answers. */
static bool watch_host(const struct retry *retry, struct error *err)
{
	struct origin_state *host = retry->host;
	int64_t began_at_ms = monotonic_ms();
	int64_t deadline_ms = began_at_ms + config_number(retry->client->config, "outage_timeout");

	for (int failures = 1; host->answered_at_ms < began_at_ms; failures++) {
		if (probe(retry, host->good_url ?: retry->request->url->text))
			break;
		host->is_down = monotonic_ms() >= deadline_ms;
		if (host->is_down)
			break;
		if (!task_sleep_until(MIN(monotonic_ms() + retries_pause_ms(failures), deadline_ms),
				      err))
			return false;
	}
	return task_check(err);
}

static bool suggests_outage(const struct retry *retry, const struct setback *setback)
{
	const struct origin_state *host = retry->host;

	if (!is_patient(retry) || setback->trouble == TROUBLE_LOCAL ||
	    retry->request->purpose == PURPOSE_ROBOTS ||
	    host->answered_at_ms >= monotonic_ms() - JUST_NOW_MS)
		return false;
	if (!host->good_url)
		return retry->client->is_crawling && host->given_up >= MANY_PAGES;
	return !is_turned_away(setback) || is_limiting(host) ||
	       host->failing + host->given_up >= MANY_PAGES;
}

/* One request watches the host, and the others wait for its verdict. */
static bool await_host(const struct retry *retry, struct error *err)
{
	struct origin_state *host = retry->host;
	bool is_wanted = true;

	if (!host->is_probed && !host->is_down) {
		host->is_probed = true;
		is_wanted = watch_host(retry, err);
		host->is_probed = false;
		task_announce(host);
	}
	while (is_wanted && host->is_probed)
		is_wanted = task_wait((struct wait){ .topic = host }, err);
	return is_wanted;
}

/* A page's last try is kept until its host is seen to answer, so that an outage costs no page. */
static bool pause_before_retry(const struct retry *retry, const struct setback *setback,
			       int64_t pause_ms, struct error *err)
{
	/* Seated pages wait for robots.txt, so its request would never get a seat back. */
	if (retry->request->purpose != PURPOSE_ROBOTS)
		crew_stand_up();
	return task_sleep_until(monotonic_ms() + pause_ms, err) &&
	       (has_tries_left(retry, 2) || !suggests_outage(retry, setback) ||
		await_host(retry, err)) &&
	       crew_sit_down(err);
}

static bool fail_as_down(const struct retry *retry, const struct setback *setback,
			 struct error *err)
{
	AUTO_FREE char *limit =
		duration_text(config_number(retry->client->config, "outage_timeout"));
	AUTO_FREE char *cause = setback->trouble ? xstrdup(err->message)
						 : xasprintf("HTTP %d for %s", (int)setback->status,
							     retry->request->url->text);

	return fail_widely(err, EXTENT_SITE, ERROR_UPSTREAM,
			   "%s kept failing for %s (config outage_timeout): %s",
			   retry->request->url->host, limit, cause);
}

enum next_step { TRY_AGAIN, KEEP_OUTCOME, FAIL };

/* `err` holds the try's own failure, if it had no reply. */
static enum next_step recover(struct retry *retry, const struct setback *setback, struct error *err)
{
	struct hop_request *request = retry->request;
	int64_t pause_ms = MAX(retries_pause_ms(request->failures), setback->retry_after_ms);
	bool is_held = holds_host(retry, setback),
	     limits_us = is_turned_away(setback) && is_limiting(retry->host);

	if (!has_time(retry, pause_ms) || request->is_optional)
		return KEEP_OUTCOME;
	if (is_held && !pace_slow_down(request->url->host, setback->retry_after_ms, err))
		return FAIL;
	retry->times_limited += limits_us;
	if (limits_us)
		pace_widen(request->url->host, retry->sent_at_ms);
	if (!is_worth_retrying(retry, setback) || pause_ms > PACE_WAIT_MAX_MS)
		return KEEP_OUTCOME;
	retry->was_turned_away |= is_turned_away(setback);
	/* While the host is held, its pace is the pause, and lets this request go first. */
	if (is_held && (setback->retry_after_ms > 0 || has_tries_left(retry, 2)))
		return TRY_AGAIN;
	retry->host->failing++;

	bool has_paused = pause_before_retry(retry, setback, pause_ms, err);

	retry->host->failing--;
	return !has_paused ? FAIL : retry->host->is_down ? KEEP_OUTCOME : TRY_AGAIN;
}

bool retry_fetch(struct client *client, struct hop_request *request, retry_attempt *attempt,
		 void *arg, struct fetch_reply *reply, struct error *err)
{
	AUTO(retry)
	struct retry retry = { client,
			       request,
			       attempt,
			       arg,
			       origin_state_get(&client->origins, request->url->origin),
			       monotonic_ms() };

	request->sent_at_ms = &retry.sent_at_ms;
	for (;;) {
		fetch_reply_release(reply);
		error_release(err);

		bool answered = attempt(arg, request, reply, err);
		struct setback setback = { err->trouble, answered ? reply->status : 0, -1 };

		request->tries++;
		retry.host->is_known |= answered;
		if (answered && !may_pass(reply)) {
			note_answer(&retry, request, reply);
			if (retry.was_turned_away)
				retry.host->limits_until_ms = monotonic_ms() + MINUTE_MS;
			return true;
		}
		if (!answered && !err->trouble)
			return false;
		request->failures++;
		setback.retry_after_ms = answered ? retry_after_ms(reply) : -1;

		enum next_step step = recover(&retry, &setback, err);

		if (step == TRY_AGAIN) {
			*request->allowance =
				allowance_start(client->config, request->allowance->whole_ms);
			continue;
		}
		retry.host->given_up += setback.trouble != TROUBLE_LOCAL;
		if (step == KEEP_OUTCOME && retry.host->is_down)
			return fail_as_down(&retry, &setback, err);
		return step == KEEP_OUTCOME && answered;
	}
}
