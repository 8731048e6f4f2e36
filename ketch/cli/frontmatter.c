#include "ketch/cli/frontmatter.h"

#include <inttypes.h>

#include "base/pattern.h"
#include "base/utf8.h"

/* What YAML 1.1 or 1.2 would read as a number or a date. */
static const char numeric[] =
	"^(?:[-+]?(?:0[box][0-9a-fA-F_]+|\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)"
	"|(?:\\d[\\d_]*(?::[0-5]?\\d)*(?:\\.[\\d_]*)?|\\.[\\d_]+)(?:[eE][-+]?\\d+)?)"
	"|\\d{4}-\\d\\d?-\\d\\d?(?:(?:[Tt]| +)\\d\\d?:\\d\\d:\\d\\d(?:\\.\\d*)? *(?:Z|[-+]\\d\\d?(?::\\d\\d)?)?)?)$";

static bool reads_as_another_type(struct span value)
{
	static const char *const words[] = { "~", "null", "true", "false", "yes", "no",
					     "y", "n",	  "on",	  "off",   "=",	  "<<" };
	AUTO(pattern) struct pattern pattern = { 0 };
	AUTO(error) struct error ignored = { 0 };

	FOR_EACH(word, words)
		if (span_equals_nocase(value, *word))
			return true;
	if (!ascii_is_digit(value.data[0]) && !strchr("+-.", value.data[0]))
		return false;
	return !pattern_compile(&pattern, numeric, &ignored) ||
	       pattern_find(&pattern, value, 0) != PATTERN_ABSENT;
}

static bool needs_escape(uint32_t c)
{
	return c < ' ' || c == 0x85 || c == 0x2028 || c == 0x2029 || c == 0xFEFF || c == 0xFFFE ||
	       c == 0xFFFF;
}

static bool needs_quotes(struct span value)
{
	if (value.len == 0 || strchr(" ,[]{}#&*!|>'\"%@`", value.data[0]) ||
	    (strchr("-?:", value.data[0]) && (value.len == 1 || value.data[1] == ' ')) ||
	    span_ends(value, " ") || span_ends(value, ":") || span_find(value, ": ") ||
	    span_find(value, " #"))
		return true;
	for (struct span rest = value; rest.len;)
		if (needs_escape(utf8_next(&rest)))
			return true;
	return reads_as_another_type(value);
}

static void add_quoted(struct buf *out, struct span value)
{
	buf_add_char(out, '"');
	while (value.len) {
		uint32_t c = utf8_next(&value);

		if (c == '"' || c == '\\')
			buf_add_char(out, '\\');
		if (needs_escape(c))
			buf_addf(out, "\\u%04" PRIX32, c);
		else
			utf8_add(out, c);
	}
	buf_add_char(out, '"');
}

void frontmatter_add(struct buf *out, const char *key, const char *value)
{
	AUTO(buf) struct buf line = { 0 };

	utf8_add_safe_text(&line, span_of(value));
	buf_addf(out, "%s: ", key);
	if (needs_quotes(buf_span(&line)))
		add_quoted(out, buf_span(&line));
	else
		buf_add_span(out, buf_span(&line));
	buf_add_char(out, '\n');
}

void frontmatter_add_optional(struct buf *out, const char *key, const char *value)
{
	if (value && *value)
		frontmatter_add(out, key, value);
}

void frontmatter_add_number(struct buf *out, const char *key, int64_t value)
{
	buf_addf(out, "%s: %" PRId64 "\n", key, value);
}

void frontmatter_add_members(struct buf *out, json_object *object)
{
	json_object_object_foreach(object, key, value)
		if (json_as_string(value))
			frontmatter_add(out, key, json_as_string(value));
		else
			buf_addf(out, "%s: %s\n", key, json_compact(value).data);
}
