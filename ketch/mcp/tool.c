#include "ketch/mcp/tool.h"

#include "base/alloc.h"
#include "ketch/ops/scrape/page_json.h"

static json_object *new_result(struct span text, json_object *structured)
{
	json_object *result = json_new_object(), *content = json_new_array(),
		    *item = json_new_object();

	json_put_string(item, "type", "text");
	json_put(item, "text", allocated(json_object_new_string_len(text.data, (int)text.len)));
	json_append(content, item);
	json_put(result, "content", content);
	if (structured)
		json_put(result, "structuredContent", json_object_get(structured));
	return result;
}

json_object *tool_failure(const struct tool_call *call, const struct error *err)
{
	enum fence fence = fence_of_config(call->config, true);
	AUTO(json) json_object *error = error_json(err), *structured = json_new_object();
	json_object *diagnosis = json_member(error, "diagnosis");
	AUTO(buf) struct buf text = { 0 };

	fence_pages(fence, error);
	buf_addf(&text, "[%s] ", json_text(error, "kind"));
	fence_add(&text, err->quotes_page ? fence : FENCE_OFF,
		  span_of(json_text(error, "message")));
	if (diagnosis)
		buf_addf(&text, "\ndiagnosis: %s", json_compact(diagnosis).data);
	json_put(structured, "error", json_object_get(error));

	json_object *result = new_result(buf_span(&text), diagnosis ? structured : NULL);

	json_put_bool(result, "isError", true);
	return result;
}

static void add_warning(struct tool_call *call, const char *line)
{
	if (!strlist_contains(&call->warnings, line))
		strlist_add(&call->warnings, line);
}

void tool_warn(struct tool_call *call, enum error_kind kind, const char *message)
{
	AUTO_FREE char *line = xasprintf("[%s] %s", error_kind_name(kind), message);

	add_warning(call, line);
}

static json_object *success(struct tool_call *call)
{
	json_object *own_warnings = json_member(call->result, "warnings");

	for (size_t i = 0; i < json_length(own_warnings); i++)
		add_warning(call, json_string_at(own_warnings, i));
	for (size_t i = 0; i < call->tagger.failures.count; i++)
		tool_warn(call, ERROR_PRECONDITION, call->tagger.failures.items[i]);
	if (call->warnings.count)
		json_put(call->result, "warnings", json_new_strings(&call->warnings));

	/* Of what the tag tool gives, only the listed pages came from outside. */
	bool is_own = call->tool->is_local && !json_member(call->result, "pages");
	AUTO(json)
	json_object *fenced = fence_object(is_own ? FENCE_OFF : fence_of_config(call->config, true),
					   TAKE(call->result));

	return new_result(json_compact(fenced), fenced);
}

static bool prepare(struct tool_call *call, struct error *err)
{
	if (!arguments_read(call, err) || !config_apply(&call->own_config, &call->given, err))
		return false;
	call->tagger = (struct tagger){ given_text(&call->given, "tag"), call->config };
	return call->tool->is_local ||
	       (tagger_check(&call->tagger, err) && client_open(&call->client, call->config, err));
}

json_object *tool_run(struct tool_call *call)
{
	AUTO(task_binding) struct task_binding binding = { 0 };
	AUTO(error) struct error err = { 0 };

	call->given = (struct given){ call->tool->options, ADAPTER_MCP };
	given_bind(&binding, &call->given);
	call->own_config = *call->config;
	call->own_config.flags = json_copy_safe(call->config->flags);
	call->config = &call->own_config;
	call->result = json_new_object();

	json_object *result = prepare(call, &err) && call->tool->run(call, &err)
				      ? success(call)
				      : tool_failure(call, &err);

	client_release(&call->client);
	tagger_release(&call->tagger);
	strlist_release(&call->warnings);
	given_release(&call->given);
	json_object_put(call->own_config.flags);
	json_object_put(call->result);
	return result;
}
