#include "ketch/ops/person/visit.h"

#include "base/clock.h"
#include "base/quantity.h"
#include "ketch/ops/browser/relay_headers.h"
#include "ketch/ops/net/gate.h"
#include "ketch/ops/net/web.h"
#include "ketch/ops/person/obstacle.h"
#include "ketch/ops/person/question.h"
#include "ketch/ops/person/window.h"
#include "ketch/secrets/secrets.h"

#define LOOK_EVERY_MS SECOND_MS
#define WHILE_LOADING_MS 100

void visit_release(struct visit *visit)
{
	visible_tab_close(TAKE(visit->tab));
	tab_view_release(&visit->view);
	url_release(&visit->view_url);
}

/* That a caller has named a private host is enough for a fetch, but not for a browser. */
static bool judge_url(const struct visit *visit, const struct url *url, const char *address,
		      const char **rule, struct error *err)
{
	struct hop_request request = visit->request;
	struct reach reach = gate_reach(visit->client, &request);

	request.url = url;
	if (!gate_judge(visit->client, &request, rule, err))
		return false;
	if (!request.to_instance)
		reach.mode = PRIVATE_DENY;
	if (reach_check(&reach, url, address, err))
		return true;
	*rule = "private_allow";
	return fail_as_unreachable(
		err,
		"a visible browser opens a private address only if config private_allow lists it");
}

bool visit_check(const struct visit *visit, struct error *err)
{
	const char *rule;

	return judge_url(visit, visit->request.url, visit->address, &rule, err);
}

static bool admit(const struct visit *visit, struct audit_entry *entry, struct error *err)
{
	if (judge_url(visit, entry->url, visit->address, &entry->rule, err)) {
		if (gate_spend(visit->client->config, entry->url, err))
			return true;
		entry->rule = "request_budget";
	}
	audit_refusal(entry->purpose, entry->url, entry->rule);
	return false;
}

static bool check_wanted(const struct visit *visit, struct error *err)
{
	return !visit->check_wanted || visit->check_wanted(visit, err);
}

bool visit_open(struct visit *visit, struct error *err)
{
	const struct url *url = visit->request.url;
	struct audit_entry entry = { visit->choice.is_extension ? PURPOSE_EXTENSION
								: PURPOSE_WINDOW,
				     url, .query = visit->request.query, .attempt = 1 };
	struct pace_rules rules = visit->client->politeness.pace;

	visit->tab = visible_tab_take_back(visit->client, url, visit->choice);
	if (!visit->tab) {
		rules.gap_ms = MAX(rules.gap_ms, visit->request.crawl_delay_ms);
		if (!admit(visit, &entry, err))
			return false;

		AUTO(pace) struct pace *turn = pace_enter(url->host, &rules, err);

		if (!turn || !visible_tabs_await_room(err) || !check_wanted(visit, err) ||
		    !audit_start(&entry, err))
			return false;
		visit->tab = visible_tab_open(visit->client, url, visit->choice, err);
		entry.failure = visit->tab ? NULL : error_kind_name(err->kind);
		audit_end(&entry);
		if (!visit->tab)
			return false;
	}
	visit->was_opened = true;
	visit->was_throwaway = visible_tab_is_throwaway(visit->tab) && !visit->choice.is_incognito;
	return true;
}

bool visit_show(struct visit *visit, struct error *err)
{
	return visible_tabs_await_front(err) && check_wanted(visit, err) &&
	       visible_tab_show(visit->tab, err);
}

/* The worker has checked the site too, but a worker's word is not taken. */
static bool may_be_read(const struct visit *visit, const struct tab_view *view, struct url *url)
{
	const struct url *opened = visit->request.url;
	AUTO(error) struct error ignored = { 0 };
	const char *rule;

	/* Behind a proxy, the address that a browser reports is the proxy's. */
	return view->url && url_parse(url, view->url, &ignored) &&
	       hosts_are_same_site(url->host, opened->host) &&
	       web_check_downgrade(visit->client, opened, url, &ignored) &&
	       judge_url(visit, url,
			 window_takes_proxy_to(visit->client, url) ? NULL : view->address, &rule,
			 &ignored);
}

static bool check_state(const struct visit *visit, enum tab_state state, struct error *err)
{
	const char *host = visit->request.url->host;

	switch (state) {
	case TAB_BLOCKED:
		return fail(err, ERROR_PRECONDITION,
			    "the page of %s led the browser to a domain of config deny_domains",
			    host);
	case TAB_FAILED:
		return fail(err, ERROR_UPSTREAM, "the browser could not load the page of %s", host);
	case TAB_TOO_LARGE:
		return fail(err, ERROR_UPSTREAM,
			    "the page of %s is larger than config max_bytes allows", host);
	case TAB_NOT_A_PAGE:
		return fail(
			err, ERROR_UPSTREAM,
			"%s gave the browser a file, and only a page can be read back; save the file, and run: ketch extract FILE",
			host);
	default:
		return true;
	}
}

static bool look(struct visit *visit, enum tab_state *state, enum sight *sight, struct error *err)
{
	AUTO(tab_view) struct tab_view view = { 0 };
	AUTO(url) struct url url = { 0 };

	if (!visible_tab_read(visit->tab, config_number(visit->client->config, "max_bytes"), &view,
			      err))
		return false;
	*state = (enum tab_state)view.state;
	*sight = *state == TAB_LOADING ? SIGHT_NOTHING_YET : SIGHT_ELSEWHERE;
	if (*state != TAB_LOADED || !may_be_read(visit, &view, &url))
		return check_state(visit, *state, err);
	secrets_redact(&view.html);
	tab_view_release(&visit->view);
	url_release(&visit->view_url);
	visit->view = TAKE(view);
	visit->view_url = TAKE(url);
	return visit->judge(visit, sight, err);
}

static bool pause_until(int64_t deadline_ms, struct error *err)
{
	while (monotonic_ms() < deadline_ms)
		if (!asker_wait((struct wait){ .deadline_ms = deadline_ms }, err))
			return false;
	return true;
}

/* Where the tab has gone is not told, since that may be the person's own affair. */
static bool fail_as_elsewhere(const struct visit *visit, struct error *err)
{
	return fail(
		err, ERROR_PRECONDITION,
		"the tab left the page of %s for one that ketch may not read back, and did not return",
		visit->request.url->host);
}

bool visit_watch(struct visit *visit, int64_t timeout_ms, bool stops_at_check, enum visit_end *end,
		 struct error *err)
{
	int64_t deadline_ms = monotonic_ms() + timeout_ms, seen_since_ms = 0;

	for (;;) {
		enum tab_state state;
		enum sight sight;

		if (!look(visit, &state, &sight, err))
			return false;

		int64_t now_ms = monotonic_ms();
		bool is_page = sight >= SIGHT_UNFINISHED, was_seen = is_page && seen_since_ms;

		seen_since_ms = is_page ? seen_since_ms ?: now_ms : 0;
		if (state == TAB_CLOSED)
			*end = VISIT_CLOSED;
		else if (sight == SIGHT_CHECK && stops_at_check)
			*end = VISIT_AT_CHECK;
		/* Where a person has been at work, even a page that looks right may be passing. */
		else if (sight == SIGHT_UNFINISHED
				 ? now_ms - seen_since_ms >= visit->patience_ms
				 : was_seen || (sight == SIGHT_CERTAIN && stops_at_check))
			*end = VISIT_READ;
		else if (!is_page && now_ms >= deadline_ms)
			*end = VISIT_TIMED_OUT;
		else if (pause_until(
				 now_ms + (state == TAB_LOADING ? WHILE_LOADING_MS : LOOK_EVERY_MS),
				 err))
			continue;
		else
			return false;
		return *end != VISIT_TIMED_OUT || sight != SIGHT_ELSEWHERE ||
		       fail_as_elsewhere(visit, err);
	}
}

bool visit_load(struct visit *visit, enum visit_end *end, struct error *err)
{
	int64_t timeout_ms = config_number(visit->client->config, "browser_timeout");
	AUTO_FREE char *limit = duration_text(timeout_ms);

	return visit_watch(visit, timeout_ms, true, end, err) &&
	       (*end != VISIT_TIMED_OUT ||
		fail(err, ERROR_UPSTREAM,
		     "the page of %s did not load within %s; config browser_timeout sets the limit",
		     visit->request.url->host, limit));
}

void visit_take_reply(struct visit *visit, struct fetch_reply *reply)
{
	fetch_reply_release(reply);
	reply->status = visit->view.status ?: 200;
	reply->body = TAKE(visit->view.html);
	strlist_add(&reply->headers, "content-type: " VIEW_TYPE);
}
