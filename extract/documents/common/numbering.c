#include "extract/documents/common/numbering.h"

#include <inttypes.h>

#include "base/utf8.h"

#define PATTERN_MAX_CHARS 100
#define SPELLED_MAX 3999
#define LETTER_REPEATS_MAX 30

static const struct {
	const char *formats, *letters;
} alphabets[] = {
	{ "lowerLetter", "abcdefghijklmnopqrstuvwxyz" },
	{ "upperLetter", "ABCDEFGHIJKLMNOPQRSTUVWXYZ" },
	{ "russianLower", "абвгдежзиклмнопрстуфхцчшщыэюя" },
	{ "russianUpper", "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ" },
	{ "hebrew2", "אבגדהוזחטיכלמנסעפצקרשת" },
	{ "arabicAlpha", "أبتثجحخدذرزسشصضطظعغفقكلمنهوي" },
	{ "arabicAbjad", "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ" },
	{ "aiueo aiueoFullWidth", "アイウエオカキクケコサシスセソタチツテトナニヌネノ" },
	{ "iroha irohaFullWidth", "イロハニホヘトチリヌルヲワカヨタレソツネナラムウ" },
	{ "ganada", "가나다라마바사아자차카타파하" },
	{ "chosung", "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ" },
	{ "ideographTraditional", "甲乙丙丁戊己庚辛壬癸" },
	{ "decimalEnclosedCircle decimalEnclosedCircleChinese", "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳" },
	{ "chicago", "*†‡§" },
};

static const char cardinals[] =
	"One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve "
	"Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen Twenty";
static const char ordinals[] =
	"First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth "
	"Thirteenth Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth";

static struct span nth_letter(const char *letters, int64_t index)
{
	struct span all = span_of(letters);

	return utf8_first(span_after(all, utf8_first(all, (size_t)index).len), 1);
}

static struct span nth_word(const char *words, int64_t index)
{
	struct span rest = span_of(words);

	while (index-- > 0 && rest.len)
		span_cut(&rest, ' ');
	return span_cut(&rest, ' ');
}

/* After z come aa and bb. */
static void add_letters(struct buf *out, const char *letters, int64_t number)
{
	int64_t count = (int64_t)utf8_count(span_of(letters));

	for (int64_t i = 0; i <= (number - 1) / count && number <= count * LETTER_REPEATS_MAX; i++)
		buf_add_span(out, nth_letter(letters, (number - 1) % count));
}

static void add_roman(struct buf *out, const char *letters, int64_t number)
{
	/* Each figure in terms of the letters for one, five and ten. */
	static const char *const figures[] = { "",  "0",  "00",	 "000",	 "01",
					       "1", "10", "100", "1000", "02" };

	if (number >= 10)
		add_roman(out, letters + 2, number / 10);
	for (const char *at = figures[number % 10]; *at; at++)
		buf_add_char(out, letters[*at - '0']);
}

static void add_chinese(struct buf *out, int64_t number)
{
	static const char figures[] = "〇一二三四五六七八九";

	if (number >= 20)
		buf_add_span(out, nth_letter(figures, number / 10));
	buf_add_string(out, number >= 10 ? "十" : "");
	if (number % 10)
		buf_add_span(out, nth_letter(figures, number % 10));
}

static void add_spelled(struct buf *out, struct span format, int64_t number)
{
	bool is_teen = number % 100 / 10 == 1;

	FOR_EACH(alphabet, alphabets)
		if (span_is_among(format, alphabet->formats))
			add_letters(out, alphabet->letters, number);
	if (span_ends(format, "Roman"))
		add_roman(out, format.data[0] == 'u' ? "IVXLCDM" : "ivxlcdm", number);
	else if (span_ends(format, "Text"))
		buf_add_span(out,
			     nth_word(format.data[0] == 'c' ? cardinals : ordinals, number - 1));
	else if (span_equals(format, "ordinal"))
		buf_addf(out, "%" PRId64 "%.*s", number,
			 SPAN_ARGS(nth_word("th st nd rd",
					    is_teen || number % 10 > 3 ? 0 : number % 10)));
	else if (number < 100 &&
		 span_is_among(format, "chineseCounting chineseCountingThousand japaneseCounting "
				       "taiwaneseCounting taiwaneseCountingThousand"))
		add_chinese(out, number);
}

void numeral_add(struct buf *out, struct span format, int64_t number)
{
	size_t start = out->len;

	if (span_is_among(format, "none bullet"))
		return;
	if (number > 0 && number <= SPELLED_MAX && !span_equals(format, "decimal"))
		add_spelled(out, format, number);
	if (out->len == start)
		buf_addf(out, "%0*" PRId64, span_equals(format, "decimalZero") ? 2 : 1, number);
}

void list_count_restart(struct list_count *count, int64_t level, int64_t number)
{
	count->numbers[level] = number - 1;
	count->has_begun[level] = true;
}

static void advance(struct list_count *count, const struct list_level *levels, int64_t level)
{
	/* A level that was skipped shows its first number, and has then used it. */
	for (int64_t i = 0; i <= level; i++) {
		count->numbers[i] =
			count->has_begun[i] ? count->numbers[i] + (i == level) : levels[i].start;
		count->has_begun[i] = true;
	}
	for (int64_t i = level + 1; i < LIST_LEVELS; i++)
		count->has_begun[i] &= i - level <= levels[i].kept_levels;
}

void list_count_item(struct list_count *count, const struct list_level levels[LIST_LEVELS],
		     struct paragraph_form *form, struct buf *storage)
{
	const struct list_level *own = &levels[form->place.level];
	struct span rest = utf8_first(own->pattern, PATTERN_MAX_CHARS);

	advance(count, levels, form->place.level);
	buf_set_len(storage, 0);
	while (rest.len) {
		int i = rest.len > 1 && rest.data[0] == '%' ? rest.data[1] - '1' : -1;
		bool is_number = i >= 0 && i < LIST_LEVELS;

		if (!is_number)
			buf_add_char(storage, rest.data[0]);
		else if (i <= form->place.level)
			numeral_add(storage,
				    own->is_legal && !span_equals(levels[i].format, "decimalZero")
					    ? SPAN("decimal")
					    : levels[i].format,
				    count->numbers[i]);
		rest = span_after(rest, 1 + is_number);
	}
	form->label = utf8_trim(buf_span(storage));
	form->place.indent_twips = form->place.indent_twips ?: own->indent_twips;
	/* pandoc gives the later paragraphs of an item a blank bullet. */
	if (span_equals(own->format, "bullet"))
		form->mark = span_equals(own->pattern, " ") ? ITEM_CONTINUED : ITEM_BULLET;
	else
		form->mark = form->label.len ? ITEM_LABEL : ITEM_CONTINUED;
}
