#include "extract/parts/sentences.h"

#include "extract/parts/pieces.h"

/* "e.g. This" and "J. Smith" go on. */
static bool ends_abbreviation(struct span before)
{
	return before.len < 2 || (ascii_is_alpha(before.data[before.len - 1]) &&
				  strchr(" .", before.data[before.len - 2]));
}

/* The length up to the next sentence of the line, or 0 if none ends within it. */
static size_t sentence_length(struct span line)
{
	static const char *const stops[] = { "。", "！", "？", "।" };
	size_t brackets = 0;
	bool is_code = false;

	for (size_t at = 0; at < line.len; at++) {
		char c = line.data[at];

		is_code ^= c == '`';
		brackets += c == '[' && !is_code;
		brackets -= c == ']' && !is_code && brackets;
		if (is_code || brackets)
			continue;
		FOR_EACH(stop, stops)
			if (c == **stop && span_starts(span_after(line, at), *stop))
				return at + strlen(*stop);
		if ((c != '.' && c != '!' && c != '?') ||
		    at < line_prefix_length(span_first(line, 40)) ||
		    (c == '.' && ends_abbreviation(span_first(line, at))))
			continue;

		size_t end = at + 1 + (at + 1 < line.len && line.data[at + 1] == ')');

		if (end == line.len)
			return end;
		if (line.data[end] == ' ' && end + 1 < line.len &&
		    !(line.data[end + 1] >= 'a' && line.data[end + 1] <= 'z'))
			return end + 1;
	}
	return 0;
}

static bool is_row(struct span line)
{
	return span_starts(span_trim(line), "|");
}

enum ending { MID_SENTENCE, AFTER_SENTENCE, AFTER_BLOCK };

/* Takes a line, or the next sentence of one. */
static enum ending advance(struct sentences *sentences, size_t most)
{
	struct span whole = sentences->rest;
	struct span line = sentences->line_left ? span_first(whole, sentences->line_left)
						: span_cut(&whole, '\n');
	struct span after = span_after(sentences->rest, line.len + 1);
	bool was_code = sentences->fences.open.len, starts_line = !sentences->line_left;
	bool is_code = starts_line ? fences_take_line(&sentences->fences, line) : was_code;
	size_t len = is_code || (starts_line && is_row(line))
			     ? 0
			     : sentence_length(span_first(line, most));

	if (!len && line.len > most)
		len = pieces_next(&(struct pieces){ line }, most).len;
	sentences->line_left = len ? line.len - len : 0;
	if (sentences->line_left) {
		sentences->rest = span_after(sentences->rest, len);
		return AFTER_SENTENCE;
	}
	sentences->rest = after;
	if (is_code && !was_code)
		sentences->opening = line;
	if (sentences->fences.open.len)
		return MID_SENTENCE;

	struct span next = after, next_line = span_cut(&next, '\n');

	if (is_row(line) && is_row(next_line)) {
		if (sentences->opening.len)
			return AFTER_SENTENCE;
		sentences->opening = (struct span){ line.data, line.len + 1 + next_line.len };
		sentences->rest = span_after(after, next_line.len + 1);
		return MID_SENTENCE;
	}
	sentences->opening = SPAN("");
	if (!span_trim(line).len)
		return AFTER_BLOCK;
	/* A line that is only wrapped goes on, and a blank one stays with the block before it. */
	return span_trim(next_line).len && (len || line_prefix_length(span_trim(next_line)))
		       ? AFTER_SENTENCE
		       : MID_SENTENCE;
}

struct piece sentences_next(struct sentences *sentences, size_t enough, size_t most)
{
	struct piece piece = { sentences->rest, sentences->opening };
	size_t len = 0;

	while (sentences->rest.len && len < most) {
		enum ending ending = advance(sentences, most);

		len = piece.text.len - sentences->rest.len;
		if (ending != MID_SENTENCE && len >= (ending == AFTER_BLOCK ? enough / 3 : enough))
			break;
	}
	piece.text.len = len;
	piece.closing = sentences->fences.open;
	return piece;
}
