#include "ketch/mcp/tool.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/mcp/bound.h"
#include "ketch/mcp/style.h"
#include "ketch/ops/scrape/page_json.h"

#define CUT_MARK " […]"

/* Leaves room for `others` bytes. */
static void add_message(struct buf *text, const struct tool_call *call, const char *message,
			enum fence fence, size_t others)
{
	size_t room = bound_max_bytes(call->config) - others, start = text->len;
	struct span kept = span_of(message);

	fence_add(text, fence, kept);
	while (text->len > room && kept.len) {
		kept = utf8_first(kept, utf8_count(span_first(kept, room)) * 9 / 10);

		AUTO_FREE char *cut = xasprintf("%.*s" CUT_MARK, SPAN_ARGS(kept));

		buf_set_len(text, start);
		fence_add(text, fence, span_of(cut));
	}
}

json_object *tool_failure(const struct tool_call *call, const struct error *err)
{
	enum fence fence = fence_of_config(call->config, true);
	AUTO(json) json_object *error = error_json(err), *structured = json_new_object();
	json_object *diagnosis = json_member(error, "diagnosis");
	bool is_text = style_is_text(call->config);
	AUTO(buf) struct buf text = { 0 }, advice = { 0 };

	fence_pages(fence, error);
	if (diagnosis && !is_text)
		buf_addf(&advice, "\ndiagnosis: %s", json_compact(diagnosis).data);
	else if (diagnosis && !strstr(json_text(error, "message"), json_text(diagnosis, "advice")))
		buf_addf(&advice, "; %s", json_text(diagnosis, "advice"));
	buf_addf(&text, "[%s] ", json_text(error, "kind"));
	add_message(&text, call, json_text(error, "message"), err->quotes_page ? fence : FENCE_OFF,
		    advice.len);
	buf_add_span(&text, buf_span(&advice));
	json_put(structured, "error", json_object_get(error));

	json_object *result = reply_new(buf_span(&text), diagnosis && !is_text ? structured : NULL);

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

void tool_warn_of_lowering(struct tool_call *call, const char *argument, int64_t most)
{
	AUTO_FREE char *message =
		xasprintf("%s was lowered to its limit of %" PRId64, argument, most);

	tool_warn(call, ERROR_VALIDATION, message);
}

static json_object *success(struct tool_call *call, struct error *err)
{
	json_object *own_warnings = json_member(call->result, "warnings");

	for (size_t i = 0; i < json_length(own_warnings); i++)
		add_warning(call, json_string_at(own_warnings, i));
	for (size_t i = 0; i < call->tagger.failures.count; i++)
		tool_warn(call, ERROR_PRECONDITION, call->tagger.failures.items[i]);
	if (call->warnings.count)
		json_put(call->result, "warnings", json_new_strings(&call->warnings));
	return bound_reply(call, err);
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

	json_object *result =
		prepare(call, &err) && call->tool->run(call, &err) ? success(call, &err) : NULL;

	result = result ?: tool_failure(call, &err);
	free(call->pages);
	client_release(&call->client);
	tagger_release(&call->tagger);
	strlist_release(&call->warnings);
	given_release(&call->given);
	json_object_put(call->own_config.flags);
	json_object_put(call->result);
	return result;
}
