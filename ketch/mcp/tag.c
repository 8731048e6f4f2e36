#include "ketch/mcp/catalog.h"
#include "ketch/ops/tags/tags.h"

enum operation { ADD = 1, SHOW, LIST, REMOVE };

static bool show(struct tool_call *call, struct tag_request *request, struct tag_result *result,
		 struct error *err)
{
	AUTO(tag_view) struct tag_view view = { 0 };

	request->limit = given_number(&call->given, "limit");
	if (request->limit < 0)
		return fail(err, ERROR_VALIDATION, "limit cannot be negative; 0 gives all");
	if (!tag_show(request, &view, err))
		return false;
	*result = (struct tag_result){ tag_view_json(&view, request->tag), TAKE(view.cache_error) };
	return true;
}

static bool run(struct tool_call *call, struct error *err)
{
	enum operation operation = (enum operation)given_number(&call->given, "operation");
	AUTO(strlist) struct strlist urls = given_list(&call->given, "urls");
	struct tag_request request = { call->config, given_text(&call->given, "tag"), urls };
	AUTO(tag_result) struct tag_result result = { 0 };

	if (operation != LIST && !request.tag)
		return fail(err, ERROR_VALIDATION, "tag is required, except for list");
	if (operation != SHOW && given_text(&call->given, "limit"))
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
	.options = OPTIONS(
		{ "operation", OPTION_CHOICE, .choices = CHOICES("add", "show", "list", "remove"),
		  MCP(.is_required = true) },
		{ "tag", OPTION_STRING, MCP("Required, except for list") },
		{ "urls", OPTION_LIST,
		  MCP("For add and remove. remove without it drops the whole tag") },
		{ "limit", OPTION_INTEGER, .fallback = TAG_DEFAULT_LIMIT, .min = INT64_MIN,
		  MCP("For show: 50, or 0 for all", .takes_zero = true) }),
	.output = MEMBERS(
		{ "tag", "string" }, { "tagged", "array" }, { "not_cached", "array" },
		{ "entries", "integer" }, { "shown", "integer" }, { "cached", "integer" },
		{ "cache_status", "string" },
		{ "pages", "array",
		  MEMBERS({ "url", "string" }, { "title", "string" }, { "description", "string" },
			  { "tagged_at", "string" }, { "cached", "boolean" }) },
		{ "tags", "array",
		  MEMBERS({ "name", "string" }, { "entries", "integer" },
			  { "cached", "integer" }) },
		{ "removed", "integer" }, { "missing", "array" }),
	.is_local = true,
	.run = run,
};
