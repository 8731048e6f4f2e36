#include "extract/xml/prolog.h"

/* What follows the next `end`, or nothing. */
static struct span after_next(struct span text, const char *end)
{
	const char *found = span_find(text, end);

	return span_after(text, found ? (size_t)(found - text.data) + strlen(end) : text.len);
}

/* A ">" does not end it within quotes, comments or the brackets around its declarations. */
static struct span after_doctype(struct span text)
{
	struct span rest = text;
	bool in_brackets = false;

	while (rest.len) {
		char c = rest.data[0];

		rest = span_after(rest, 1);
		if (c == '"' || c == '\'')
			span_cut(&rest, c);
		else if (c == '<' && span_starts(rest, "!--"))
			rest = after_next(rest, "-->");
		else if (c == '[' || c == ']')
			in_brackets = c == '[';
		else if (c == '>' && !in_brackets)
			return rest;
	}
	/* A quote or bracket was left open. */
	return after_next(text, ">");
}

static struct span take_up_to(struct span *rest, struct span after)
{
	struct span taken = span_first(*rest, rest->len - after.len);

	*rest = after;
	return taken;
}

struct span xml_take_declaration(struct span *rest)
{
	if (span_starts(*rest, "<!--"))
		return take_up_to(rest, after_next(span_after(*rest, strlen("<!--")), "-->"));
	if (span_starts(*rest, "<?") || span_starts_nocase(*rest, "<!DOCTYPE"))
		return take_up_to(rest, after_next(*rest, ">"));
	return SPAN("");
}

static bool is_name_char(char c, bool is_first)
{
	return ascii_is_alpha(c) || c == '_' ||
	       (!is_first && (ascii_is_digit(c) || c == '-' || c == '.'));
}

/* Of a prefix, or of what follows one. */
static size_t part_length(struct span text)
{
	size_t len = 0;

	while (len < text.len && is_name_char(text.data[len], len == 0))
		len++;
	return len;
}

struct span xml_take_name(struct span *rest)
{
	struct span after = span_after(*rest, part_length(*rest));
	size_t local_len = span_starts(after, ":") ? part_length(span_after(after, 1)) : 0;

	if (after.len < rest->len && local_len)
		after = span_after(after, 1 + local_len);
	return take_up_to(rest, after);
}

void xml_skip_blanks(struct span *rest)
{
	while (rest->len && (unsigned char)rest->data[0] <= ' ')
		*rest = span_after(*rest, 1);
}

struct span xml_skip_prolog(struct span *rest)
{
	struct span doctype = SPAN("");

	do {
		xml_skip_blanks(rest);
		if (!doctype.len && span_starts_nocase(*rest, "<!DOCTYPE")) {
			doctype = take_up_to(rest, after_doctype(*rest));
			xml_skip_blanks(rest);
		}
	} while (xml_take_declaration(rest).len);
	return doctype;
}

struct span xml_top_name(struct span text)
{
	xml_skip_prolog(&text);
	if (!span_starts(text, "<"))
		return SPAN("");
	text = span_after(text, 1);

	struct span name = xml_take_name(&text);

	if (span_find(name, ":"))
		span_cut(&name, ':');
	return name;
}
