#include "extract/markdown/passages.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "base/words.h"
#include "extract/common/span_map.h"
#include "extract/markdown/contents.h"
#include "extract/markdown/fences.h"
#include "extract/markdown/trim.h"

/* A passage ends at the first gap between blocks after this, so that several fit a small budget. */
#define PASSAGE_BYTES 400
/* A table, list or paragraph that would take it past this is cut between its lines. */
#define PASSAGE_LONG_BYTES 2000
#define PASSAGE_MAX_BYTES 6000
#define SCRAP_BYTES 120
#define SUMMARY_CHARS 160

/* Each passage repeats its path, so a page with more headings is cut by size alone. */
#define SECTIONS_MAX 20000

struct cutter {
	struct contents contents;
	char *title;
	void (*take)(void *arg, const struct passage *passage);
	void *arg;
	enum passage_role role; /* of every passage, if the page's name gives it away */
	struct span_map
		targets; /* from the bytes of an offset, to the number of what starts there */
};

static void cutter_release(struct cutter *cutter)
{
	contents_release(&cutter->contents);
	free(cutter->title);
	span_map_release(&cutter->targets);
}
DEFINE_AUTO_RELEASE(cutter)

static struct span offset_key(const size_t *offset)
{
	return (struct span){ (const char *)offset, sizeof(*offset) };
}

/* "dumps(obj, indent=None)" is called dumps. */
static struct span name_in(const char *heading)
{
	struct span rest = span_of(heading), name = span_trim(span_cut(&rest, '('));

	return name.len ? name : span_of(heading);
}

static struct span name_of(const struct division *section)
{
	return section->is_entry ? name_in(section->heading) : span_of(section->heading);
}

static void add_path(struct buf *path, const struct cutter *cutter, const struct division *section)
{
	if (!section) {
		buf_add_string(path, cutter->title);
		return;
	}
	add_path(path, cutter, section->parent);

	const char *above = section->parent ? section->parent->heading : cutter->title;

	if (*section->heading && strcmp(section->heading, above) != 0)
		buf_addf(path, "%s%.*s", path->len ? " > " : "", SPAN_ARGS(name_of(section)));
}

/* A short bold line that is no sentence heads what follows it, as a term without an id does. */
static bool is_label(struct span line)
{
	return line.len < SCRAP_BYTES && span_starts(line, "**") && !span_ends(line, ".") &&
	       !span_find(line, ":**") && !span_find(line, "**:");
}

static char *heading_words_of(const struct cutter *cutter, const struct division *section,
			      struct span text)
{
	AUTO(buf) struct buf words = { 0 };
	struct span line = span_cut(&text, '\n');

	if (section && section->is_entry && section->parent && section->parent->is_entry)
		buf_addf(&words, "%.*s ", SPAN_ARGS(name_of(section->parent)));
	if (is_label(line) && !(section && section->is_entry))
		extract_trim(&words, line);
	else
		buf_add_span(&words,
			     section && section->level ? name_of(section) : span_of(cutter->title));
	return words_for_index(buf_span(&words));
}

static char *anchor_of(const struct cutter *cutter, const struct division *section, size_t start)
{
	size_t number = span_map_get(&cutter->targets, offset_key(&start));

	if (number && !(section && section->level && start <= section->body + 1)) {
		struct span ids = cutter->contents.targets[number - 1].ids;

		return span_dup(span_cut(&ids, ' '));
	}
	return span_dup(!section	  ? SPAN("")
			: section->id.len ? section->id
					  : span_of(section->slug));
}

/* Most of its letters are those of links, as in an index or a table of contents. */
static bool is_links(struct span text, struct span trimmed)
{
	size_t linked = 0, links = 0, opening = 0;

	for (size_t i = 0; i + 1 < text.len; i++) {
		if (text.data[i] == '[')
			opening = i;
		if (text.data[i] == ']' && text.data[i + 1] == '(') {
			linked += i - opening;
			opening = i;
			links++;
		}
	}
	return links >= 3 && linked * 10 > trimmed.len * 6;
}

static void emit(const struct cutter *cutter, const struct division *division, struct span text,
		 bool is_first)
{
	const struct division *section = division_owner(division);
	size_t start = (size_t)(text.data - cutter->contents.text.data);
	AUTO(buf) struct buf path = { 0 }, trimmed = { 0 };

	add_path(&path, cutter, section);
	extract_trim(&trimmed, text);

	struct span rest = text;
	bool opens = (is_first && !division->is_resumed) || is_label(span_cut(&rest, '\n'));
	enum passage_role role = opens ? PASSAGE_OPENS : PASSAGE_GOES_ON;
	/* A section's first words tend to say what it is about, as its headings do. */
	AUTO_FREE char *about =
		xasprintf("%s %.*s", buf_string(&path),
			  SPAN_ARGS(utf8_first(buf_span(&trimmed), opens ? SUMMARY_CHARS : 0)));
	AUTO_FREE char *heading_words = heading_words_of(cutter, section, text);
	AUTO_FREE char *path_words = words_for_index(span_of(about));
	AUTO_FREE char *text_words = words_for_index(buf_span(&trimmed));
	AUTO_FREE char *anchor = anchor_of(cutter, section, start);

	cutter->take(cutter->arg, &(struct passage){
					  .start = (int64_t)start,
					  .length = (int64_t)text.len,
					  .role = cutter->role
							  ?: is_links(text, buf_span(&trimmed))
							     ? PASSAGE_POINTS_ELSEWHERE
							     : role,
					  .path = buf_string(&path),
					  .anchor = anchor,
					  .heading_words = heading_words,
					  .path_words = path_words,
					  .text_words = text_words,
				  });
}

/* At a line's end, else at a space, else between two characters. */
static size_t forced_length(struct span text)
{
	const char *middle = text.data + PASSAGE_MAX_BYTES / 2;
	const char *gap = memrchr(middle, '\n', PASSAGE_MAX_BYTES / 2)
				  ?: memrchr(middle, ' ', PASSAGE_MAX_BYTES / 2);
	struct span most = span_first(text, PASSAGE_MAX_BYTES);

	return gap ? (size_t)(gap + 1 - text.data) : most.len - utf8_last(most).len;
}

/* Whether a passage of `len` bytes ends at the blank line between the line `last` and `rest`. */
static bool ends_between(size_t len, struct span last, struct span rest)
{
	size_t left = rest.len;
	struct span next = span_cut(&rest, '\n');

	if (span_equals(last, "---") || (is_label(next) && !is_label(last)))
		return len >= SCRAP_BYTES / 2;
	/* Code stays with the words that bring it in, and a last scrap with what it follows. */
	return len >= PASSAGE_BYTES && left >= SCRAP_BYTES && !is_label(last) &&
	       !span_equals(next, "---") &&
	       (len >= 2 * PASSAGE_BYTES || !(span_ends(last, ":") || fence_of(next).len));
}

static bool starts_row_or_item(struct span text)
{
	return span_starts(text, "|") || span_starts(text, "- ");
}

/* `fences` is moved to the end of the passage. */
static size_t passage_length(struct span text, struct fences *fences)
{
	struct span most =
		text.len > PASSAGE_MAX_BYTES ? span_first(text, forced_length(text)) : text;
	struct span last = SPAN("");
	size_t between_rows = 0;

	for (struct span rest = most; rest.len;) {
		struct span line = span_cut(&rest, '\n');
		size_t len = most.len - rest.len;
		bool is_code = fences_take_line(fences, line), is_blank = !span_trim(line).len;

		if (!is_code && is_blank &&
		    ends_between(len, last, span_first(span_after(text, len), PASSAGE_BYTES)))
			return len;
		if (!is_code && !between_rows && len >= PASSAGE_BYTES && starts_row_or_item(rest))
			between_rows = len;
		if (!is_code && between_rows && len >= PASSAGE_LONG_BYTES)
			return between_rows;
		last = is_blank ? last : line;
	}
	return most.len;
}

static void emit_parts(const struct cutter *cutter, const struct division *division,
		       struct span text)
{
	struct fences fences = { 0 };

	for (bool is_first = true; text.len;) {
		struct span part = span_first(text, passage_length(text, &fences));

		text = span_after(text, part.len);
		part = span_trim(part);
		if (span_ends(part, "\n\n---"))
			part.len -= strlen("\n\n---");
		if (part.len) {
			emit(cutter, division, part, is_first);
			is_first = false;
		}
	}
}

static void emit_division(const struct cutter *cutter, const struct division *division)
{
	const struct contents *contents = &cutter->contents;
	bool is_bare = !span_trim(contents_range(contents, division->body, division->end)).len;

	/* An entry keeps its signature, and one of several terms has their definition's start. */
	if (division->is_entry && is_bare) {
		struct span all = contents_range(contents, division->start, division->until);

		all.len = passage_length(all, &(struct fences){ 0 });
		emit(cutter, division, span_trim(all), true);
	} else if (division->is_entry || (is_bare && division->until <= division->end)) {
		emit_parts(cutter, division,
			   contents_range(contents, division->start, division->end));
	} else {
		emit_parts(cutter, division,
			   contents_range(contents, division->body, division->end));
	}
}

/* By the names that generators and custom give to such pages. */
static enum passage_role page_role(struct span url)
{
	struct span path = span_cut(&url, '?');

	for (int i = 0; i < 3; i++)
		span_cut(&path, '/');
	while (path.len) {
		struct span file = span_cut(&path, '/'), ending = file,
			    name = span_cut(&ending, '.');

		if (span_starts(name, "genindex") || span_equals(file, "print.html") ||
		    span_is_among(
			    name,
			    "py-modindex bookindex index-all allclasses-index print_page _print"))
			return PASSAGE_POINTS_ELSEWHERE;
		if (span_starts(name, "release") ||
		    span_is_among_nocase(name, "changelog changes whatsnew whats-new"))
			return PASSAGE_TELLS_HISTORY;
	}
	return PASSAGE_GOES_ON;
}

void passages_cut(struct span markdown, const char *url, const char *title, const char *anchors,
		  void (*take)(void *arg, const struct passage *passage), void *arg)
{
	AUTO(cutter)
	struct cutter cutter = { contents_of(markdown, anchors),
				 heading_plain(span_of(title), false), take, arg,
				 page_role(span_of(url)) };

	for (size_t i = cutter.contents.target_count; i--;)
		if (cutter.contents.targets[i].kind != PLACE_INLINE)
			*span_map_add(&cutter.targets,
				      offset_key(&cutter.contents.targets[i].start)) = i + 1;
	if (cutter.contents.count > SECTIONS_MAX)
		emit_parts(&cutter, &(struct division){ .is_resumed = true }, markdown);
	else
		FOR_EACH_DIVISION(division, &cutter.contents)
			emit_division(&cutter, division);
}
