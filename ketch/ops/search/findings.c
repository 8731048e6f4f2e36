#include "ketch/ops/search/findings.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/ops/search/search_memory.h"

void findings_release(struct findings *findings)
{
	strlist_release(&findings->backends);
	json_object_put(findings->results);
	json_object_put(findings->errors);
	json_object_put(findings->warnings);
	*findings = (struct findings){ 0 };
}

void findings_warn(struct findings *findings, const char *backend, const char *code,
		   const char *format, ...)
{
	json_object *warning = json_new_object();
	va_list args;

	va_start(args, format);
	AUTO_FREE char *message = xvasprintf(format, args);
	va_end(args);
	json_put_string(warning, "backend", backend);
	json_put_string(warning, "code", code);
	json_put_string(warning, "message", message);
	findings->warnings = findings->warnings ?: json_new_array();
	json_append(findings->warnings, warning);
}

static bool has_code(const struct findings *findings, size_t index, const char *code)
{
	return strcmp(json_text(json_object_array_get_idx(findings->warnings, index), "code"),
		      code) == 0;
}

const char *findings_last_warning(const struct findings *findings, const char *code)
{
	for (size_t i = json_length(findings->warnings); i > 0; i--)
		if (has_code(findings, i - 1, code))
			return json_text(json_object_array_get_idx(findings->warnings, i - 1),
					 "message");
	return NULL;
}

void findings_withdraw_warnings(struct findings *findings, const char *code)
{
	for (size_t i = json_length(findings->warnings); i > 0; i--)
		if (has_code(findings, i - 1, code))
			json_object_array_del_idx(findings->warnings, i - 1, 1);
}

void findings_add_backend(struct findings *findings, const char *backend,
			  const struct answer *answer)
{
	strlist_add(&findings->backends, backend);
	findings->off_site += answer->off_site;
	for (size_t i = 0; i < json_length(answer->warnings); i++) {
		json_object *warning = json_object_array_get_idx(answer->warnings, i);

		findings_warn(findings, backend, json_text(warning, "code"), "%s",
			      json_text(warning, "message"));
	}
}

void findings_add_error(struct findings *findings, const char *backend, const struct error *err)
{
	findings->errors = findings->errors ?: json_new_object();
	json_put_string(findings->errors, backend, err->message);
}

bool result_is_allowed(json_object *result, const struct domains *domains)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	return !url_parse(&url, json_text(result, "url"), &ignored) ||
	       domains_check(domains, &url, &ignored);
}

void findings_keep_allowed(struct findings *findings, const struct domains *domains, int64_t limit)
{
	AUTO(json) json_object *all = TAKE(findings->results);

	findings->results = json_new_array();
	for (size_t i = 0; i < json_length(all) && (int64_t)json_length(findings->results) < limit;
	     i++) {
		json_object *result = json_object_array_get_idx(all, i);

		if (result_is_allowed(result, domains))
			json_append(findings->results, json_object_get(result));
		else
			findings->filtered++;
	}
	if (findings->filtered)
		findings_warn(
			findings, findings->backends.items[0], "outside_domains",
			"left out %d result(s) that config allow_domains or deny_domains refuses",
			(int)findings->filtered);
}

static enum error_kind kind_of(const char *code)
{
	static const struct {
		const char *code;
		enum error_kind kind;
	} kinds[] = {
		{ "literal_qualifier", ERROR_VALIDATION },
		{ "filter_not_applied", ERROR_VALIDATION },
		{ "snippet_cut", ERROR_VALIDATION },
		{ "budget_spent", ERROR_VALIDATION },
		{ "outside_domains", ERROR_PRECONDITION },
		{ "results_withheld", ERROR_PRECONDITION },
		{ "index_incomplete", ERROR_PRECONDITION },
		{ "backend_skipped", ERROR_PRECONDITION },
		{ "repo_may_be_unindexed", ERROR_NOT_FOUND },
		{ "nothing_cached", ERROR_NOT_FOUND },
	};

	FOR_EACH(row, kinds)
		if (strcmp(code, row->code) == 0)
			return row->kind;
	return ERROR_UPSTREAM;
}

void findings_put_warnings(const struct findings *findings, json_object *object)
{
	AUTO(strlist) struct strlist lines = { 0 };

	for (size_t i = 0; i < json_length(findings->warnings); i++) {
		json_object *warning = json_object_array_get_idx(findings->warnings, i);

		strlist_addf(&lines, "[%s] %s",
			     error_kind_name(kind_of(json_text(warning, "code"))),
			     json_text(warning, "message"));
	}
	if (lines.count)
		json_put(object, "warnings", json_new_strings(&lines));
}

json_object *findings_json(const struct findings *findings, const char *query)
{
	json_object *object = json_new_object();

	json_put_string(object, "query", query);
	if (findings->is_fused)
		json_put(object, "backends", json_new_strings(&findings->backends));
	else
		json_put_string(object, "backend", findings->backends.items[0]);
	json_put_int(object, "result_count", (int64_t)json_length(findings->results));
	json_put(object, "results", json_object_get(findings->results));
	if (findings->cached)
		json_put_bool(object, "cached", true);
	if (findings->filtered)
		json_put_int(object, "filtered", findings->filtered);
	if (findings->off_site)
		json_put_int(object, "off_site", findings->off_site);
	if (findings->errors)
		json_put(object, "errors", json_object_get(findings->errors));
	findings_put_warnings(findings, object);
	return object;
}

bool query_check(const struct query *query, struct error *err)
{
	struct span text = span_of(query->text);

	if (!utf8_is_valid(text))
		return fail(err, ERROR_VALIDATION,
			    "the query is not UTF-8; check the locale of the terminal or script");
	if (text.len > QUERY_MAX_BYTES)
		return fail(err, ERROR_VALIDATION,
			    "the query is longer than the limit of 8 KiB; shorten it");
	return utf8_count_words(text) > 0 ||
	       fail(err, ERROR_VALIDATION, "the query is empty; say what to look for");
}

bool findings_ask(struct client *client, const struct provider *provider, const struct query *query,
		  struct findings *findings, struct error *err)
{
	struct api_call call = { provider, .named = true };
	AUTO(answer) struct answer answer = { 0 };

	if (!query_check(query, err) || !api_check(client, &call, err) ||
	    !search_await_turn(client->config, &call, err))
		return false;

	bool answered = api_ask(client, &call, query, &answer, err);

	search_end_turn(client->config, &call);
	if (!answered)
		return fail_within(err, "%s", provider->id);
	findings_add_backend(findings, provider->id, &answer);
	findings->results = TAKE(answer.results);
	findings_keep_allowed(findings, &client->domains, INT64_MAX);
	return true;
}
