#include "ketch/mcp/bound.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/mcp/style.h"
#include "ketch/ops/output/spill.h"

#define LEAST_BYTES 1000
#define LEAST_LINES 50
/* Rather than make pages shorter than this, entries are dropped. */
#define USEFUL_CHARS 100

/* How much of a result to give. */
struct portion {
	size_t chars;	/* of each page */
	size_t entries; /* of each list */
	bool is_bare;	/* facts are left out or cut too */
};

struct fitting {
	const struct tool_call *call;
	size_t max_bytes, max_lines;
	bool may_drop;
	struct portion portion;
	char *spill_path;
	json_object *best; /* the last reply that fitted */
};

static void fitting_release(struct fitting *fitting)
{
	free(fitting->spill_path);
	json_object_put(fitting->best);
}
DEFINE_AUTO_RELEASE(fitting)

static size_t limit_of(const struct config *config, const char *name, size_t least)
{
	size_t limit = (size_t)config_number(config, name);

	return limit ? MAX(limit, least) : SIZE_MAX;
}

size_t bound_max_bytes(const struct config *config)
{
	return limit_of(config, "mcp_max_bytes", LEAST_BYTES);
}

static json_object *shortened(json_object *text, struct excerpt *excerpt, size_t chars)
{
	AUTO(buf) struct buf kept = { 0 };

	if (excerpt->shown <= chars)
		return json_object_get(text);
	buf_add_span(&kept, utf8_first(span_of(json_as_string(text)), chars));
	excerpt_shorten(excerpt, &kept, chars);
	return json_new_text(buf_span(&kept));
}

/* What leads to something else is of no use in part. */
static json_object *fact_within(const struct portion *portion, const char *key, json_object *fact)
{
	struct excerpt excerpt = { .shown = utf8_count(span_of(json_as_string(fact))) };

	if (span_is_among(span_of(key), "page raw_html") && excerpt.shown)
		return shortened(fact, &excerpt, MAX(portion->chars, USEFUL_CHARS));
	if (!portion->is_bare || span_is_among(span_of(key), "url anchor next_cursor spill_path"))
		return json_object_get(fact);
	return shortened(fact, &excerpt, MAX(portion->chars, USEFUL_CHARS));
}

static json_object *entry_within(const struct portion *portion, json_object *whole,
				 const struct given_page *page)
{
	if (!json_object_is_type(whole, json_type_object))
		return fact_within(portion, "", whole);

	json_object *entry = json_new_object();
	const char *text_key = page ? entry_text_key(whole) : NULL;

	/* `total_omitted` still tells of those headings. */
	json_object_object_foreach(whole, key, value)
		if (portion->is_bare ? !entry_member_is_spare(whole, key)
				     : strcmp(key, "omitted_headings") != 0)
			json_put(entry, key, fact_within(portion, key, value));
	if (text_key) {
		struct excerpt excerpt = page->excerpt;

		json_put(entry, text_key,
			 shortened(json_member(whole, text_key), &excerpt, portion->chars));
		if (page->has_cursor)
			excerpt_describe_cut(&excerpt, entry);
		if (json_member(entry, "words"))
			json_put_int(
				entry, "words",
				(int64_t)utf8_count_words(span_of(json_text(entry, text_key))));
	}
	return entry;
}

static void tell_of_dropped(const struct fitting *fitting, json_object *result, size_t count)
{
	AUTO_FREE char *warning = xasprintf(
		"[precondition] %zu entries were left out at the end, to fit the size of a reply; ask for fewer",
		count);

	if (!json_member(result, "warnings"))
		json_put(result, "warnings", json_new_array());
	json_append(json_member(result, "warnings"), json_new_text(span_of(warning)));
	json_put_optional(result, "spill_path", fitting->spill_path);
	if (json_member(result, "result_count"))
		json_put_int(result, "result_count",
			     (int64_t)json_length(json_member(result, "results")));
	if (json_member(result, "shown"))
		json_put_int(result, "shown", (int64_t)json_length(json_member(result, "pages")));
}

static json_object *result_within(const struct fitting *fitting)
{
	const struct tool_call *call = fitting->call;
	const struct portion *portion = &fitting->portion;
	json_object *result = json_new_object();
	size_t dropped = 0;

	json_object_object_foreach(call->result, key, value) {
		if (!json_object_is_type(value, json_type_array)) {
			json_put(result, key, fact_within(portion, key, value));
			continue;
		}

		bool has_pages = span_is_among(span_of(key), "results pages");
		bool stays_whole =
			span_is_among(span_of(key), "warnings backends") && !portion->is_bare;
		size_t count = stays_whole ? json_length(value)
					   : MIN(json_length(value), portion->entries);
		json_object *list = json_new_array();

		for (size_t i = 0; i < count; i++)
			json_append(list,
				    entry_within(portion, json_object_array_get_idx(value, i),
						 has_pages && i < call->page_count ? &call->pages[i]
										   : NULL));
		json_put(result, key, list);
		dropped += json_length(value) - count;
	}
	if (dropped)
		tell_of_dropped(fitting, result, dropped);
	return result;
}

static size_t count_lines(json_object *result)
{
	json_object *entries = json_member(result, "results") ?: json_member(result, "pages");
	size_t lines = 0;

	for (size_t i = 0; i < json_length(entries); i++) {
		json_object *entry = json_object_array_get_idx(entries, i);

		for (struct span rest = span_of(json_text(entry, entry_text_key(entry) ?: ""));
		     rest.len; lines++)
			span_cut(&rest, '\n');
	}
	return lines;
}

static bool keep_if_fits(struct fitting *fitting, json_object *result)
{
	if (fitting->max_lines != SIZE_MAX && count_lines(result) > fitting->max_lines)
		return false;

	AUTO(json) json_object *reply = style_reply(fitting->call, result);

	if (reply_text(reply).len > fitting->max_bytes)
		return false;
	json_object_put(fitting->best);
	fitting->best = TAKE(reply);
	return true;
}

static bool portion_fits(struct fitting *fitting)
{
	AUTO(json) json_object *result = result_within(fitting);

	return keep_if_fits(fitting, result);
}

/* Raises one measure of the portion, from `least`, as far as it fits. False if that does not. */
static bool fit_most(struct fitting *fitting, size_t *measure, size_t least, size_t most)
{
	*measure = least;
	if (!portion_fits(fitting))
		return false;
	while (least < most) {
		*measure = least + MIN((most - least + 1) / 2, least);
		if (portion_fits(fitting))
			least = *measure;
		else
			most = *measure - 1;
	}
	*measure = least;
	return true;
}

static size_t longest_list(json_object *result)
{
	size_t longest = 1;

	json_object_object_foreach(result, key, value)
		if (strcmp(key, "warnings") != 0)
			longest = MAX(longest, json_length(value));
	return longest;
}

static bool spill_whole(struct fitting *fitting, struct error *err)
{
	AUTO(json) json_object *whole = style_reply(fitting->call, fitting->call->result);

	fitting->spill_path = spill_write(reply_text(whole), err);
	return fitting->spill_path != NULL;
}

static bool fit(struct fitting *fitting, struct error *err)
{
	const struct tool_call *call = fitting->call;
	struct portion *portion = &fitting->portion;
	size_t most_chars = MIN(fitting->max_bytes, json_compact(call->result).len);
	size_t entries = longest_list(call->result);

	portion->entries = entries;
	if (fit_most(fitting, &portion->chars, USEFUL_CHARS, most_chars))
		return true;
	if (!fitting->may_drop) {
		AUTO(json) json_object *least = result_within(fitting);

		fitting->best = style_reply(call, least);
		return true;
	}
	if (entries > 1 && config_bool(call->config, "mcp_spill") && !spill_whole(fitting, err))
		return false;
	if (fit_most(fitting, &portion->entries, 1, entries))
		return fit_most(fitting, &portion->chars, USEFUL_CHARS, most_chars);
	portion->is_bare = true;
	return fit_most(fitting, &portion->chars, 1, most_chars) ||
	       fail(err, ERROR_PRECONDITION,
		    "no part of the result fits config mcp_max_bytes; ask the user to raise it");
}

json_object *bound_reply(const struct tool_call *call, struct error *err)
{
	const struct config *config = call->config;
	AUTO(fitting)
	struct fitting fitting = { call, bound_max_bytes(config),
				   limit_of(config, "mcp_max_lines", LEAST_LINES) };
	bool is_operators = config_is_set(config, "mcp_max_bytes");

	if (!is_operators && given_text(&call->given, "max-chars"))
		fitting.max_bytes = SIZE_MAX;
	fitting.may_drop = is_operators || fitting.max_lines != SIZE_MAX;
	return keep_if_fits(&fitting, call->result) || fit(&fitting, err) ? TAKE(fitting.best)
									  : NULL;
}
