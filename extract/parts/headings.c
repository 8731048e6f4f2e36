/* One section by its heading, and the outline of them all. */
#include <unicode/uchar.h>

#include "base/alloc.h"
#include "base/uri.h"
#include "base/utf8.h"
#include "extract/common/span_map.h"
#include "extract/parts/modes.h"

#define NOWHERE SIZE_MAX

/* The anchor that GitHub would give a heading. */
static char *slug_of(struct span heading)
{
	struct buf slug = { 0 };

	while (heading.len) {
		UChar32 c = (UChar32)utf8_next(&heading);

		if (u_isalnum(c) || c == '_' || (U_GET_GC_MASK(c) & U_GC_M_MASK))
			utf8_add(&slug, (uint32_t)u_foldCase(c, U_FOLD_CASE_DEFAULT));
		else if (c == ' ' || c == '-')
			buf_add_char(&slug, '-');
	}
	return buf_detach(&slug);
}

/* One for each section. A repeated one gains -1, -2 and so on. */
static struct strlist slugs_of(const struct contents *contents)
{
	AUTO(span_map) struct span_map uses = { 0 };
	struct strlist slugs = { 0 };

	for (size_t i = 0; i < contents->headings.count; i++) {
		AUTO_FREE char *slug = slug_of(span_of(contents->headings.items[i]));
		size_t earlier = span_map_get(&uses, span_of(slug));

		strlist_add_owned(&slugs,
				  earlier ? xasprintf("%s-%zu", slug, earlier) : xstrdup(slug));
		*span_map_add(&uses, span_first(span_of(slugs.items[i]), strlen(slug))) =
			earlier + 1;
	}
	return slugs;
}

/* With its subsections. */
static struct span section_text(const struct contents *contents, size_t index)
{
	const struct section *first = &contents->sections.items[index], *last = first;

	while (last + 1 < contents->sections.items + contents->sections.count &&
	       last[1].level > first->level)
		last++;
	return span_trim(contents_range(contents, first->start, last->end));
}

static bool has_id(struct span ids, struct span wanted)
{
	while (ids.len) {
		struct span id = span_cut(&ids, ' ');

		if (id.len == wanted.len && memcmp(id.data, wanted.data, id.len) == 0)
			return true;
	}
	return false;
}

/* What follows the ids in the line of the anchors that has this one. Its data is NULL if none does.
 */
static struct span find_anchor(const char *anchors, struct span wanted)
{
	for (struct span rest = span_of(anchors), line; span_next_line(&rest, &line);)
		if (has_id(span_cut(&line, '\t'), wanted))
			return line;
	return (struct span){ 0 };
}

static bool is_entry(struct span anchor)
{
	return span_starts(anchor, "\t");
}

/* A term with its definition. */
static struct span entry_text(struct span text, struct span anchor)
{
	int64_t start, end;

	anchor = span_trim(anchor);
	if (!span_to_int(span_cut(&anchor, ' '), &start) || !span_to_int(anchor, &end))
		return SPAN("");
	for (int64_t line = 0; line < start && text.len; line++)
		span_cut(&text, '\n');

	struct span after = text;

	for (int64_t line = start; line < end && after.len; line++)
		span_cut(&after, '\n');
	return span_trim(span_first(text, text.len - after.len));
}

/* The slug of the heading that find_anchor() found, or NULL. */
static char *slug_of_anchor(const char *anchors, struct span line)
{
	size_t repeats = 0;

	if (!line.data || is_entry(line))
		return NULL;

	AUTO_FREE char *slug = slug_of(line), *ending = xasprintf("\t%.*s\n", SPAN_ARGS(line));

	for (const char *at = anchors; (at = strstr(at, ending)) && at + 1 < line.data; at++)
		repeats++;
	return repeats ? xasprintf("%s-%zu", slug, repeats) : TAKE(slug);
}

static size_t find_equal(const struct strlist *list, const char *text)
{
	for (size_t i = 0; text && *text && i < list->count; i++)
		if (strcasecmp(list->items[i], text) == 0)
			return i;
	return NOWHERE;
}

/* "Install" finds "2.1 Install", but only as whole words. */
static size_t find_within(const struct strlist *slugs, const char *slug)
{
	AUTO_FREE char *words = xasprintf("-%s-", slug);
	size_t best = NOWHERE;

	for (size_t i = 0; *slug && i < slugs->count; i++) {
		AUTO_FREE char *heading = xasprintf("-%s-", slugs->items[i]);

		if (strstr(heading, words) &&
		    (best == NOWHERE || strlen(slugs->items[i]) < strlen(slugs->items[best])))
			best = i;
	}
	return best;
}

bool take_section(const struct contents *contents, struct part *part, struct error *err)
{
	const struct part_request *request = contents->request;
	AUTO_FREE char *typed =
		span_dup(span_trim(span_of(request->subject + strspn(request->subject, "# "))));
	AUTO(strlist) struct strlist slugs = slugs_of(contents);
	AUTO(buf) struct buf id = { 0 };

	uri_add_unescaped(&id, span_of(typed));

	struct span anchor = find_anchor(request->anchors, buf_span(&id));
	struct span entry = is_entry(anchor) ? entry_text(contents->text, anchor) : SPAN("");
	AUTO_FREE char *anchored = slug_of_anchor(request->anchors, anchor);
	AUTO_FREE char *slug = slug_of(buf_span(&id)), *title = slug_of(span_of(request->title));
	size_t by_text = find_equal(&contents->headings, typed),
	       by_id = find_equal(&slugs, anchored);
	size_t index = by_id != NOWHERE && (by_text == NOWHERE || request->subject[0] == '#')
			       ? by_id
			       : by_text;

	if (entry.len && (by_text == NOWHERE || request->subject[0] == '#')) {
		contents_add(contents, &part->text, entry);
		return true;
	}
	index = index != NOWHERE ? index : find_equal(&slugs, slug);
	/* The headline has gone into the title, and all of the text lies under it. */
	if (index == NOWHERE && *slug && strcmp(slug, title) == 0) {
		contents_add(contents, &part->text, contents->text);
		return true;
	}
	index = index != NOWHERE ? index : find_within(&slugs, slug);
	if (index != NOWHERE)
		contents_add(contents, &part->text, section_text(contents, index));
	return index != NOWHERE;
}

bool take_outline(const struct contents *contents, struct part *part, struct error *err)
{
	AUTO(strlist) struct strlist slugs = slugs_of(contents);
	int top = SECTION_LEVELS;

	for (size_t i = 0; i < contents->sections.count; i++)
		top = MIN(top, contents->sections.items[i].level ?: top);
	for (size_t i = 0; i < slugs.count; i++) {
		int level = contents->sections.items[i].level;

		if (!level)
			continue;

		size_t chars = utf8_count(section_text(contents, i));

		buf_addf(&part->text, "%s%*s- %s (%zu chars)", part->text.len ? "\n" : "",
			 2 * (level - top), "", contents->headings.items[i], chars);
		packed_add_number(&part->rows, level);
		part_add_cell(part, span_of(contents->headings.items[i]));
		part_add_cell(part, span_of(slugs.items[i]));
		packed_add_number(&part->rows, (int64_t)chars);
	}
	return true;
}
