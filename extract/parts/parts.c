#include "base/utf8.h"
#include "extract/markdown/trim.h"
#include "extract/parts/modes.h"

#define LISTED_HEADINGS_BYTES 3000

void part_add_cell(struct part *part, struct span text)
{
	utf8_add_safe_text(&part->rows, text);
	buf_add_char(&part->rows, '\0');
}

void contents_add(const struct contents *contents, struct buf *out, struct span markdown)
{
	AUTO(buf) struct buf trimmed = { 0 };

	if (contents->request->trim)
		extract_trim(&trimmed, markdown);
	buf_add_span(out, contents->request->trim ? buf_span(&trimmed) : markdown);
}

static void contents_release(struct contents *contents)
{
	sections_release(&contents->sections);
	strlist_release(&contents->headings);
}
DEFINE_AUTO_RELEASE(contents)

static bool fail_as_unmatched(const struct contents *contents, struct error *err)
{
	AUTO(buf) struct buf list = { 0 };
	size_t i = 0;

	for (; i < contents->headings.count && list.len < LISTED_HEADINGS_BYTES; i++)
		if (*contents->headings.items[i])
			buf_addf(&list, "%s\"%s\"", list.len ? ", " : "",
				 contents->headings.items[i]);
	if (i < contents->headings.count)
		buf_addf(&list, " and %zu more, which its outline lists",
			 contents->headings.count - i);
	return fail(err, ERROR_NOT_FOUND, "nothing matches \"%.*s\"; %s%s",
		    SPAN_ARGS(utf8_first(span_of(contents->request->subject), 200)),
		    list.len ? "the headings are " : "the page has no headings", buf_string(&list));
}

bool part_take(const struct part_request *request, struct part *part, struct error *err)
{
	static bool (*const takers[])(const struct contents *, struct part *, struct error *) = {
		[PART_FOCUS] = take_focus,	  [PART_SECTION] = take_section,
		[PART_OUTLINE] = take_outline,	  [PART_PATTERN] = take_matches,
		[PART_PAGE] = take_numbered_page, [PART_LINKS] = take_links,
	};
	AUTO(contents) struct contents contents = { request, buf_span(&request->text) };

	if (request->mode == PART_WHOLE) {
		contents_add(&contents, &part->text, contents.text);
		return true;
	}
	contents.sections = sections_split(contents.text);
	for (size_t i = 0; i < contents.sections.count; i++)
		strlist_add_owned(&contents.headings,
				  heading_plain(contents.sections.items[i].heading, true));
	error_release(err);
	return takers[request->mode](&contents, part, err) ||
	       (!err->kind && fail_as_unmatched(&contents, err));
}
