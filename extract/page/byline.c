/* Which of the words around a story name its author. */
#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/page/credits.h"

#define NAME_MAX_WORDS 5
#define NAME_MAX_CHARS 48
#define IDEOGRAPHIC_NAME_MAX_CHARS 8
#define NAMES_MAX 12
#define LEAD_REACH_WORDS 10

#define BY_WORDS "by von par por di door av af przez"
/* These are followed by a colon or the like. */
#define AUTHOR_WORDS                                                                               \
	"author authors autor autorin autoren autora autore auteur auteure auteurs autrice text "  \
	"texte texto words Автор автор Авторы Текст 作者 记者 記者 撰文 文 著者 筆者 執筆 執筆者 ライター"
/* As in "More by", which leads to a list of stories. */
#define MORE_WORDS                                                                                 \
	"all more view see read learn reply alle alles mehr weitere tous plus voir todos más ver"
#define AND_WORDS "and und et y e en и & , 、"
/* What may stand in lower case within a name. */
#define PARTICLES "von van der den de del la le du da dos di bin al el zu v."

enum certainty { NOT_A_NAME, MAY_BE_THE_NAME, IS_THE_NAME };

static uint32_t first_char(struct span text)
{
	return text.len ? utf8_next(&text) : 0;
}

static struct span take_letters(struct span *rest)
{
	struct span start = *rest;

	for (struct span after = start; after.len; *rest = after) {
		if (ascii_is_alpha(after.data[0]))
			after = span_after(after, 1);
		else if (!(after.data[0] & 0x80) || !u_isalpha((UChar32)utf8_next(&after)))
			break;
	}
	return span_first(start, start.len - rest->len);
}

static struct span without_punctuation(struct span text)
{
	while (text.len && !ascii_is_alnum(text.data[0]) && !u_isalnum((UChar32)first_char(text)))
		utf8_next(&text);
	return text;
}

static bool is_label(struct span word, struct span after)
{
	/* Chinese and Japanese labels need no colon. */
	return !after.len || (word.data[0] & 0xF0) == 0xE0 ||
	       span_is_among(utf8_first(after, 1), ": ： / ／ | ｜ ・ ＝");
}

struct span byline_without_lead(struct span text)
{
	struct span rest = without_punctuation(text), word = take_letters(&rest);

	if (span_is_among_nocase(word, AUTHOR_WORDS)) {
		if (is_label(word, span_trim(rest)))
			return without_punctuation(rest);
		/* "Text by" and "Words by" */
		rest = span_trim(rest);
		word = take_letters(&rest);
	}
	if (span_is_among_nocase(word, BY_WORDS) &&
	    (is_label(word, span_trim(rest)) || ascii_is_space(rest.data[0])))
		return without_punctuation(rest);
	return text;
}

/* "By" starts the text, or follows a date, a divider or "Posted"; but not "Photo" or "Edited". */
static bool may_precede_lead(struct span word)
{
	return !word.len || !u_isalpha((UChar32)first_char(utf8_last(word))) ||
	       span_is_among_nocase(word, "am pm uhr") || says_published(word);
}

static bool find_lead(struct span text, struct span *after)
{
	struct span word = { 0 };

	for (int i = 0; text.len && i < LEAD_REACH_WORDS; i++) {
		*after = byline_without_lead(text);
		if (after->len < text.len && may_precede_lead(word))
			return true;
		next_word(&text, &word);
	}
	return false;
}

static bool is_name_char(uint32_t c)
{
	return u_isalnum((UChar32)c) || (U_GET_GC_MASK(c) & U_GC_M_MASK) || c == '.' || c == '-' ||
	       c == '\'' || c == '_' || c == U'’' || c == U'・';
}

/* So that the word before is another label, or the start of an address. */
static bool ends_label(struct span rest)
{
	return span_starts(rest, ":") || span_starts(rest, "：") || span_starts(rest, "@");
}

/* Takes words for as long as they could belong to a name. Only a marked one may be in lower case.
 */
static struct span take_name(struct span *rest, bool is_marked)
{
	struct span name = { rest->data, 0 }, ahead = *rest, word;

	while (next_word(&ahead, &word)) {
		uint32_t first = first_char(word);
		size_t len = 0;

		for (struct span chars = word; chars.len && is_name_char(utf8_next(&chars));)
			len = word.len - chars.len;
		if (!u_isalpha((UChar32)first) || ends_label(span_after(word, len)))
			break;
		if (u_islower((UChar32)first) && (name.len || !is_marked)) {
			if (name.len && span_is_among(word, PARTICLES))
				continue;
			break;
		}
		name.len = (size_t)(word.data + len - name.data);
		if (len < word.len)
			break;
	}
	*rest = span_trim(span_after(*rest, name.len));
	return name;
}

static bool is_ideographic(struct span name)
{
	return name.len > 2 * utf8_count(name);
}

static bool could_be_name(struct span name, bool is_marked)
{
	size_t words = utf8_count_words(name), chars = utf8_count(name);
	struct span rest = name;

	if (chars < 2 || span_is_among_nocase(take_letters(&rest), MORE_WORDS) ||
	    byline_without_lead(name).len < name.len || says_published(name) ||
	    text_mentions(name, "author about share follow subscribe profil"))
		return false;
	if (is_ideographic(name))
		return chars <= (is_marked ? 2 : 1) * IDEOGRAPHIC_NAME_MAX_CHARS;
	return chars <= NAME_MAX_CHARS && words <= NAME_MAX_WORDS && (is_marked || words > 1);
}

/* What follows a name in its piece must not carry on a sentence. */
static bool ends_name(struct span rest)
{
	struct span word;

	return !next_word(&rest, &word) || !u_isalpha((UChar32)first_char(word)) ||
	       span_ends(word, ":") || span_find(word, "：") || span_is_among(word, AND_WORDS) ||
	       span_is_among(word, "on am le el il op in at for für pour para");
}

struct reading {
	const struct story *story;
	const struct piece *piece;
	struct span rest; /* of the piece */
	const char *language;
};

/* Goes on to the next piece if this one is used up. */
static bool has_more(struct reading *reading, bool in_any_line)
{
	const struct piece *next = reading->piece + 1;

	if (!reading->rest.len && next < reading->story->pieces + reading->story->count &&
	    (in_any_line || next->line.data == reading->piece->line.data)) {
		reading->piece = next;
		reading->rest = next->text;
	}
	return reading->rest.len;
}

/* A month's name is no part of the author's. */
static struct span before_date(struct span text, const char *language)
{
	struct date date;

	return date_find(text, language, &date)
		       ? span_first(text, (size_t)(date.text.data - text.data))
		       : text;
}

static bool add_name(struct reading *reading, bool is_marked, struct buf *names)
{
	struct span text = before_date(reading->rest, reading->language), rest = text;
	struct span name = take_name(&rest, is_marked);

	if (!could_be_name(name, is_marked) || !ends_name(rest))
		return false;
	reading->rest = span_trim(span_after(reading->rest, name.len));
	/* A full stop belongs to an initial, or to "Jr." */
	if (span_ends(name, ".") && name.len > 4 && !memchr(name.data + name.len - 4, ' ', 3))
		name.len--;
	if (names->len)
		buf_add_string(names, ", ");
	buf_add_span(names, name);
	return true;
}

/* After a comma may come a post or an agency, so such names count only in a list with "and". */
static void add_other_names(struct reading *reading, struct buf *names)
{
	size_t certain_len = names->len;

	for (int i = 1; i < NAMES_MAX && has_more(reading, false); i++) {
		bool is_comma = span_starts(reading->rest, ","), is_joined = is_comma;
		struct span word;

		reading->rest = span_trim(span_after(reading->rest, is_comma));

		struct span after = reading->rest;

		if (span_starts(after, "、") ||
		    (next_word(&after, &word) && span_is_among(word, AND_WORDS))) {
			reading->rest = without_punctuation(after);
			is_joined = true;
			is_comma = false;
		}
		if (!has_more(reading, false))
			break;

		bool is_marked = (reading->piece->roles & ROLE_NAME) &&
				 reading->rest.data == reading->piece->text.data;

		if (!is_joined || !add_name(reading, is_marked, names))
			break;
		if (is_marked || !is_comma)
			certain_len = names->len;
	}
	buf_set_len(names, certain_len);
}

static enum certainty read_names(struct reading reading, struct buf *names)
{
	const struct piece *start = reading.piece;
	bool is_below = start->place == BELOW_TEXT;
	bool has_lead = find_lead(start->text, &reading.rest);

	if (!has_lead)
		reading.rest = start->text;
	/* Within a sentence, "by" before a link starts a piece too. */
	if (has_lead && !(start->roles & (ROLE_BYLINE | ROLE_DETAILS))) {
		struct span after;

		if (!find_lead(start->line, &after) ||
		    ((start->roles & ROLE_HEADING) && reading.rest.len))
			return NOT_A_NAME;
	}
	if (!(has_lead || (start->roles & ROLE_BYLINE)) || !has_more(&reading, true))
		return NOT_A_NAME;
	reading.rest = without_punctuation(reading.rest);
	if (!has_more(&reading, false))
		return NOT_A_NAME;

	unsigned roles = reading.piece->roles;
	bool is_whole = reading.rest.data == reading.piece->text.data;
	bool is_set_off = is_whole || !u_islower((UChar32)first_char(reading.rest));
	bool is_marked =
		(roles & ROLE_NAME) || (has_lead && ((roles & (ROLE_BYLINE | ROLE_LINK)) ||
						     ((roles & ROLE_DETAILS) && is_set_off)));

	if (!has_lead && !is_marked && ((roles & (ROLE_DATE | ROLE_TOPIC)) || is_below))
		return NOT_A_NAME;
	if (!add_name(&reading, is_marked || (!has_lead && is_whole && (roles & ROLE_LINK)), names))
		return NOT_A_NAME;
	add_other_names(&reading, names);
	return is_marked ? IS_THE_NAME : MAY_BE_THE_NAME;
}

/* Below the text, several bylines are those of posts or teasers. */
static enum certainty find_in_place(const struct story *story, enum story_place place,
				    const char *language, struct buf *best)
{
	enum certainty most = NOT_A_NAME;

	for (const struct piece *piece = story->pieces; piece < story->pieces + story->count;
	     piece++) {
		AUTO(buf) struct buf names = { 0 };
		enum certainty certainty =
			piece->place == place
				? read_names((struct reading){ story, piece, .language = language },
					     &names)
				: NOT_A_NAME;

		if (certainty && most && place == BELOW_TEXT && !strstr(best->data, names.data))
			return NOT_A_NAME;
		if (certainty > most) {
			buf_release(best);
			*best = TAKE(names);
			most = certainty;
		}
		if (most == IS_THE_NAME && place != BELOW_TEXT)
			break;
	}
	return most;
}

char *byline_find(const struct story *story, const char *language)
{
	AUTO(buf) struct buf names = { 0 };

	for (enum story_place place = 0; place < STORY_PLACES; place++)
		if (find_in_place(story, place, language, &names))
			return text_to_fact(buf_span(&names));
	return NULL;
}
