#include "extract/markdown/passages.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "base/words.h"
#include "extract/markdown/cutter.h"
#include "extract/markdown/fences.h"
#include "extract/markdown/signposts.h"
#include "extract/markdown/trim.h"

/* A passage ends at the first gap between blocks after this, so that several fit a small budget. */
#define PASSAGE_BYTES 400
/* A table or list that reaches this is cut between its rows. */
#define PASSAGE_LONG_BYTES 2000
#define PASSAGE_MAX_BYTES 6000
#define SCRAP_BYTES 120
#define SUMMARY_CHARS 160

/* Each passage repeats its path, so a page with more headings is cut by size alone. */
#define SECTIONS_MAX 20000

struct indexer {
	const struct signposts *signposts;
	void (*take)(void *arg, const struct passage *passage);
	void *arg;
	enum passage_role role; /* of every passage, if the page's name gives it away */

	const struct division *division; /* in hand */
	bool is_first, wants_only_first;
};

/* A short bold line that is no sentence heads what follows it, as a term without an id does. */
static bool is_label(struct span line)
{
	return line.len < SCRAP_BYTES && span_starts(line, "**") && !span_ends(line, ".") &&
	       !span_find(line, ":**") && !span_find(line, "**:");
}

static char *heading_words_of(const char *title, const struct division *section, struct span text)
{
	AUTO(buf) struct buf words = { 0 };
	struct span line = span_cut(&text, '\n');

	if (section && section->is_entry && section->parent && section->parent->is_entry)
		buf_addf(&words, "%.*s ", SPAN_ARGS(section_name(section->parent)));
	if (is_label(line) && !(section && section->is_entry))
		extract_trim(&words, line);
	else
		buf_add_span(&words,
			     section && section->level ? section_name(section) : span_of(title));
	return words_for_index(buf_span(&words));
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

static void emit(const struct indexer *indexer, struct span source, struct span text)
{
	const struct signposts *signposts = indexer->signposts;
	const struct division *section = division_owner(indexer->division);
	bool is_copy = span_same(text, source);
	AUTO_FREE char *own_text = span_dup(is_copy ? SPAN("") : text);
	AUTO(buf) struct buf path = { 0 }, trimmed = { 0 };

	section_add_path(&path, signposts->title, section);
	extract_trim(&trimmed, text);

	struct span rest = text;
	bool opens = indexer->is_first || is_label(span_cut(&rest, '\n'));
	enum passage_role role = opens ? PASSAGE_OPENS : PASSAGE_GOES_ON;
	/* A section's first words tend to say what it is about, as its headings do. */
	AUTO_FREE char *about =
		xasprintf("%s %.*s", buf_string(&path),
			  SPAN_ARGS(utf8_first(buf_span(&trimmed), opens ? SUMMARY_CHARS : 0)));
	AUTO_FREE char *heading_words = heading_words_of(signposts->title, section, text);
	AUTO_FREE char *path_words = words_for_index(span_of(about));
	AUTO_FREE char *text_words = words_for_index(buf_span(&trimmed));
	AUTO_FREE char *anchor = signposts_anchor(signposts, section, source);

	indexer->take(indexer->arg, &(struct passage){
					    .start = source.data - signposts->contents->text.data,
					    .length = (int64_t)source.len,
					    .text = own_text,
					    .role = indexer->role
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

/* Whether a passage of `len` bytes ends at the blank line between the line `last` and `rest`. */
static bool ends_between(size_t len, struct span last, struct span rest)
{
	struct span start = span_first(rest, PASSAGE_BYTES), next = span_cut(&start, '\n');

	if (span_equals(last, "---") || (is_label(next) && !is_label(last)))
		return len >= SCRAP_BYTES / 2;
	/* Code stays with the words that bring it in, and a last scrap with what it follows. */
	return len >= PASSAGE_BYTES && rest.len >= SCRAP_BYTES && !is_label(last) &&
	       !span_equals(next, "---") &&
	       (len >= 2 * PASSAGE_BYTES || !(span_ends(last, ":") || fence_of(next).len));
}

static bool take_piece(void *arg, struct span source, struct span text)
{
	struct indexer *indexer = arg;
	size_t rule =
		span_ends(source, "\n\n---") && span_ends(text, "\n\n---") ? strlen("\n\n---") : 0;

	emit(indexer, span_first(source, source.len - rule), span_first(text, text.len - rule));
	indexer->is_first = false;
	return !indexer->wants_only_first;
}

static void emit_range(struct indexer *indexer, size_t start, size_t end)
{
	struct cutter cutter = { PASSAGE_MAX_BYTES, PASSAGE_LONG_BYTES, PASSAGE_BYTES,
				 ends_between,	    take_piece,		indexer };

	indexer->is_first = !indexer->division->is_resumed;
	cutter_run(&cutter, contents_range(indexer->signposts->contents, start, end));
}

static void emit_division(struct indexer *indexer, const struct division *division)
{
	const struct contents *contents = indexer->signposts->contents;
	bool is_bare = !span_trim(contents_range(contents, division->body, division->end)).len;
	bool keeps_heading = division->is_entry || (is_bare && division->until <= division->end);

	indexer->division = division;
	/* An entry keeps its signature, and one of several terms has their definition's start. */
	indexer->wants_only_first = division->is_entry && is_bare;
	emit_range(indexer, keeps_heading ? division->start : division->body,
		   indexer->wants_only_first ? division->until : division->end);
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
	AUTO(contents) struct contents contents = contents_of(markdown, anchors);
	AUTO(signposts) struct signposts signposts = signposts_of(&contents, title);
	struct indexer indexer = { &signposts, take, arg, page_role(span_of(url)),
				   &(struct division){ .is_resumed = true } };

	if (contents.count > SECTIONS_MAX)
		emit_range(&indexer, 0, markdown.len);
	else
		FOR_EACH_DIVISION(division, &contents)
			emit_division(&indexer, division);
}
