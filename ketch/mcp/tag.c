#include "ketch/mcp/catalog.h"
#include "ketch/ops/tags/tags.h"

enum operation { ADD = 1, SHOW, LIST, REMOVE };

static bool show(struct tool_call *call, struct tag_request *request, struct tag_result *result,
		 struct error *err)
{
	AUTO(tag_view) struct tag_view view = { 0 };

	request->limit = json_member(call->arguments, "limit") ? argument_number(call, "limit")
							       : TAG_DEFAULT_LIMIT;
	if (request->limit < 0)
		return fail(err, ERROR_VALIDATION, "limit cannot be negative; 0 gives all");
	if (!tag_show(request, &view, err))
		return false;
	*result = (struct tag_result){ tag_view_json(&view, request->tag), TAKE(view.cache_error) };
	return true;
}

static bool run(struct tool_call *call, struct error *err)
{
	enum operation operation = (enum operation)argument_choice(call, "operation");
	AUTO(strlist) struct strlist urls = argument_list(call, "urls");
	struct tag_request request = { call->config, argument_text(call, "tag"), urls };
	AUTO(tag_result) struct tag_result result = { 0 };

	if (operation != LIST && !request.tag)
		return fail(err, ERROR_VALIDATION, "tag is required, except for list");
	if (operation != SHOW && json_member(call->arguments, "limit"))
		return fail(err, ERROR_VALIDATION, "limit is only for show; leave it out");
	if (operation == ADD && !urls.count)
		return fail(err, ERROR_VALIDATION, "urls is required for add");
	if (!(operation == SHOW ? show(call, &request, &result, err)
				: (operation == ADD    ? tag_add
				   : operation == LIST ? tag_list
						       : tag_remove)(&request, &result, err)))
		return false;
	if (result.cache_error.kind)
		tool_warn(call, ERROR_PRECONDITION, result.cache_error.message);
	json_object_put(call->result);
	call->result = TAKE(result.json);
	return true;
}

const struct tool tag_tool = {
	.name = "tag",
	.purpose = "keep URLs as bookmarks; show gives the newest 50 unless limit says otherwise",
	.description = "Keep URLs under a name, across sessions. It never uses the network.",
	.arguments = ARGUMENTS(
		{ "operation", ARGUMENT_STRING, .is_required = true,
		  .choices = (const char *const[]){ "add", "show", "list", "remove", NULL } },
		{ "tag", ARGUMENT_STRING, "Required, except for list" },
		{ "urls", ARGUMENT_STRINGS,
		  "For add and remove. remove without it drops the whole tag" },
		{ "limit", ARGUMENT_INTEGER, "For show: 50, or 0 for all" }),
	.output_properties =
		TEXT("tag") "," STRINGS("tagged") "," STRINGS("not_cached") "," COUNT("entries") "," COUNT("shown") "," COUNT("cached") "," TEXT("cache_status") "," LIST_OF(
			"pages",
			TEXT("url") "," TEXT("title") "," TEXT("description") "," TEXT("tagged_at") "," TRUTH(
				"cached")) "," LIST_OF("tags",
						       TEXT("name") "," COUNT("entries") "," COUNT(
							       "cached")) "," COUNT("removed") "," STRINGS("missing"),
	.is_local = true,
	.run = run,
};
