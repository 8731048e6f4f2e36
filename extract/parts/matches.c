/* Each match of a pattern, with its place and the text around it. */
#include "base/pattern.h"
#include "base/utf8.h"
#include "extract/parts/modes.h"

/* How far the listing has come. */
struct position {
	size_t bytes, chars;
};

static struct span surroundings(struct span text, struct span match, size_t chars)
{
	struct span before = span_first(text, (size_t)(match.data - text.data));
	struct span after = utf8_first(span_after(text, before.len + match.len), chars);

	for (size_t i = 0; i < chars && before.len; i++)
		before.len -= utf8_last(before).len;
	return (struct span){ text.data + before.len,
			      (size_t)(after.data + after.len - text.data) - before.len };
}

static void add_match(const struct part_request *request, const struct contents *contents,
		      struct span match, struct position *at, struct part *part)
{
	size_t start = (size_t)(match.data - contents->text.data);
	AUTO(buf) struct buf context = { 0 };

	at->chars += utf8_count(contents_range(contents, at->bytes, start));
	at->bytes = start;

	const struct division *section = division_owner(contents_division_at(contents, start));
	const char *heading = section ? section->heading : "";

	part_add_markdown(request, &context,
			  surroundings(contents->text, match, (size_t)request->size));
	buf_addf(&part->text, "%s- at %zu%s%s%s: ", part->text.len ? "\n" : "", at->chars,
		 *heading ? ", under \"" : "", heading, *heading ? "\"" : "");
	utf8_add_collapsed(&part->text, buf_span(&context));
	packed_add_number(&part->rows, (int64_t)at->chars);
	part_add_cell(part, span_of(heading));
	part_add_cell(part, match);
	part_add_cell(part, buf_span(&context));
}

bool take_matches(const struct part_request *request, const struct contents *contents,
		  struct part *part, struct error *err)
{
	AUTO(pattern) struct pattern pattern = { 0 };
	struct span text = contents->text;
	struct position at = { 0 };

	if (!pattern_compile_for_pages(&pattern, request->subject, err))
		return false;
	for (size_t from = 0; from < text.len;) {
		enum pattern_result result = pattern_find(&pattern, text, from);

		if (result == PATTERN_GAVE_UP)
			return fail(
				err, ERROR_VALIDATION,
				"the pattern passed its match limit; write it without repeats inside repeats, such as (a+)+");
		if (result == PATTERN_ABSENT)
			break;

		struct span match = pattern_match(&pattern, text);

		if (++part->total <= PART_MATCHES_MAX)
			add_match(request, contents, match, &at, part);
		from = (size_t)(match.data + match.len - text.data);
	}
	return part->total > 0;
}
