/* tag show and tag list. */
#include "base/quantity.h"
#include "base/utf8.h"
#include "ketch/cli/frontmatter.h"
#include "ketch/cli/output.h"
#include "ketch/cli/tag.h"
#include "ketch/log/console.h"
#include "ketch/ops/tags/tags.h"

#define SHOWING "showing %" PRId64 " of %" PRId64 "; use --limit 0 for all"

/* A title must not be able to end its link, or to start another. */
static void add_link_text(struct buf *out, const char *text)
{
	while (*text) {
		size_t plain = strcspn(text, "[]\\");

		utf8_add_safe_line(out, (struct span){ text, plain });
		text += plain;
		if (*text)
			buf_addf(out, "\\%c", *text++);
	}
}

static void add_item(struct buf *out, const struct bookmark *bookmark, bool is_cached)
{
	buf_add_string(out, "- [");
	add_link_text(out, *bookmark->title ? bookmark->title : bookmark->url);
	buf_add_string(out, "](");
	utf8_add_safe_line(out, span_of(bookmark->url));
	buf_add_string(out, *bookmark->description ? "): " : ")");
	utf8_add_safe_line(out, span_of(bookmark->description));
	buf_add_string(out, is_cached ? "\n" : " (not cached)\n");
}

static void add_columns(struct buf *out, const struct bookmark *bookmark)
{
	utf8_add_safe_line(out, span_of(bookmark->url));
	buf_add_char(out, '\t');
	utf8_add_safe_line(out, span_of(bookmark->title));
	buf_add_char(out, '\t');
	utf8_add_safe_line(out, span_of(bookmark->description));
	buf_add_char(out, '\n');
}

static void add_head(struct buf *out, const char *tag, const struct tag_view *view)
{
	buf_add_string(out, FRONTMATTER_RULE);
	frontmatter_add(out, "tag", tag);
	frontmatter_add_number(out, "entries", view->contents.entries);
	frontmatter_add_number(out, "shown", view->shown);
	frontmatter_add_number(out, "cached", view->cached);
	frontmatter_add(out, "cache_status", tag_view_cache_status(view));
	buf_add_string(out, FRONTMATTER_RULE);
	if (view->shown < view->contents.entries)
		buf_addf(out, SHOWING "\n", view->shown, view->contents.entries);
}

static bool show(struct invocation *invocation, struct error *err)
{
	struct tag_request request = { &invocation->config, invocation->args.items[0],
				       .limit = given_number(&invocation->given, "limit") };
	bool is_minimal = given_is_on(&invocation->given, "minimal");
	AUTO(tag_view) struct tag_view view = { 0 };
	AUTO(buf) struct buf out = { 0 };
	struct bookmark bookmark;

	if (!tag_show(&request, &view, err))
		return false;
	if (invocation->json)
		return output_json(tag_view_json(&view, request.tag), err);
	if (view.cache_error.kind)
		console_warn("%s", view.cache_error.message);
	if (!is_minimal)
		add_head(&out, request.tag, &view);
	else if (view.shown < view.contents.entries)
		console_say(SHOWING, view.shown, view.contents.entries);
	for (struct span rest = buf_span(&view.contents.bookmarks);
	     bookmark_unpack(&rest, &bookmark);)
		if (is_minimal)
			add_columns(&out, &bookmark);
		else
			add_item(&out, &bookmark,
				 page_keys_contain(&view.fresh.keys, bookmark.key));
	return output_write(buf_span(&out), err);
}

static bool list(struct invocation *invocation, struct error *err)
{
	AUTO(tag_result) struct tag_result result = { 0 };
	AUTO(buf) struct buf out = { 0 };

	if (!tag_list(&(struct tag_request){ &invocation->config }, &result, err))
		return false;
	if (invocation->json)
		return output_json(TAKE(result.json), err);
	if (result.cache_error.kind)
		console_warn("%s", result.cache_error.message);

	json_object *tags = json_member(result.json, "tags");

	buf_add_string(&out, FRONTMATTER_RULE);
	frontmatter_add_number(&out, "tags", (int64_t)json_length(tags));
	buf_add_string(&out, FRONTMATTER_RULE);
	for (size_t i = 0; i < json_length(tags); i++) {
		json_object *tag = json_object_array_get_idx(tags, i);
		int64_t entries = json_object_get_int64(json_member(tag, "entries"));

		buf_addf(&out, "%s\n  " ENTRIES ", %" PRId64 " cached\n", json_text(tag, "name"),
			 ENTRIES_ARGS(entries), json_object_get_int64(json_member(tag, "cached")));
	}
	return output_write(buf_span(&out), err);
}

const struct command tag_show_command = {
	.name = "show",
	.args_usage = "TAG",
	.summary = "List a tag's bookmarks, the newest first",
	.examples = EXAMPLES("ketch tag show raft", "ketch tag show --minimal --limit 0 raft"),
	.options = OPTIONS(
		{ "limit", OPTION_INTEGER, "N", "How many entries to show, or 0 for all",
		  .fallback = TAG_DEFAULT_LIMIT, .max = INT32_MAX },
		{ "minimal",
		  .help = "Print one line for each result, with tabs between its columns" }),
	.min_args = 1,
	.max_args = 1,
	.run = show,
};

const struct command tag_list_command = {
	.name = "list",
	.summary = "List the tags, with their counts",
	.examples = EXAMPLES("ketch tag list"),
	.run = list,
};
