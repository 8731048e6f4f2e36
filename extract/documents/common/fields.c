#include "extract/documents/common/fields.h"

#include "base/alloc.h"
#include "base/limits.h"

static struct span take_argument(struct span *rest)
{
	*rest = span_trim(*rest);
	if (!span_starts(*rest, "\""))
		return span_cut(rest, ' ');
	*rest = span_after(*rest, 1);
	return span_cut(rest, '"');
}

bool field_is_page_number(struct span instruction)
{
	return span_equals_nocase(take_argument(&instruction), "PAGE");
}

char *field_address(struct span instruction)
{
	struct span address = { 0 }, anchor = SPAN("");

	instruction = span_first(instruction, 2 * URL_MAX_BYTES);
	if (!span_equals_nocase(take_argument(&instruction), "HYPERLINK"))
		return NULL;
	while (instruction.len) {
		struct span word = take_argument(&instruction);

		if (span_equals(word, "\\l"))
			anchor = take_argument(&instruction);
		else if (span_is_among(word, "\\o \\t \\*"))
			take_argument(&instruction);
		else if (!address.len && !span_starts(word, "\\"))
			address = word;
	}
	/* A bookmark has no place in Markdown to lead to. */
	if (!address.len || address.data[0] == '#')
		return NULL;
	return xasprintf("%.*s%s%.*s", SPAN_ARGS(address), anchor.len ? "#" : "",
			 SPAN_ARGS(anchor));
}
