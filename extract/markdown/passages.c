#include "extract/markdown/passages.h"

#include "base/strlist.h"
#include "base/utf8.h"
#include "base/words.h"
#include "extract/markdown/fences.h"
#include "extract/markdown/sections.h"
#include "extract/markdown/trim.h"

/* A passage ends at the first gap between blocks after the one, and anywhere at the other. */
#define PASSAGE_BYTES 2000
#define PASSAGE_MAX_BYTES 6000

/* Each passage repeats its path, so a page with more headings is cut by size alone. */
#define SECTIONS_MAX 20000

struct cutter {
	struct span markdown;
	void (*take)(void *arg, const struct passage *passage);
	void *arg;
	struct strlist path; /* the title, and then a heading or "" for each level */
};

static void enter(struct strlist *path, const struct section *section)
{
	while (path->count > (size_t)section->level)
		free(path->items[--path->count]);
	while (path->count < (size_t)section->level)
		strlist_add(path, "");
	strlist_add_owned(path, heading_plain(section->heading, true));
}

/* Returns the last of the steps. */
static const char *add_path(struct buf *out, const struct strlist *path)
{
	const char *last = "";

	for (size_t i = 0; i < path->count; i++)
		if (*path->items[i] && strcmp(path->items[i], last) != 0) {
			last = path->items[i];
			buf_addf(out, "%s%s", out->len ? " > " : "", last);
		}
	return last;
}

static void emit(const struct cutter *cutter, struct span text)
{
	AUTO(buf) struct buf path = { 0 }, trimmed = { 0 };
	AUTO_FREE char *heading_words = words_for_index(span_of(add_path(&path, &cutter->path)));
	AUTO_FREE char *path_words = words_for_index(buf_span(&path));

	extract_trim(&trimmed, text);

	AUTO_FREE char *text_words = words_for_index(buf_span(&trimmed));

	cutter->take(cutter->arg,
		     &(struct passage){ text.data - cutter->markdown.data, (int64_t)text.len,
					buf_string(&path), heading_words, path_words, text_words });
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

/* `fences` is moved to the end of the passage. */
static size_t passage_length(struct span text, struct fences *fences)
{
	struct span most =
		text.len > PASSAGE_MAX_BYTES ? span_first(text, forced_length(text)) : text;

	for (struct span rest = most; rest.len;) {
		struct span line = span_cut(&rest, '\n');
		size_t len = most.len - rest.len;

		/* A last scrap stays with what it follows. */
		if (!fences_take_line(fences, line) && !span_trim(line).len &&
		    len >= PASSAGE_BYTES && text.len - len >= PASSAGE_BYTES / 4)
			return len;
	}
	return most.len;
}

static void emit_parts(const struct cutter *cutter, struct span text)
{
	struct fences fences = { 0 };

	while (text.len) {
		struct span part = span_first(text, passage_length(text, &fences));

		text = span_after(text, part.len);
		if (span_trim(part).len)
			emit(cutter, span_trim(part));
	}
}

void passages_cut(struct span markdown, const char *title,
		  void (*take)(void *arg, const struct passage *passage), void *arg)
{
	AUTO(sections) struct sections sections = sections_split(markdown);
	struct cutter cutter = { markdown, take, arg };

	strlist_add_owned(&cutter.path, heading_plain(span_of(title), false));
	if (sections.count > SECTIONS_MAX) {
		sections.items[0] = (struct section){ .end = markdown.len };
		sections.count = 1;
	}
	for (size_t i = 0; i < sections.count; i++) {
		const struct section *section = &sections.items[i];
		struct span so_far = span_first(markdown, section->end);
		bool has_children = i + 1 < sections.count && section[1].level > section->level;

		if (section->level)
			enter(&cutter.path, section);
		/* A heading with nothing under it is found by its subsections' paths, or as itself.
		 */
		if (span_trim(span_after(so_far, section->body)).len)
			emit_parts(&cutter, span_after(so_far, section->body));
		else if (!has_children)
			emit_parts(&cutter, span_after(so_far, section->start));
	}
	strlist_release(&cutter.path);
}
