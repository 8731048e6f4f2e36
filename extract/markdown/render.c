/* Chooses delimiters, and escapes only what a GFM parser would otherwise take for markup. */
#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/markdown/inline.h"

/* A symbol counts as punctuation only from CommonMark 0.31 on, so neither is relied upon. */
enum neighbour { SPACE, PUNCTUATION, SYMBOL, WORD };

struct renderer {
	struct buf *out;
	const char *start, *end;
	enum inline_place place;
	const char *link_start; /* NULL outside a link's text */
	const char *last_underscore;
	bool stars_pair, tildes_pair, backticks_pair, has_strike, has_at_sign;
};

static const char *const openers[] = { "",	"[",	 "**",	     "*",    "~~",
				       "<sup>", "<sub>", "<strong>", "<em>", "<del>" };
static const char *const closers[] = { "",	 "]",	   "**",	"*",	 "~~",
				       "</sup>", "</sub>", "</strong>", "</em>", "</del>" };

static const bool needs_a_look[256] = {
	[0 ... 0x1F] = true, ['\\'] = true, ['*'] = true, ['_'] = true, ['`'] = true,
	['~'] = true,	     ['['] = true,  [']'] = true, ['('] = true, ['<'] = true,
	['&'] = true,	     ['!'] = true,  ['|'] = true,
};

static bool is_mark(char c)
{
	return (unsigned char)c < ' ';
}

static bool is_ascii_punctuation(char c)
{
	return c > ' ' && c < 0x7F && !ascii_is_alnum(c);
}

static enum neighbour kind_of(uint32_t c)
{
	if (c == ' ' || c == MARK_BREAK)
		return SPACE;
	if (c < 0x80)
		return ascii_is_alnum((int)c) ? WORD : PUNCTUATION;

	uint32_t category = U_GET_GC_MASK((UChar32)c);

	return category & U_GC_ZS_MASK	? SPACE
	       : category & U_GC_P_MASK ? PUNCTUATION
	       : category & U_GC_S_MASK ? SYMBOL
					: WORD;
}

static enum neighbour kind_before(const struct renderer *r, const char *at)
{
	struct span last = utf8_last((struct span){ r->start, (size_t)(at - r->start) });

	return last.len ? kind_of(utf8_next(&last)) : SPACE;
}

static enum neighbour kind_after(const struct renderer *r, const char *at)
{
	struct span rest = { at + 1, (size_t)(r->end - at - 1) };

	return rest.len ? kind_of(utf8_next(&rest)) : SPACE;
}

static bool flanks(enum neighbour outside, enum neighbour inside)
{
	return inside == WORD || (inside != SPACE && outside <= PUNCTUATION);
}

static bool is_delimited(int style)
{
	return style >= STYLE_STRONG && style <= STYLE_STRIKE;
}

/* GitHub's parser looks through tildes when it judges the stars beside them. */
static bool touches_tilde(const struct renderer *r, const char *at)
{
	const char neighbours[] = { at > r->start ? at[-1] : ' ', at[1] };

	FOR_EACH(c, neighbours)
		if (*c == '~' ||
		    ((*at & ~MARK_CLOSE) == STYLE_STRIKE && is_delimited(*c & ~MARK_CLOSE)))
			return true;
	return false;
}

static bool delimiters_work(const struct renderer *r, const char *open, const char *close,
			    bool nested)
{
	enum neighbour before = kind_before(r, open), first = kind_after(r, open);
	bool after_closer = open > r->start && is_delimited(open[-1] - MARK_CLOSE);
	bool after_opener =
		open > r->start && (open[-1] == STYLE_STRONG || open[-1] == STYLE_EMPHASIS);
	/* Inside other stars, an opener that could also close might close them. */
	bool could_close =
		before != SPACE && !after_opener && (before != PUNCTUATION || first != WORD);

	return flanks(before, first) && flanks(kind_after(r, close), kind_before(r, close)) &&
	       !after_closer && !(nested && could_close) && !touches_tilde(r, open) &&
	       !touches_tilde(r, close);
}

static void choose_delimiters(const struct renderer *r, char *marked)
{
	char *opened[STYLE_STRIKE + 1] = { 0 };

	for (char *at = marked; at < r->end; at++) {
		int style = *at & ~MARK_CLOSE;

		if (!is_delimited(style))
			continue;
		if (*at == style) {
			opened[style] = at;
			continue;
		}

		char *open = TAKE(opened[style]);

		if (open &&
		    !delimiters_work(r, open, at, opened[STYLE_STRONG] || opened[STYLE_EMPHASIS])) {
			*open += STYLE_STRONG_TAG - STYLE_STRONG;
			*at += STYLE_STRONG_TAG - STYLE_STRONG;
		}
	}
}

static bool starts_reference(const char *at)
{
	const char *name = at + (at[1] == '#' ? 2 : 1), *end = name;

	while (ascii_is_alnum(*end))
		end++;
	return end > name && *end == ';';
}

static bool follows_bracket(const struct renderer *r)
{
	return r->out->len && r->out->data[r->out->len - 1] == ']';
}

static bool is_between_spaces(const struct renderer *r, const char *at)
{
	return at > r->start && at[-1] == ' ' && at[1] == ' ';
}

static bool must_escape(const struct renderer *r, const char *at)
{
	switch (*at) {
	case '\\':
		return is_ascii_punctuation(at[1]) ||
		       (is_mark(at[1]) && (at[1] || r->place == IN_CELL));
	case '*':
		return r->stars_pair && !is_between_spaces(r, at);
	case '~':
		return r->tildes_pair && !is_between_spaces(r, at) &&
		       (r->has_strike || at[1] == '~' || kind_before(r, at) != SPACE);
	case '`':
		return r->backticks_pair;
	case '[':
		return r->link_start || at[1] == '^';
	case ']':
		return r->link_start;
	case '(':
		return follows_bracket(r);
	case '<':
		return ascii_is_alpha(at[1]) || at[1] == '/' || at[1] == '!' || at[1] == '?' ||
		       (r->has_at_sign && at[1] != ' ');
	case '&':
		return starts_reference(at);
	case '!':
		return at[1] == STYLE_LINK || (at[1] == MARK_LITERAL && at[2] == '[');
	default:
		return r->place == IN_CELL;
	}
}

/* A run of underscores is harmless unless it can open emphasis that a later one closes. */
static const char *add_underscores(struct renderer *r, const char *at)
{
	size_t len = strspn(at, "_");
	bool can_open = kind_before(r, at) != WORD && kind_after(r, at + len - 1) != SPACE;

	for (size_t i = 0; i < len; i++)
		buf_add_string(r->out, can_open && r->last_underscore >= at + len ? "\\_" : "_");
	return at + len;
}

/* How far into a line the character lies that would start a block, or -1. */
static ptrdiff_t block_start_in(const struct renderer *r, const char *line)
{
	size_t digits = strspn(line, "0123456789"), hashes = strspn(line, "#");
	size_t ruled = strspn(line, "-=_*|: ");

#define ENDS_WORD(c) ((c) == ' ' || (c) == MARK_BREAK || !(c))
	if (digits)
		return digits <= 9 && (line[digits] == '.' || line[digits] == ')') &&
				       ENDS_WORD(line[digits + 1])
			       ? (ptrdiff_t)digits
			       : -1;
	if (*line == '>' || (hashes && hashes <= 6 && ENDS_WORD(line[hashes])) ||
	    (*line && strchr("-+*", *line) && ENDS_WORD(line[1])) || strncmp(line, "~~~", 3) == 0 ||
	    (ruled && ENDS_WORD(line[ruled]) && (line > r->start || ruled >= 3)))
		return 0;
#undef ENDS_WORD
	/* A link's definition, an alert's name, or a task's box. */
	if (*line == '[' && line == r->start &&
	    (strstr(line, "]:") || line[1] == '!' ||
	     (line[1] && strchr(" xX", line[1]) && line[2] == ']')))
		return 0;
	return -1;
}

static const char *start_line(struct renderer *r, const char *line)
{
	ptrdiff_t offset = r->place == IN_PARAGRAPH ? block_start_in(r, line) : -1;

	if (offset < 0)
		return line;
	buf_add(r->out, line, (size_t)offset);
	buf_add(r->out, (char[]){ '\\', line[offset] }, 2);
	return line + offset + 1;
}

/* Even in a code span, a pipe would end a cell. */
static void add_verbatim(struct renderer *r, struct span text)
{
	while (r->place == IN_CELL && text.len && memchr(text.data, '|', text.len)) {
		buf_add_span(r->out, span_cut(&text, '|'));
		buf_add_string(r->out, "\\|");
	}
	buf_add_span(r->out, text);
}

static const char *add_enclosed(struct renderer *r, const char *at)
{
	const char *end = strchrnul(at, MARK_END);
	struct span text = { at + 1, (size_t)(end - at - 1) };
	size_t ticks = *at == MARK_CODE ? text_longest_run(text, '`') + 1 : 0;
	bool padded = ticks > 1 && (at[1] == '`' || end[-1] == '`');

	buf_add_repeated(r->out, '`', ticks);
	buf_add_repeated(r->out, ' ', padded);
	add_verbatim(r, text);
	buf_add_repeated(r->out, ' ', padded);
	buf_add_repeated(r->out, '`', ticks);
	/* "[^1]:" at the start of a line would define the footnote. */
	if (end[1] == ':' && follows_bracket(r) && (at == r->start || at[-1] == MARK_BREAK))
		buf_add_char(r->out, '\\');
	return end + 1;
}

/* A link that shows its own address is written once. Returns the place after it, or NULL. */
static const char *add_autolink(struct renderer *r, const char *at)
{
	const char *url = at + 1, *end = url;

	if (strncmp(url, "http://", 7) != 0 && strncmp(url, "https://", 8) != 0)
		return NULL;
	while (!is_mark(*end))
		end++;

	size_t len = (size_t)(end - url);

	if (*end != MARK_CLOSE + STYLE_LINK || strncmp(end + 3, url, len) != 0 ||
	    end[3 + len] != ')' || end[4 + len] != MARK_END || memchr(url, ';', len))
		return NULL;
	buf_addf(r->out, "<%.*s>", (int)len, url);
	return end + len + 5;
}

static const char *add_mark(struct renderer *r, const char *at)
{
	const char *after = NULL;

	if (*at == MARK_LITERAL || *at == MARK_CODE)
		return add_enclosed(r, at);
	if (*at == MARK_BREAK) {
		buf_add_string(r->out, r->place == IN_PARAGRAPH ? "  \n"
				       : r->place == IN_CELL	? "<br>"
								: " ");
		return start_line(r, at + 1);
	}
	if (*at == STYLE_LINK && (after = add_autolink(r, at)))
		return after;
	buf_add_string(r->out, (*at & MARK_CLOSE ? closers : openers)[*at & ~MARK_CLOSE]);
	if ((*at & ~MARK_CLOSE) == STYLE_LINK)
		r->link_start = *at == STYLE_LINK ? at : NULL;
	/* "[^" would start a footnote. */
	if (*at == STYLE_LINK && at[1] == '^')
		buf_add_char(r->out, '\\');
	return at + 1;
}

static bool has_char(const struct renderer *r, int c)
{
	return memchr(r->start, c, (size_t)(r->end - r->start));
}

static bool has_two(const struct renderer *r, char c)
{
	size_t count = 0;

	for (const char *at = r->start; count < 2 && (at = strchr(at, c)); at++)
		count += c == '`' || !is_between_spaces(r, at);
	return count == 2;
}

/* A lone delimiter has nothing to pair with, and needs no backslash. */
static void survey(struct renderer *r, char *marked)
{
	bool has_stars = has_char(r, STYLE_STRONG) || has_char(r, STYLE_EMPHASIS);

	r->has_strike = has_char(r, STYLE_STRIKE);
	r->stars_pair = has_stars || has_two(r, '*');
	r->tildes_pair = r->has_strike || has_two(r, '~');
	r->backticks_pair = has_char(r, MARK_CODE) || has_two(r, '`');
	r->has_at_sign = has_char(r, '@') && has_char(r, '>');
	r->last_underscore = has_char(r, '_') ? strrchr(r->start, '_') : r->start;
	if (has_stars || r->has_strike)
		choose_delimiters(r, marked);
}

/* A heading would lose a last word made of hashes. */
static void protect_closing_hashes(const struct renderer *r)
{
	const char *hashes = r->end;

	while (hashes > r->start && hashes[-1] == '#')
		hashes--;
	if (hashes < r->end && kind_before(r, hashes) == SPACE && !r->out->overflowed) {
		buf_set_len(r->out, r->out->len - 1);
		buf_add_string(r->out, "\\#");
	}
}

void inline_render(struct buf *marked, enum inline_place place, struct buf *out)
{
	struct renderer r = { out, marked->data, marked->data + marked->len, place };

	survey(&r, marked->data);
	for (const char *at = start_line(&r, r.start); at < r.end;) {
		const char *plain = at;

		while (!needs_a_look[(unsigned char)*at])
			at++;
		buf_add(out, plain, (size_t)(at - plain));
		if (at == r.end)
			break;
		if (is_mark(*at)) {
			at = add_mark(&r, at);
		} else if (*at == '_') {
			at = add_underscores(&r, at);
		} else {
			buf_add_repeated(out, '\\', must_escape(&r, at));
			buf_add_char(out, *at++);
		}
	}
	if (place == IN_HEADING)
		protect_closing_hashes(&r);
}
