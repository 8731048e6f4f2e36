#include "ketch/cli/output.h"

#include "ketch/cli/frontmatter.h"
#include "ketch/log/console.h"
#include "ketch/loop/io.h"

static bool closed;

bool output_write(struct span text, struct error *err)
{
	console_catch_up();
	if (io_write_all(STDOUT_FILENO, text, err))
		return true;
	closed = err->kind == ERROR_INTERNAL && errno == EPIPE;
	return fail_within(err, "cannot write to stdout");
}

static bool write_line(struct span (*serialize)(json_object *), json_object *value,
		       struct error *err)
{
	AUTO(json) json_object *owned = value;
	AUTO(buf) struct buf line = { 0 };

	buf_add_span(&line, serialize(owned));
	buf_add_char(&line, '\n');
	return output_write(buf_span(&line), err);
}

bool output_json(json_object *value, struct error *err)
{
	return write_line(json_compact, value, err);
}

bool output_json_indented(json_object *value, struct error *err)
{
	return write_line(json_indented, value, err);
}

bool output_facts(json_object *facts, bool as_json, struct error *err)
{
	AUTO(json) json_object *owned = facts;
	AUTO(buf) struct buf out = { 0 };

	if (as_json)
		return output_json(TAKE(owned), err);
	buf_add_string(&out, FRONTMATTER_RULE);
	frontmatter_add_members(&out, owned);
	buf_add_string(&out, FRONTMATTER_RULE);
	return output_write(buf_span(&out), err);
}

bool output_text(const char *name, const char *text, bool as_json, struct error *err)
{
	if (!as_json)
		return output_write(span_of(text), err);

	json_object *object = json_new_object();

	json_put_string(object, name, text);
	return output_json(object, err);
}

bool output_is_closed(void)
{
	return closed;
}
