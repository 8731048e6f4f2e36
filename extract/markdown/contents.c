#include "extract/markdown/contents.h"

#include <unicode/uchar.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/span_map.h"
#include "extract/markdown/fences.h"

/* An entry within more entries than this is only text. */
#define DEPTH_MAX 12
/* Likewise for the terms of one definition, each of which spans all of it. */
#define SHARERS_MAX 16
#define PARAMETERS_MAX_BYTES 40

void contents_release(struct contents *contents)
{
	for (size_t i = 0; i < contents->count; i++) {
		free(contents->divisions[i].heading);
		free(contents->divisions[i].slug);
	}
	free(contents->divisions);
	free(contents->targets);
}

char *slug_of(struct span heading)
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

/* A repeated slug gains -1, -2 and so on. `uses` borrows from what is returned. */
static char *next_slug(struct span_map *uses, struct span heading)
{
	AUTO_FREE char *plain = slug_of(heading);
	size_t earlier = span_map_get(uses, span_of(plain));
	char *slug = earlier ? xasprintf("%s-%zu", plain, earlier) : xstrdup(plain);

	*span_map_add(uses, span_first(span_of(slug), strlen(plain))) = earlier + 1;
	return slug;
}

static void add_target(struct contents *contents, struct target target)
{
	contents->targets = xgrow(contents->targets, &contents->target_capacity,
				  contents->target_count, sizeof(target));
	contents->targets[contents->target_count++] = target;
}

/* What the writer puts between two blocks. */
static bool is_separator(struct span line)
{
	return span_equals(line, "---") ||
	       (line.len <= 2 * DEPTH_MAX && strspn(line.data, "> ") >= line.len);
}

static void read_targets(struct contents *contents, const char *anchors)
{
	AUTO_FREE size_t *offsets = NULL;
	size_t lines = 0, capacity = 0;

	for (struct span rest = contents->text;; span_cut(&rest, '\n')) {
		offsets = xgrow(offsets, &capacity, lines, sizeof(*offsets));
		offsets[lines] = contents->text.len - rest.len;
		if (!rest.len)
			break;
		lines++;
	}
	for (struct span rest = span_of(anchors), line; span_next_line(&rest, &line);) {
		struct span ids = span_cut(&line, '\t'), kind = span_cut(&line, ' ');
		int64_t start, end;

		if (kind.len != 2 || kind.data[0] != '\t' ||
		    !span_to_int(span_cut(&line, ' '), &start) || !span_to_int(line, &end) ||
		    start < 0 || end < start)
			continue;

		size_t first = MIN((size_t)start, lines);

		for (int i = 0; i < 3 && first < lines; i++)
			first += is_separator(
				contents_range(contents, offsets[first], offsets[first + 1] - 1));
		if (first < lines)
			add_target(contents,
				   (struct target){ ids, (enum place_kind)kind.data[1],
						    offsets[first],
						    offsets[MAX(MIN((size_t)end, lines), first)] });
	}
}

/* Version 1.0.0 listed the text of every heading in place of its lines. */
static void read_targets_by_heading(struct contents *contents, const char *anchors)
{
	AUTO(span_map) struct span_map uses = { 0 }, starts = { 0 };
	AUTO(strlist) struct strlist slugs = { 0 };

	FOR_EACH_DIVISION(division, contents)
		*span_map_add(&starts, span_of(division->slug)) = division->start + 1;
	for (struct span rest = span_of(anchors), line; span_next_line(&rest, &line);) {
		struct span ids = span_cut(&line, '\t');

		strlist_add_owned(&slugs, next_slug(&uses, line));

		size_t start = span_map_get(&starts, span_of(slugs.items[slugs.count - 1]));

		if (start && line.len)
			add_target(contents,
				   (struct target){ ids, PLACE_HEADING, start - 1, start - 1 });
	}
}

/* Goes through the headings and terms in the order of the text. */
struct divider {
	struct contents *contents;
	struct division *open; /* the innermost section that has not ended */
	struct span_map slug_uses;
	int top_level, sharers;
};

/* A long signature is known by its name. */
static void drop_parameters(char *signature)
{
	char *list = strchr(signature, '(');

	if (list && list > signature && strlen(list) > PARAMETERS_MAX_BYTES)
		memcpy(list, "(…)", sizeof("(…)"));
}

static void divide(struct divider *divider, struct division new, struct span heading)
{
	struct contents *contents = divider->contents;
	struct division *division = &contents->divisions[contents->count++];

	if (division != contents->divisions)
		division[-1].end = new.start;
	new.end = contents->text.len;
	new.parent = divider->open;
	new.depth = new.level ? (new.parent ? new.parent->depth : 0) + 1 : 0;
	new.heading = heading_plain(heading, true);
	if (new.is_entry)
		drop_parameters(new.heading);
	new.slug = new.is_entry || new.is_resumed
			   ? xstrdup("")
			   : next_slug(&divider->slug_uses, span_of(new.heading));
	*division = new;
	if (new.level)
		divider->open = division;
}

static void close_section(struct divider *divider)
{
	divider->open = (struct division *)divider->open->parent;
}

/* Text between an entry's end and `next` belongs to the section around the entry. */
static void close_entries(struct divider *divider, size_t next)
{
	while (divider->open && divider->open->is_entry && divider->open->until <= next) {
		size_t end = divider->open->until;

		close_section(divider);

		bool has_outer_end = divider->open && divider->open->is_entry;
		size_t limit = has_outer_end ? MIN(divider->open->until, next) : next;

		if (end < limit && span_trim(contents_range(divider->contents, end, limit)).len)
			divide(divider, (struct division){ end, end, .is_resumed = true },
			       SPAN(""));
	}
}

static void add_heading(struct divider *divider, const struct section *section)
{
	close_entries(divider, section->start);
	for (; divider->open && (divider->open->is_entry || divider->open->level >= section->level);
	     close_section(divider))
		if (!divider->open->is_entry)
			divider->open->until = section->start;
	divide(divider,
	       (struct division){ section->start, section->body,
				  .until = section->level ? divider->contents->text.len
							  : section->end,
				  .level = section->level },
	       section->heading);
}

static void add_entry(struct divider *divider, const struct target *term)
{
	const struct contents *contents = divider->contents;
	struct span rest = contents_range(contents, term->start, term->end);
	struct span line = span_cut(&rest, '\n');

	if (term->start < contents->divisions[contents->count - 1].body || fence_of(line).len)
		return;
	close_entries(divider, term->start);

	struct division *last = &contents->divisions[contents->count - 1];

	/* Terms that share a definition lie side by side. */
	bool shares = last == divider->open && last->is_entry && last->until == term->end;

	divider->sharers = shares ? divider->sharers + 1 : 0;
	if (divider->sharers >= SHARERS_MAX)
		return;
	if (shares && !span_trim(contents_range(contents, last->body, term->start)).len)
		close_section(divider);
	if (divider->open && divider->open->depth >= DEPTH_MAX)
		return;
	divide(divider,
	       (struct division){ term->start, term->end - rest.len, .until = term->end,
				  .level = divider->open ? divider->open->level + 1
							 : divider->top_level,
				  .is_entry = true },
	       span_after(line, line_prefix_length(line)));
}

static void divide_all(struct contents *contents, const struct sections *sections)
{
	struct divider divider = { contents,
				   .top_level = sections->count > 1 ? SECTION_LEVELS : 1 };
	size_t next = 0;

	/* An entry may be followed by resumed text. */
	contents->divisions =
		xcalloc(sections->count + 2 * contents->target_count, sizeof(struct division));
	for (size_t i = 0; i < sections->count; i++)
		divider.top_level =
			MIN(divider.top_level, sections->items[i].level ?: SECTION_LEVELS);
	for (size_t i = 0; i < sections->count; i++) {
		add_heading(&divider, &sections->items[i]);
		for (; next < contents->target_count; next++) {
			const struct target *target = &contents->targets[next];

			if (target->kind != PLACE_TERM || target->end == target->start)
				continue;
			if (target->start >= sections->items[i].end)
				break;
			add_entry(&divider, target);
		}
	}
	close_entries(&divider, contents->text.len);
	span_map_release(&divider.slug_uses);
}

struct division *contents_division_at(const struct contents *contents, size_t offset)
{
	size_t low = 0, high = contents->count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		*(contents->divisions[middle].start <= offset ? &low : &high) = middle;
	}
	return &contents->divisions[low];
}

struct contents contents_of(struct span markdown, const char *anchors)
{
	AUTO(sections) struct sections sections = sections_split(markdown);
	struct contents contents = { markdown };
	bool has_lines = anchors && strstr(anchors, "\t\t");

	if (has_lines)
		read_targets(&contents, anchors);
	divide_all(&contents, &sections);
	if (anchors && !has_lines)
		read_targets_by_heading(&contents, anchors);
	for (size_t i = 0; i < contents.target_count; i++) {
		struct target target = contents.targets[i];
		struct division *division = contents_division_at(&contents, target.start);

		/* A heading's own id names it better than that of something around it. */
		if (division->level && division->start == target.start && target.ids.len &&
		    (!division->id.len || target.kind == PLACE_HEADING))
			division->id = span_cut(&target.ids, ' ');
	}
	return contents;
}
