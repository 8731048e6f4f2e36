/* Takes inline markup out of Markdown, a paragraph at a time. Code and math stay as they are. */
#include "extract/markdown/trim.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/markdown/fences.h"

/* Openers past this many, not yet closed, are taken for text. */
#define OPENERS_MAX 32
#define TICKS_MAX 64

struct opener {
	size_t at, len;
	char kind; /* '*', '_', '[', or '!' for an image */
};

struct trimmer {
	struct span line;
	bool *deleted; /* for each byte of the line */
	struct opener openers[OPENERS_MAX];
	size_t opener_count;
	/* A search that ran to the end of the line in vain is not made again. */
	bool no_ticks[TICKS_MAX], no_parenthesis, no_dollar;
};

static char char_at(const struct trimmer *t, size_t at)
{
	return at < t->line.len ? t->line.data[at] : ' ';
}

static size_t delete_bytes(struct trimmer *t, size_t at, size_t len)
{
	memset(t->deleted + at, true, len);
	return at + len;
}

static void push_opener(struct trimmer *t, struct opener opener)
{
	if (t->opener_count < OPENERS_MAX)
		t->openers[t->opener_count++] = opener;
}

/* Forgets the openers after the last of either kind, and returns that one, or NULL. */
static struct opener *unwind_to(struct trimmer *t, char kind, char other_kind)
{
	for (size_t i = t->opener_count; i--;) {
		if (t->openers[i].kind == kind || t->openers[i].kind == other_kind) {
			t->opener_count = i + 1;
			return &t->openers[i];
		}
	}
	return NULL;
}

/* Each of these handles what starts at `at`, and returns the place after it. */

static size_t trim_code(struct trimmer *t, size_t at)
{
	size_t ticks = run_length(t->line, at);

	if (ticks >= TICKS_MAX || t->no_ticks[ticks])
		return at + ticks;
	for (size_t end = at + ticks, run; end < t->line.len; end += run) {
		run = run_length(t->line, end);
		if (t->line.data[end] == '`' && run == ticks) {
			size_t pad = char_at(t, at + ticks) == ' ' && char_at(t, end - 1) == ' ' &&
				     end - at - ticks > 2;

			delete_bytes(t, at, ticks + pad);
			return delete_bytes(t, end - pad, ticks + pad);
		}
	}
	t->no_ticks[ticks] = true;
	return at + ticks;
}

static size_t skip_math(struct trimmer *t, size_t at)
{
	size_t start = at + run_length(t->line, at);
	const char *close =
		t->no_dollar ? NULL : memchr(t->line.data + start, '$', t->line.len - start);
	size_t end = close ? (size_t)(close - t->line.data) : 0;

	t->no_dollar = !close;
	if (!close || !text_is_formula(span_after(span_first(t->line, end), start),
				       span_after(t->line, end + 1)))
		return start;
	return end + run_length(t->line, end);
}

static size_t trim_emphasis(struct trimmer *t, size_t at)
{
	char kind = t->line.data[at];
	size_t end = at + run_length(t->line, at);
	struct span before = utf8_last(span_first(t->line, at));
	struct span after = utf8_first(span_after(t->line, end), 1);
	bool word_before = text_has_alnum(before), word_after = text_has_alnum(after);
	bool space_before = !span_trim(before).len, space_after = !span_trim(after).len;
	bool opens = !space_after && (!word_before || (word_after && kind == '*'));
	bool closes = !space_before && (!word_after || (word_before && kind == '*'));

	for (struct opener *opener; closes && at < end && (opener = unwind_to(t, kind, kind));) {
		size_t len = MIN(opener->len, end - at);

		opener->len -= len;
		t->opener_count -= !opener->len;
		delete_bytes(t, opener->at + opener->len, len);
		at = delete_bytes(t, at, len);
	}
	if (opens && at < end)
		push_opener(t, (struct opener){ at, end - at, kind });
	return end;
}

/* The place after the ")" that matches the "(" at `at`, or 0. */
static size_t target_end(struct trimmer *t, size_t at)
{
	for (size_t depth = 0; !t->no_parenthesis && at < t->line.len; at++) {
		char c = t->line.data[at];

		at += c == '\\';
		depth += c == '(';
		if (c == ')' && --depth == 0)
			return at + 1;
	}
	t->no_parenthesis = true;
	return 0;
}

static size_t trim_link(struct trimmer *t, size_t at)
{
	size_t count = t->opener_count;
	struct opener *opener = unwind_to(t, '[', '!');
	size_t end = opener && char_at(t, at + 1) == '(' ? target_end(t, at + 1) : 0;

	if (!opener)
		return at + 1;
	if (!end) {
		/* Plain brackets do not cut off the emphasis that opened inside them. */
		memmove(opener, opener + 1, (count - t->opener_count) * sizeof(*opener));
		t->opener_count = count - 1;
		return at + 1;
	}
	t->opener_count--;
	delete_bytes(t, opener->at, opener->kind == '!' ? at - opener->at : 1);
	return delete_bytes(t, at, end - at);
}

/* The tags that stand in for stars, and the brackets of a link that shows its own address. */
static size_t trim_tag(struct trimmer *t, size_t at)
{
	static const char *const tags[] = { "<strong>", "</strong>", "<em>", "</em>" };
	struct span rest = span_after(t->line, at);
	size_t len = 1;

	FOR_EACH(tag, tags)
		if (span_starts(rest, *tag))
			return delete_bytes(t, at, strlen(*tag));
	if (!span_starts(rest, "<http://") && !span_starts(rest, "<https://"))
		return at + 1;
	while (!strchr("<> ", char_at(t, at + len)))
		len++;
	if (char_at(t, at + len) != '>')
		return at + 1;
	delete_bytes(t, at, 1);
	return delete_bytes(t, at + len, 1);
}

static size_t trim_next(struct trimmer *t, size_t at)
{
	switch (t->line.data[at]) {
	case '\\':
		return at + 2;
	case '`':
		return trim_code(t, at);
	case '$':
		return skip_math(t, at);
	case '*':
	case '_':
		return trim_emphasis(t, at);
	case '!':
		if (char_at(t, at + 1) != '[')
			return at + 1;
		push_opener(t, (struct opener){ at, 2, '!' });
		return at + 2;
	case '[':
		push_opener(t, (struct opener){ at, 1, '[' });
		return at + 1;
	case ']':
		return trim_link(t, at);
	case '<':
		return trim_tag(t, at);
	default:
		return at + 1;
	}
}

static void add_trimmed(struct buf *out, struct span line, size_t start)
{
	AUTO_FREE bool *deleted = xcalloc(line.len + 1, sizeof(*deleted));
	struct trimmer t = { .line = line, .deleted = deleted };
	size_t hashes = char_at(&t, start) == '#' ? run_length(line, start) : 0;

	if (hashes && hashes <= 6 && ascii_is_space(char_at(&t, start + hashes)))
		start = delete_bytes(&t, start, hashes + run_length(line, start + hashes));
	for (size_t at = start; at < line.len;)
		at = trim_next(&t, at);
	for (size_t at = 0; at < line.len; at++)
		if (!deleted[at])
			buf_add_char(out, line.data[at]);
}

/* Whether the first line of `rest` carries on the text above it. */
static bool continues_paragraph(struct span rest)
{
	struct span line = span_cut(&rest, '\n');
	size_t start = line_prefix_length(line);
	struct span text = span_trim(span_after(line, start));

	return text.len && !strchr("#|", text.data[0]) && !fence_of(text).len &&
	       strspn(line.data, " \t>") >= start;
}

void extract_trim(struct buf *out, struct span markdown)
{
	struct fences fences = { 0 };

	while (markdown.len) {
		size_t before = markdown.len;
		struct span line = span_cut(&markdown, '\n');
		size_t start = line_prefix_length(line);
		struct span text = span_after(line, start);

		if (fences_take_line(&fences, line)) {
			buf_add_span(out, line);
		} else {
			/* A link or an emphasis may span lines. */
			while (span_trim(text).len && text.data[0] != '#' &&
			       continues_paragraph(markdown))
				line.len += 1 + span_cut(&markdown, '\n').len;
			add_trimmed(out, line, start);
		}
		buf_add_repeated(out, '\n', line.len < before);
	}
}
