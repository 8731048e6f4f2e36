/* Which of the dates around a story is that of its publication. */
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/page/credits.h"

/* How far before a date its label may stand. */
#define LABEL_MAX_BYTES 40
/* More than this many dates in one place are a list of other things. */
#define DATES_MAX 2
#define OTHER_WORDS_MAX 12

/* Stems, without the first letter where that is not ASCII and may be a capital. */
#define PUBLISHED_WORDS                                                                            \
	"publi posted written created released veröffentlich erstellt erschienen geschrieben "    \
	"verfasst gepostet écrit posté escrito pubblicat geplaatst публик 发布 发表 發布 發表 公開 投稿 配信 掲載"
#define DATE_WORDS "date datum fecha data Дата дата 日期 时间 時間 日付"
#define UPDATED_WORDS                                                                              \
	"updat modif edited revis reviewed aktualis änder bearbeit stand: jour actualiz atualiz " \
	"aggiorn бновл зменен 更新 修改"

enum certainty { NOT_THE_DATE, IS_A_BARE_DATE, MAY_BE_THE_DATE, IS_THE_DATE };

struct candidate {
	struct date date;
	struct span datetime;
	enum certainty certainty;
};

bool says_published(struct span words)
{
	return text_mentions(words, PUBLISHED_WORDS);
}

/* The words just before a date, back to any other number or a divider. */
static struct span label_of(struct span before)
{
	size_t start = before.len;

	while (start && before.len - start < LABEL_MAX_BYTES &&
	       !ascii_is_digit(before.data[start - 1]) && before.data[start - 1] != '|')
		start--;
	return span_trim(span_after(before, start));
}

static bool ends_with_colon(struct span text)
{
	return span_ends(text, ":") || span_ends(text, "：");
}

static bool is_sentence(struct span line, struct span date)
{
	size_t other_words = utf8_count_words(line) - utf8_count_words(date);

	return other_words > OTHER_WORDS_MAX || span_ends(line, "。") ||
	       (other_words > 2 && strchr(".!?", line.data[line.len - 1]) &&
		!span_ends_nocase(line, "m."));
}

/* As after a weekday, a place or a name: "Monday 5 March", "Leeds, 5 March", "A. Potter - 5 March".
 */
static bool stands_apart(const struct piece *piece, struct span date)
{
	struct span lead =
		span_trim(span_first(piece->text, (size_t)(date.data - piece->text.data)));

	return utf8_count_words(lead) <= 1 || !text_has_alnum(utf8_last(lead)) ||
	       byline_without_lead(piece->line).len < piece->line.len;
}

static bool is_clock_time(struct span text)
{
	text = span_trim(text);
	return text.len >= strlen("09:30") && ascii_is_digit(text.data[1]) && text.data[2] == ':';
}

static enum certainty judge(const struct story *story, const struct piece *piece,
			    const struct date *date, struct span shown)
{
	struct span before = story_before(story, piece, shown.data), label = label_of(before);
	bool is_in_line = shown.data > piece->line.data;
	struct span after =
		span_after(piece->line, (size_t)(shown.data + shown.len - piece->line.data));
	unsigned roles = piece->roles;

	/* The line before is a label only if it is nothing more. */
	if (!is_in_line && (label.len < before.len || utf8_count_words(label) > 3))
		label = SPAN("");
	if (text_mentions(label, UPDATED_WORDS) || text_mentions(shown, UPDATED_WORDS) ||
	    (after.len < 12 && span_find(after, "更新")) ||
	    ((roles & ROLE_UPDATED) && !says_published(label)))
		return NOT_THE_DATE;
	if ((roles & ROLE_PUBLISHED) ||
	    (says_published(label) &&
	     (piece->place != BELOW_TEXT || utf8_count_words(label) <= 5) &&
	     (utf8_count_words(label) <= 3 || !is_sentence(piece->line, shown))))
		return IS_THE_DATE;
	if (ends_with_colon(label) &&
	    (utf8_count_words(label) > 1 || !text_mentions(label, DATE_WORDS)))
		return NOT_THE_DATE;
	if (roles & (ROLE_BYLINE | ROLE_DETAILS))
		return piece->place != BELOW_TEXT || (roles & ROLE_DATE) ? MAY_BE_THE_DATE
									 : NOT_THE_DATE;
	if (is_sentence(piece->line, shown))
		return NOT_THE_DATE;
	if (roles & ROLE_DATE)
		return MAY_BE_THE_DATE;
	if (piece->place == BELOW_TEXT || date->has_short_year ||
	    ((roles & (ROLE_HEADING | ROLE_CELL)) && !is_clock_time(after)) ||
	    !stands_apart(piece, shown))
		return NOT_THE_DATE;
	return ends_with_colon(label) ? MAY_BE_THE_DATE : IS_A_BARE_DATE;
}

static bool has_digit(struct span text)
{
	return SCAN(text.data, text.data + text.len, (c >= '0') & (c <= '9')) <
		       text.data + text.len ||
	       span_find(text, "２０") || span_find(text, "٢٠");
}

/* Reads the next date that starts in the piece at or after *from, and moves that past it. */
static bool take_candidate(const struct story *story, const struct piece *piece,
			   const char *language, const char **from, struct candidate *found)
{
	const char *piece_end = piece->text.data + piece->text.len;
	const char *line_end = piece->line.data + piece->line.len;

	*found = (struct candidate){ 0 };
	*from = MAX(*from, piece->text.data);
	if (*from >= piece_end)
		return false;
	if (piece->datetime.len && date_read(piece->datetime, language, &found->date)) {
		found->datetime = piece->datetime;
		found->certainty = judge(story, piece, &found->date, piece->text);
		*from = piece_end;
		/* The element's other pieces tell no more. */
		while (++piece < story->pieces + story->count &&
		       piece->datetime.data == found->datetime.data)
			*from = piece->text.data + piece->text.len;
		return true;
	}

	struct span rest = { *from, (size_t)(line_end - *from) };

	if (!has_digit(rest) || !date_find(rest, language, &found->date) ||
	    found->date.text.data >= piece_end)
		return false;
	found->certainty = judge(story, piece, &found->date, found->date.text);
	*from = found->date.text.data + found->date.text.len;
	return true;
}

static struct candidate find_in_place(const struct story *story, enum story_place place,
				      const char *language)
{
	struct candidate best = { 0 }, next;
	const char *from = buf_string(&story->text);
	size_t others = 0;

	for (const struct piece *piece = story->pieces; piece < story->pieces + story->count;
	     piece++) {
		while (piece->place == place &&
		       take_candidate(story, piece, language, &from, &next)) {
			if (next.certainty > best.certainty) {
				best = next;
				others = 0;
			} else if (next.certainty == best.certainty &&
				   !date_equals(&next.date, &best.date))
				others += next.certainty != NOT_THE_DATE;
		}
	}
	if (others >= (place == BELOW_TEXT ? 1 : DATES_MAX))
		best.certainty = NOT_THE_DATE;
	return best;
}

bool dateline_find(const struct story *story, const char *language, struct date *date,
		   struct span *datetime)
{
	struct candidate best = { 0 };

	for (enum story_place place = 0; place < STORY_PLACES; place++) {
		if (best.certainty == IS_THE_DATE || (best.certainty && place == BELOW_TEXT))
			break;

		struct candidate found = find_in_place(story, place, language);

		if (found.certainty > best.certainty)
			best = found;
	}
	if (best.certainty) {
		*date = best.date;
		*datetime = best.datetime;
	}
	return best.certainty;
}
