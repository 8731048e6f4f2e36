/* One section by its heading or id, and the outline of them all. */
#include "base/alloc.h"
#include "base/uri.h"
#include "base/utf8.h"
#include "extract/parts/modes.h"

/* With its subsections. NULL gives nothing. */
static struct span section_text(const struct contents *contents, const struct division *section)
{
	return section ? span_trim(contents_range(contents, section->start, section->until))
		       : SPAN("");
}

static struct span text_before(struct span text, const char *mark)
{
	const char *end = span_find(text, mark);

	return end ? span_first(text, (size_t)(end - text.data)) : text;
}

static struct span target_text(const struct contents *contents, const struct target *target)
{
	const struct division *around = contents_division_at(contents, target->start);
	struct span rest = contents_range(contents, target->start, around->end);

	if (around->level && around->start == target->start)
		return contents_range(contents, target->start, MAX(around->until, target->end));
	if (target->end > target->start && target->kind != PLACE_HEADING)
		return contents_range(contents, target->start, target->end);
	return text_before(rest, target->kind == PLACE_INLINE ? "\n\n" : "\n\n---\n");
}

static struct span by_id(const struct contents *contents, const char *wanted,
			 bool (*equals)(struct span, const char *))
{
	for (size_t i = 0; i < contents->target_count; i++)
		for (struct span ids = contents->targets[i].ids; ids.len;)
			if (equals(span_cut(&ids, ' '), wanted))
				return span_trim(target_text(contents, &contents->targets[i]));
	return SPAN("");
}

static struct span by_heading(const struct contents *contents, const char *wanted)
{
	FOR_EACH_DIVISION(division, contents)
		if (*wanted && strcasecmp(division->heading, wanted) == 0)
			return section_text(contents, division);
	return SPAN("");
}

static struct span by_slug(const struct contents *contents, const char *slug, const char *title)
{
	AUTO_FREE char *title_slug = slug_of(span_of(title));

	FOR_EACH_DIVISION(division, contents)
		if (*slug && strcmp(division->slug, slug) == 0)
			return section_text(contents, division);
	/* The headline has gone into the title, and all of the text lies under it. */
	return *slug && strcmp(slug, title_slug) == 0 ? contents->text : SPAN("");
}

/* "glob" and "Path.glob()" find the id pathlib.Path.glob, and "push" finds method.push. */
static struct span by_name(const struct contents *contents, const char *name)
{
	AUTO_FREE char *ending = xasprintf(".%.*s", SPAN_ARGS(text_before(span_of(name), "()")));

	FOR_EACH_DIVISION(division, contents)
		if (span_ends(division->id, ending) || span_equals(division->id, ending + 1))
			return section_text(contents, division->level ? division : NULL);
	return SPAN("");
}

/* "Install" finds "2.1 Install", but only as whole words. */
static struct span by_words(const struct contents *contents, const char *slug)
{
	AUTO_FREE char *words = xasprintf("-%s-", slug);
	const struct division *best = NULL;

	FOR_EACH_DIVISION(division, contents) {
		AUTO_FREE char *own = slug_of(text_before(span_of(division->heading), "("));
		AUTO_FREE char *heading = xasprintf("-%s-%s-", own, division->slug);

		if (*slug && strstr(heading, words) &&
		    (!best || strlen(division->heading) < strlen(best->heading)))
			best = division;
	}
	return section_text(contents, best);
}

static struct span find_section(const struct part_request *request, const struct contents *contents)
{
	const char *subject = request->subject;
	AUTO_FREE char *typed = span_dup(span_trim(span_of(subject + strspn(subject, "# "))));
	AUTO(buf) struct buf unescaped = { 0 };

	uri_add_unescaped(&unescaped, span_of(typed));

	const char *id = buf_string(&unescaped);
	AUTO_FREE char *slug = slug_of(span_of(id));
	struct span found = subject[0] == '#' ? SPAN("") : by_heading(contents, typed);

	found = found.len ? found : by_id(contents, id, span_equals);
	found = found.len ? found : by_id(contents, typed, span_equals);
	found = found.len || request->is_fragment ? found : by_heading(contents, typed);
	found = found.len ? found : by_slug(contents, slug, request->title);
	if (found.len)
		return found;
	/* A browser guesses at nothing else. */
	if (request->is_fragment)
		return !*id || strcasecmp(id, "top") == 0 ? contents->text : found;
	found = by_id(contents, id, span_equals_nocase);
	found = found.len ? found : by_name(contents, id);
	return found.len ? found : by_words(contents, slug);
}

bool take_section(const struct part_request *request, const struct contents *contents,
		  struct part *part, struct error *err)
{
	struct span found = find_section(request, contents);

	part_add_markdown(request, &part->text, found);
	return found.len > 0;
}

static size_t count_within(const struct contents *contents, const struct division *section)
{
	size_t count = 0;

	for (const struct division *at = section + 1;
	     at < contents->divisions + contents->count &&
	     (at->is_resumed || at->depth > section->depth);
	     at++)
		count += !at->is_resumed;
	return count;
}

bool take_outline(const struct part_request *request, const struct contents *contents,
		  struct part *part, struct error *err)
{
	FOR_EACH_DIVISION(section, contents) {
		if (!section->level || (request->size && section->depth > request->size))
			continue;

		size_t chars = utf8_count(section_text(contents, section));
		size_t hidden =
			section->depth == request->size ? count_within(contents, section) : 0;

		buf_addf(&part->text, "%s%*s- %s (%zu chars", part->text.len ? "\n" : "",
			 2 * (section->depth - 1), "", section->heading, chars);
		if (hidden)
			buf_addf(&part->text, ", %zu more within", hidden);
		buf_add_char(&part->text, ')');
		packed_add_number(&part->rows, section->level);
		part_add_cell(part, span_of(section->heading));
		part_add_cell(part, section->is_entry ? section->id : span_of(section->slug));
		packed_add_number(&part->rows, (int64_t)chars);
	}
	return true;
}
