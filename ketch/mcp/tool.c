#include "ketch/mcp/tool.h"

#include "base/alloc.h"
#include "ketch/ops/scrape/page_json.h"

/* The argument that a flag of the command line stands for, or NULL. */
static const char *argument_for(const struct tool *tool, struct span flag)
{
	AUTO_FREE char *name = span_dup(flag);

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	for (const struct argument *argument = tool->arguments; argument->name; argument++)
		if (strcmp(argument->flag ?: argument->name, name) == 0)
			return argument->name;
	return NULL;
}

/* Operations word their hints for the command line. A model needs the names of its arguments. */
static void add_reworded(struct buf *out, const struct tool *tool, const char *message)
{
	for (const char *dashes; (dashes = strstr(message, " --"));) {
		struct span flag = { dashes + strlen(" --"),
				     strspn(dashes + strlen(" --"),
					    "abcdefghijklmnopqrstuvwxyz-") };
		const char *name = argument_for(tool, flag);

		buf_addf(out, "%.*s%s", (int)((name ? dashes + 1 : flag.data + flag.len) - message),
			 message, name ?: "");
		message = flag.data + flag.len;
	}
	buf_add_string(out, message);
}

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
	AUTO(buf) struct buf text = { 0 }, message = { 0 };

	fence_pages(fence, error);
	buf_addf(&message, "[%s] ", json_text(error, "kind"));
	fence_add(&message, err->quotes_page ? fence : FENCE_OFF,
		  span_of(json_text(error, "message")));
	add_reworded(&text, call->tool, message.data);
	if (diagnosis)
		buf_addf(&text, "\ndiagnosis: %s", json_compact(diagnosis).data);
	json_put(structured, "error", json_object_get(error));

	json_object *result = new_result(buf_span(&text), diagnosis ? structured : NULL);

	json_put_bool(result, "isError", true);
	return result;
}

static void add_warning(struct tool_call *call, const char *line)
{
	AUTO(buf) struct buf text = { 0 };

	add_reworded(&text, call->tool, line);
	if (!strlist_contains(&call->warnings, text.data))
		strlist_add(&call->warnings, text.data);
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
	call->tagger = (struct tagger){ argument_text(call, "tag"), call->config };
	call->result = json_new_object();
	return arguments_check(call, err) &&
	       (call->tool->is_local || (tagger_check(&call->tagger, err) &&
					 client_open(&call->client, call->config, err)));
}

json_object *tool_run(struct tool_call *call)
{
	AUTO(error) struct error err = { 0 };
	json_object *result = prepare(call, &err) && call->tool->run(call, &err)
				      ? success(call)
				      : tool_failure(call, &err);

	client_release(&call->client);
	tagger_release(&call->tagger);
	strlist_release(&call->warnings);
	json_object_put(call->result);
	return result;
}
