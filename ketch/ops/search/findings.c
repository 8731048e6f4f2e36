#include "ketch/ops/search/findings.h"

#include "base/alloc.h"
#include "base/utf8.h"

void findings_release(struct findings *findings)
{
	strlist_release(&findings->backends);
	json_object_put(findings->results);
	json_object_put(findings->errors);
	json_object_put(findings->warnings);
	*findings = (struct findings){ 0 };
}

void findings_warn(struct findings *findings, const char *backend, const char *code,
		   const char *message)
{
	json_object *warning = json_new_object();

	json_put_string(warning, "backend", backend);
	json_put_string(warning, "code", code);
	json_put_string(warning, "message", message);
	findings->warnings = findings->warnings ?: json_new_array();
	json_append(findings->warnings, warning);
}

void findings_add_backend(struct findings *findings, const char *backend,
			  const struct answer *answer)
{
	strlist_add(&findings->backends, backend);
	for (size_t i = 0; i < json_length(answer->warnings); i++) {
		json_object *warning = json_object_array_get_idx(answer->warnings, i);

		findings_warn(findings, backend, json_text(warning, "code"),
			      json_text(warning, "message"));
	}
}

void findings_add_error(struct findings *findings, const char *backend, const struct error *err)
{
	findings->errors = findings->errors ?: json_new_object();
	json_put_string(findings->errors, backend, err->message);
}

void findings_keep_allowed(struct findings *findings, const struct domains *domains, int64_t limit)
{
	AUTO(json) json_object *all = TAKE(findings->results);

	findings->results = json_new_array();
	for (size_t i = 0; i < json_length(all) && (int64_t)json_length(findings->results) < limit;
	     i++) {
		json_object *result = json_object_array_get_idx(all, i);
		AUTO(error) struct error ignored = { 0 };
		AUTO(url) struct url url = { 0 };

		if (url_parse(&url, json_text(result, "url"), &ignored) &&
		    !domains_check(domains, &url, &ignored))
			findings->filtered++;
		else
			json_append(findings->results, json_object_get(result));
	}

	AUTO_FREE char *message =
		xasprintf("left out %d result(s) that config allow_domains or deny_domains refuses",
			  (int)findings->filtered);

	if (findings->filtered)
		findings_warn(findings, findings->backends.items[0], "outside_domains", message);
}

static enum error_kind kind_of(const char *code)
{
	if (strcmp(code, "literal_qualifier") == 0 || strcmp(code, "filter_not_applied") == 0 ||
	    strcmp(code, "snippet_cut") == 0)
		return ERROR_VALIDATION;
	if (strcmp(code, "outside_domains") == 0 || strcmp(code, "results_withheld") == 0 ||
	    strcmp(code, "index_incomplete") == 0)
		return ERROR_PRECONDITION;
	return strcmp(code, "repo_may_be_unindexed") == 0 || strcmp(code, "nothing_cached") == 0
		       ? ERROR_NOT_FOUND
		       : ERROR_UPSTREAM;
}

json_object *findings_json(const struct findings *findings, const char *query)
{
	json_object *object = json_new_object();
	AUTO(strlist) struct strlist warnings = { 0 };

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
	if (findings->errors)
		json_put(object, "errors", json_object_get(findings->errors));
	for (size_t i = 0; i < json_length(findings->warnings); i++) {
		json_object *warning = json_object_array_get_idx(findings->warnings, i);

		strlist_addf(&warnings, "[%s] %s",
			     error_kind_name(kind_of(json_text(warning, "code"))),
			     json_text(warning, "message"));
	}
	if (warnings.count)
		json_put(object, "warnings", json_new_strings(&warnings));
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

	if (!query_check(query, err) || !api_check(client, &call, err))
		return false;
	if (!api_ask(client, &call, query, &answer, err))
		return fail_within(err, "%s", provider->id);
	findings_add_backend(findings, provider->id, &answer);
	findings->results = TAKE(answer.results);
	findings_keep_allowed(findings, &client->domains, INT64_MAX);
	return true;
}
