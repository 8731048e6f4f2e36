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
	       (!is_first && (ascii_is_digit(c) || c == '-' || c == '.' || c == ':'));
}

struct span xml_take_name(struct span *rest)
{
	size_t len = 0;

	while (len < rest->len && is_name_char(rest->data[len], len == 0))
		len++;
	return take_up_to(rest, span_after(*rest, len));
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
