#include "extract/replies/paths.h"

#include "base/utf8.h"
#include "extract/html/parse.h"

/* Only highlighting counts as markup: a title may well mention vector<int>. */
static json_object *plain_text_of(struct span markup)
{
	static const char *const highlights[] = { "<strong>", "</strong>", "<b>",
						  "</b>",     "<em>",	   "</em>" };
	AUTO(buf) struct buf html = { 0 }, text = { 0 };
	AUTO(tree) struct tree tree = { 0 };

	while (markup.len) {
		size_t skip = 0;

		FOR_EACH(tag, highlights)
			skip = span_starts(markup, *tag) ? strlen(*tag) : skip;
		if (!skip)
			buf_add_span(&html,
				     markup.data[0] == '<' ? SPAN("&lt;") : span_first(markup, 1));
		markup = span_after(markup, MAX(skip, 1));
	}
	html_parse(&tree, buf_span(&html));
	node_add_text(&text, tree.body);
	return json_new_text(buf_span(&text));
}

static json_object *line_of(struct span text)
{
	AUTO(buf) struct buf line = { 0 };

	utf8_add_collapsed(&line, text);
	return json_new_text(buf_span(&line));
}

static json_object *members_of(json_object *object)
{
	json_object *members = json_new_array();

	json_object_object_foreach(object, name, value) {
		json_object *pair = json_new_list_of(name);

		json_append(pair, json_object_get(value));
		json_append(members, pair);
	}
	return members;
}

/* Returns a new reference, or NULL. */
static json_object *take_step(json_object *value, struct span step)
{
	bool is_array = json_object_is_type(value, json_type_array);
	AUTO(error) struct error ignored = { 0 };
	AUTO_FREE char *key = span_dup(step);
	json_object *inner = NULL;
	int64_t index;

	if (span_equals(step, "!"))
		return json_parse(span_of(json_as_string(value)), &inner, &ignored) ? inner : NULL;
	if (span_equals(step, "#"))
		return is_array ? json_object_new_int64((int64_t)json_length(value)) : NULL;
	if (span_equals(step, "%"))
		return json_object_is_type(value, json_type_object)
			       ? json_object_new_int(json_object_object_length(value))
			       : NULL;
	if (span_equals(step, "="))
		return json_object_is_type(value, json_type_object) ? members_of(value) : NULL;
	if (span_equals(step, "<")) {
		AUTO(json) json_object *valid = json_new_text(span_of(json_as_string(value)));

		return plain_text_of(span_of(json_as_string(valid)));
	}
	if (span_equals(step, "_"))
		return line_of(span_of(json_as_string(value)));
	if (is_array && span_to_int(step, &index))
		return json_object_get(json_object_array_get_idx(value, (size_t)index));
	return json_object_get(json_member(value, key));
}

bool path_visit(json_object *start, struct span path, bool (*visit)(void *arg, json_object *value),
		void *arg)
{
	if (!start)
		return true;
	if (path.len == 0)
		return visit(arg, start);

	struct span after_slash = span_after(path, 1), step = span_cut(&after_slash, '/');
	struct span rest = span_after(path, 1 + step.len);

	if (!span_equals(step, "*")) {
		AUTO(json) json_object *next = take_step(start, step);

		return path_visit(next, rest, visit, arg);
	}
	for (size_t i = 0; i < json_length(start); i++)
		if (!path_visit(json_object_array_get_idx(start, i), rest, visit, arg))
			return false;
	return true;
}
