#include "ketch/ops/net/robots.h"

#include "base/alloc.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "ketch/loop/task.h"
#include "ketch/ops/cache/cache.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/net/gate.h"
#include "ketch/ops/net/replies.h"
#include "ketch/ops/net/web.h"
#include "ketch/policy/pace.h"
#include "ketch/supervisor/parser.h"

#define LIFETIME_MS DAY_MS
#define FAILURE_LIFETIME_MS MINUTE_MS

/* The names that ketch answers to. Only the first counts as "*" when no group names it. */
static const struct agent {
	const char *name;
	enum robots_mode from;
} agents[] = {
	{ "ketch", ROBOTS_OFF },
	{ "Claude-User", ROBOTS_ALWAYS },
	{ "ChatGPT-User", ROBOTS_ALWAYS },
	{ "ClaudeBot", ROBOTS_STRICT },
	{ "anthropic-ai", ROBOTS_STRICT },
	{ "GPTBot", ROBOTS_STRICT },
	{ "Google-Extended", ROBOTS_STRICT },
	{ "Applebot-Extended", ROBOTS_STRICT },
	{ "meta-externalagent", ROBOTS_STRICT },
	{ "CCBot", ROBOTS_STRICT },
	{ "Bytespider", ROBOTS_STRICT },
};

static bool refuse(struct error *err)
{
	err->refusal = REFUSAL_ROBOTS;
	return false;
}

/* No rule is better than half of one. */
static struct span first_lines(struct span body)
{
	const char *end =
		body.len > ROBOTS_MAX_BYTES ? memrchr(body.data, '\n', ROBOTS_MAX_BYTES) : NULL;

	return span_first(body, end ? (size_t)(end - body.data) : ROBOTS_MAX_BYTES);
}

static bool download(struct client *client, const struct url *url, struct buf *body,
		     struct error *err)
{
	struct web_request request = { PURPOSE_ROBOTS, url, "text/plain, */*;q=0.1" };
	AUTO(web_response) struct web_response response = { 0 };

	convert_warm(NULL, NULL);
	if (!web_get(client, &request, &response, err))
		return response.hops.count > REDIRECTS_MAX &&
		       client->politeness.robots < ROBOTS_ALWAYS;

	int status = (int)response.reply.status;

	if (reply_is_trouble(&response.reply)) {
		error_set(
			err, ERROR_PRECONDITION,
			"%s answered HTTP %d, which forbids the whole site for now; try again later, or change config robots",
			url->text, status);
		return refuse(err);
	}
	if (status < 300)
		buf_add_span(body, first_lines(buf_span(&response.reply.body)));
	return true;
}

static void remember(const struct config *config, const struct digest *key, const char *label,
		     struct span file)
{
	AUTO(buf) struct buf note = { 0 };

	buf_add_string(&note, label);
	buf_add_span(&note, file);
	cache_put_note(config, key, buf_span(&note));
}

static bool load(struct client *client, const struct url *page, struct robots_file *kept,
		 struct error *err)
{
	const char *parts[] = { "robots.txt", page->origin, page->credentials,
				client->jar.digest.hex,
				client->politeness.robots >= ROBOTS_ALWAYS ? "fails closed"
									   : NULL };
	struct digest key = client_key_of(client, page, parts, LENGTH(parts));
	int64_t lifetime_ms = MIN(LIFETIME_MS, config_number(client->config, "cache_ttl"));
	AUTO(robots_request) struct robots_request file = { 0 };
	/* By this comment, clearing the cache of one site finds the note. */
	AUTO_FREE char *label = xasprintf("# %s\n", page->origin);
	AUTO(note) struct note note = { 0 };
	AUTO(url) struct url url = { 0 };

	if (!url_resolve(&url, page, "/robots.txt", err))
		return false;
	url.credentials = xstrdup_optional(page->credentials);
	file.url = xstrdup(url.text);
	if (client->cache_use == CACHE_USE && cache_get_note(&key, &note) &&
	    cache_is_fresh(note.stored_at_ms, lifetime_ms))
		buf_add_span(
			&file.body,
			span_after(buf_span(&note.text),
				   span_starts(buf_span(&note.text), label) ? strlen(label) : 0));
	else if (!download(client, &url, &file.body, err))
		return false;
	else if (client->cache_use != CACHE_BYPASS)
		remember(client->config, &key, label, buf_span(&file.body));
	robots_files_note_size(&client->robots, kept, file.body.len);
	FOR_EACH(agent, agents)
		if (agent->from <= client->politeness.robots)
			strlist_add(&file.agents, agent->name);
	return !file.body.len ||
	       parser_call(&extract_parser,
			   &(struct request){ &robots_request_type, &file, &robots_reply_type },
			   &kept->rules, err) ||
	       fail_within(err, "%s", url.text);
}

/* The rules last until the caller next waits. One task loads a file, and the others wait for it. */
static const struct robots_reply *rules_for(struct client *client, const struct url *url,
					    struct error *err)
{
	struct robots_file *file;

	while ((file = robots_files_get(&client->robots, url->origin))->is_loading)
		if (!task_wait((struct wait){ .topic = file }, err))
			return NULL;
	if (monotonic_ms() >= file->expires_at_ms) {
		robots_reply_release(&file->rules);
		file->is_loading = true;
		if (load(client, url, file, &file->error))
			error_release(&file->error);
		else
			error_spread(&file->error, url->origin);
		file->is_loading = false;
		if (file->error.kind != ERROR_CANCELLED)
			file->expires_at_ms =
				monotonic_ms() +
				(file->error.kind ? FAILURE_LIFETIME_MS : LIFETIME_MS);
		task_announce(file);
	}
	return !file->error.kind || fail_as(err, &file->error) ? &file->rules : NULL;
}

static bool fail_as_no_input(const struct url *url, struct error *err)
{
	error_set(
		err, ERROR_PRECONDITION,
		"the site disallows %s as input to a model (Content-Signal: ai-input=no); config robots decides whether it is obeyed",
		url->text);
	return refuse(err);
}

static bool check_group(const struct robots_group *group, const char *agent, enum robots_mode mode,
			const struct url *url, struct error *err)
{
	AUTO(buf) struct buf path = { 0 };

	robots_add_normal(&path, span_of(url->text + strlen(url->origin)), false);

	if (!robots_can_judge(group, buf_span(&path))) {
		error_set(
			err, ERROR_PRECONDITION,
			"robots.txt has too many wildcards to apply to a URL as long as %s, which therefore counts as disallowed",
			url->text);
		return refuse(err);
	}

	struct span rule = robots_find_disallow(group, buf_span(&path));

	if (rule.len) {
		error_set(
			err, ERROR_PRECONDITION,
			"robots.txt disallows %s for %s (Disallow: %.*s); config robots decides whether it is obeyed",
			url->text, agent, SPAN_ARGS(rule));
		return refuse(err);
	}
	return mode < ROBOTS_ALWAYS || !robots_find_no_input(group, buf_span(&path)).len ||
	       fail_as_no_input(url, err);
}

static bool check_rules(struct client *client, const struct url *url, int64_t *crawl_delay_ms,
			struct error *err)
{
	enum robots_mode mode = client->politeness.robots;
	const struct robots_reply *rules = rules_for(client, url, err);

	for (size_t i = 0; rules && i < MIN(rules->groups.count, LENGTH(agents)); i++) {
		const struct robots_group *group =
			(const struct robots_group *)rules->groups.items + i;

		if (!check_group(group, agents[i].name, mode, url, err))
			return false;
		*crawl_delay_ms = MAX(*crawl_delay_ms, group->crawl_delay_ms);
	}
	if (*crawl_delay_ms <= PACE_WAIT_MAX_MS)
		return rules != NULL;

	AUTO_FREE char *delay = duration_text(*crawl_delay_ms);

	error_set(
		err, ERROR_PRECONDITION,
		"robots.txt asks for %s between requests to %s (Crawl-delay), which passes the limit of 5m; config robots decides whether it is obeyed",
		delay, url->host);
	return refuse(err);
}

static enum purpose purpose_of(const struct url *url)
{
	return strcmp(url->path, "/llms.txt") == 0 ? PURPOSE_LLMS_TXT : PURPOSE_PAGE;
}

bool robots_obey(struct client *client, const struct url *url, int64_t *crawl_delay_ms,
		 struct error *err)
{
	if (check_rules(client, url, crawl_delay_ms, err))
		return true;
	if (err->kind != ERROR_CANCELLED)
		audit_refusal(purpose_of(url), url, "robots");
	return false;
}

bool robots_check(struct client *client, const struct url *url, int64_t *crawl_delay_ms,
		  struct error *err)
{
	struct hop_request request = { .purpose = purpose_of(url), .url = url };

	*crawl_delay_ms = 0;
	if (client->politeness.robots < (client->is_crawling ? ROBOTS_CRAWL : ROBOTS_ALWAYS) ||
	    strcmp(url->path, "/robots.txt") == 0)
		return true;
	/* A page that the operator's own rules refuse is no reason to ask its site anything. */
	return gate_check(client, &request, err) && robots_obey(client, url, crawl_delay_ms, err);
}

bool robots_check_reply(const struct client *client, const struct url *url,
			const struct fetch_reply *reply, struct error *err)
{
	struct span signals = span_of(fetch_reply_header(reply, "content-signal"));

	while (client->politeness.robots >= ROBOTS_ALWAYS && reply_is_success(reply) &&
	       signals.len) {
		struct span value = span_cut(&signals, ','), name = span_cut(&value, '=');

		if (span_equals_nocase(span_trim(name), "ai-input") &&
		    span_equals_nocase(span_trim(value), "no")) {
			audit_refusal(purpose_of(url), url, "robots");
			return fail_as_no_input(url, err);
		}
	}
	return true;
}

bool robots_add_sitemaps(struct client *client, const struct url *url, struct buf *sitemaps,
			 struct error *err)
{
	const struct robots_reply *rules = rules_for(client, url, err);

	if (rules)
		buf_add_span(sitemaps, buf_span(&rules->sitemaps));
	return rules != NULL;
}
