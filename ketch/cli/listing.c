#include "ketch/cli/listing.h"

#include "base/utf8.h"
#include "ketch/cli/frontmatter.h"
#include "ketch/cli/output.h"
#include "ketch/cli/pages.h"
#include "ketch/log/console.h"
#include "ketch/ops/output/options.h"
#include "ketch/providers/cells.h"

char *listing_join(json_object *array, const char *separator)
{
	struct buf joined = { 0 };

	for (size_t i = 0; i < json_length(array); i++)
		buf_addf(&joined, "%s%s", i ? separator : "", json_string_at(array, i) ?: "");
	return buf_detach(&joined);
}

void listing_add_line(struct buf *out, const char *label, const char *text)
{
	if (*text)
		buf_addf(out, "  %s%s\n", label, text);
}

void listing_warn(const struct invocation *invocation, const struct findings *findings)
{
	if (findings->errors) {
		json_object_object_foreach(findings->errors, backend, message)
			console_warn("%s: %s", backend, json_object_get_string(message));
	}
	for (size_t i = 0; i < json_length(findings->warnings); i++) {
		json_object *warning = json_object_array_get_idx(findings->warnings, i);

		/* Wrappers of the Go ketch parse these for code, and expect text elsewhere. */
		if (invocation->json && strcmp(invocation->command->name, "code") == 0)
			console_say("{\"warning\":%.*s}", SPAN_ARGS(json_compact(warning)));
		else
			console_warn("%s", json_text(warning, "message"));
	}
}

static void add_failures(struct buf *out, json_object *errors)
{
	AUTO(buf) struct buf list = { 0 };

	json_object_object_foreach(errors, backend, message)
		buf_addf(&list, "%s%s (%s)", list.len ? ", " : "", backend,
			 json_object_get_string(message));
	frontmatter_add(out, "failed", buf_string(&list));
}

/* Only their codes, since a message may quote a provider and the frontmatter is not fenced. */
static void add_warning_codes(struct buf *out, json_object *warnings)
{
	AUTO(strlist) struct strlist codes = { 0 };

	for (size_t i = 0; i < json_length(warnings); i++) {
		const char *code = json_text(json_object_array_get_idx(warnings, i), "code");

		/* A list that only lacks its stars is whole. */
		if (!strlist_contains(&codes, code) && strcmp(code, "stars_left_out") != 0)
			strlist_add(&codes, code);
	}

	AUTO_FREE char *list = strlist_join(&codes, ", ");

	frontmatter_add_optional(out, "warnings", list);
}

static void add_frontmatter(struct buf *out, const struct listing *listing,
			    const struct findings *findings, size_t count)
{
	AUTO_FREE char *backends = strlist_join(&findings->backends, ", ");

	buf_add_string(out, FRONTMATTER_RULE);
	frontmatter_add(out, "query", listing->query);
	FOR_EACH(fact, listing->before_backend)
		frontmatter_add_optional(out, fact->key, fact->value);
	frontmatter_add(out, findings->is_fused ? "backends" : "backend", backends);
	frontmatter_add_optional(out, listing->after_backend.key, listing->after_backend.value);
	if (listing->shows_failures && findings->errors)
		add_failures(out, findings->errors);
	frontmatter_add_number(out, "result_count", (int64_t)count);
	if (findings->off_site)
		frontmatter_add_number(out, "off_site", findings->off_site);
	buf_add_string(out, findings->cached ? "cached: true\n" : "");
	add_warning_codes(out, findings->warnings);
	buf_add_string(out, FRONTMATTER_RULE);
}

static void add_columns(struct buf *out, const struct listing *listing, json_object *result)
{
	for (size_t i = 0; i < LENGTH(listing->columns) && listing->columns[i]; i++) {
		json_object *value = json_member(result, listing->columns[i]);
		AUTO_FREE char *joined = listing_join(value, ",");

		buf_add_string(out, i ? "\t" : "");
		utf8_add_collapsed(out, cell_first_line(span_of(json_as_string(value) ?: joined)));
	}
}

void listing_fence(struct buf *out, const struct invocation *invocation, size_t start)
{
	if (!options_fence(&invocation->given, &invocation->config) || out->len == start)
		return;

	AUTO_FREE char *lines = span_dup(span_trim(span_after(buf_span(out), start)));

	buf_set_len(out, start);
	fence_add(out, options_fence(&invocation->given, &invocation->config), span_of(lines));
	buf_add_char(out, '\n');
}

void listing_add(struct buf *out, const struct invocation *invocation,
		 const struct listing *listing, const struct findings *findings, size_t first)
{
	bool is_minimal = given_is_on(&invocation->given, "minimal");

	if (!is_minimal)
		add_frontmatter(out, listing, findings, json_length(findings->results) - first);

	size_t start = out->len;

	for (size_t i = first; i < json_length(findings->results); i++) {
		json_object *result = json_object_array_get_idx(findings->results, i);

		if (is_minimal)
			add_columns(out, listing, result);
		else
			listing->add_text(out, result);
		buf_add_char(out, '\n');
	}
	listing_fence(out, invocation, start);
}

bool listing_print(const struct invocation *invocation, const struct listing *listing,
		   const struct findings *findings, struct error *err)
{
	AUTO(buf) struct buf out = { 0 };

	listing_warn(invocation, findings);
	if (invocation->json)
		return output_json(
			fence_object(options_fence(&invocation->given, &invocation->config),
				     prints_json_objects(invocation)
					     ? findings_json(findings, listing->query)
					     : json_object_get(findings->results)),
			err);
	listing_add(&out, invocation, listing, findings, 0);
	return output_write(buf_span(&out), err);
}
