#include "extract/markdown/sections.h"

#include <ctype.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/markdown/fences.h"
#include "extract/markdown/trim.h"

#define HEADING_MAX_CHARS 120

void sections_release(struct sections *sections)
{
	free(sections->items);
	*sections = (struct sections){ 0 };
}

/* Four columns of indentation make code, which is left with a space in front. */
static struct span unindented(struct span line)
{
	return span_after(line, span_starts(line, " ") ? MIN(run_length(line, 0), 3) : 0);
}

static struct span without_closing_marks(struct span text)
{
	size_t len = text.len;

	while (len && text.data[len - 1] == '#')
		len--;
	return len && !ascii_is_space(text.data[len - 1]) ? text : span_trim(span_first(text, len));
}

/* "## Heading" */
static bool read_marked(struct span line, struct section *section)
{
	size_t level = span_starts(line, "#") ? run_length(line, 0) : 0;

	if (level == 0 || level > SECTION_LEVELS ||
	    (level < line.len && !ascii_is_space(line.data[level])))
		return false;
	section->level = (int)level;
	section->heading = without_closing_marks(span_trim(span_after(line, level)));
	return true;
}

/* 1 for a line of "=", 2 for a line of "-", and else 0. */
static int underline_level(struct span line)
{
	if (run_length(line, 0) != span_trim(line).len)
		return 0;
	return span_starts(line, "=") ? 1 : span_starts(line, "-") ? 2 : 0;
}

/* A line with an underline, which is then taken from *rest. */
static bool read_underlined(struct span line, struct span *rest, struct section *section)
{
	struct span after = *rest;

	section->level = underline_level(unindented(span_cut(&after, '\n')));
	section->heading = span_trim(line);
	if (!section->level || !section->heading.len || line_prefix_length(line) ||
	    underline_level(line) == 2)
		return false;
	*rest = after;
	return true;
}

static void add(struct sections *sections, struct section section)
{
	if (sections->count)
		sections->items[sections->count - 1].end = section.start;
	sections->items =
		xgrow(sections->items, &sections->capacity, sections->count, sizeof(section));
	sections->items[sections->count++] = section;
}

struct sections sections_split(struct span markdown)
{
	struct sections sections = { 0 };
	struct fences fences = { 0 };
	bool starts_block = true, is_in_list = false;

	for (struct span rest = markdown; rest.len;) {
		struct section next = { .start = markdown.len - rest.len, .end = markdown.len };
		struct span line = span_cut(&rest, '\n'), text = unindented(line);
		bool is_code = fences_take_line(&fences, line), is_blank = !span_trim(line).len;
		bool is_heading = !is_code && !(is_in_list && text.len < line.len) &&
				  (read_marked(text, &next) ||
				   (starts_block && read_underlined(text, &rest, &next)));

		next.body = markdown.len - rest.len;
		if (is_heading)
			add(&sections, next);
		else if (!sections.count)
			add(&sections,
			    (struct section){ .heading = SPAN(""), .end = markdown.len });
		if (!is_blank && !ascii_is_space(line.data[0]))
			is_in_list = line_prefix_length(line) > 0;
		starts_block = is_heading || is_code || is_blank;
	}
	return sections;
}

char *heading_plain(struct span heading, bool is_markdown)
{
	AUTO(buf) struct buf trimmed = { 0 }, line = { 0 }, plain = { 0 };

	if (is_markdown)
		extract_trim(&trimmed, heading);
	text_add_line(&line, is_markdown ? buf_span(&trimmed) : heading);
	for (size_t i = 0; i < line.len; i++) {
		i += is_markdown && line.data[i] == '\\' &&
		     ispunct((unsigned char)line.data[i + 1]);
		buf_add_char(&plain, line.data[i]);
	}
	return span_dup(utf8_first(buf_span(&plain), HEADING_MAX_CHARS));
}
