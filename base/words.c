#include "base/words.h"

#include "base/strset.h"
#include "base/utf8.h"

/* "os.path.join" is looked for as a whole too, unless it has more parts than this. */
#define COMPOUND_MAX_WORDS 8
#define PAIRS_MAX 16

struct range {
	uint32_t first, last;
};

/* Korean has spaces, but its particles cling to the words before them. */
static const struct range unspaced[] = {
	{ 0x0E00, 0x0EFF },   /* Thai and Lao */
	{ 0x1000, 0x109F },   /* Myanmar */
	{ 0x1780, 0x17FF },   /* Khmer */
	{ 0x3005, 0x3007 },   /* marks that stand for an ideograph */
	{ 0x3040, 0x9FFF },   /* kana and ideographs */
	{ 0xAC00, 0xD7FF },   /* Hangul */
	{ 0xF900, 0xFAFF },   /* compatibility ideographs */
	{ 0xFF66, 0xFF9F },   /* half-width kana */
	{ 0x20000, 0x3FFFF }, /* rare ideographs */
};

static const struct range punctuation[] = {
	{ 0x00A1, 0x00A9 }, { 0x00AB, 0x00AB }, { 0x00BB, 0x00BB }, { 0x00BF, 0x00BF },
	{ 0x2010, 0x206F }, { 0x2190, 0x2BFF }, { 0x3001, 0x3004 }, { 0x3008, 0x3020 },
	{ 0x30FB, 0x30FB }, { 0xFF01, 0xFF0F }, { 0xFF1A, 0xFF20 },
};

static bool is_within(uint32_t c, const struct range *ranges, size_t count)
{
	for (size_t i = 0; i < count && c >= ranges[i].first; i++)
		if (c <= ranges[i].last)
			return true;
	return false;
}

enum kind { SPACE, PUNCTUATION, LETTER, UNSPACED };

static enum kind kind_of(uint32_t c)
{
	if (utf8_is_space(c))
		return SPACE;
	if (c < 0x80 ? !ascii_is_alnum((int)c) : is_within(c, punctuation, LENGTH(punctuation)))
		return PUNCTUATION;
	return is_within(c, unspaced, LENGTH(unspaced)) ? UNSPACED : LETTER;
}

char *words_for_index(struct span text)
{
	struct buf words = { 0 };

	while (text.len) {
		if (!(text.data[0] & 0x80)) {
			buf_add_char(&words, text.data[0] ?: ' ');
			text = span_after(text, 1);
			continue;
		}

		uint32_t c = utf8_next(&text);
		bool stands_alone = kind_of(c) == UNSPACED;

		buf_add_repeated(&words, ' ', stands_alone);
		utf8_add(&words, c);
		buf_add_repeated(&words, ' ', stands_alone);
	}
	return buf_detach(&words);
}

/* Takes the characters of one kind that start *rest. */
static struct span take_run(struct span *rest, enum kind *kind)
{
	struct span whole = *rest;

	*kind = kind_of(utf8_next(rest));
	for (struct span after = *rest; after.len && kind_of(utf8_next(&after)) == *kind;)
		*rest = after;
	return span_first(whole, whole.len - rest->len);
}

static void add_pairs(struct strlist *terms, struct span run)
{
	do {
		strlist_add_owned(terms, words_for_index(utf8_first(run, 2)));
		utf8_next(&run);
	} while (utf8_first(run, 1).len < run.len);
}

static void end_compound(struct strlist *terms, struct strlist *parts)
{
	if (parts->count > 1 && parts->count <= COMPOUND_MAX_WORDS)
		strlist_add_owned(terms, strlist_join(parts, " "));
	for (size_t i = 0; i < parts->count; i++)
		strlist_add(terms, parts->items[i]);
	strlist_release(parts);
}

struct strlist words_of_query(struct span query)
{
	AUTO(strlist) struct strlist terms = { 0 }, parts = { 0 };
	AUTO(strset) struct strset seen = { 0 };
	struct strlist distinct = { 0 };

	while (query.len) {
		enum kind kind;
		struct span run = take_run(&query, &kind);

		if (kind == LETTER)
			strlist_add_owned(&parts, span_dup_lower(run));
		else if (kind != PUNCTUATION)
			end_compound(&terms, &parts);
		if (kind == UNSPACED)
			add_pairs(&terms, run);
	}
	end_compound(&terms, &parts);
	for (size_t i = 0; i < terms.count; i++)
		if (strset_add(&seen, terms.items[i]))
			strlist_add(&distinct, terms.items[i]);
	return distinct;
}

struct strlist word_pairs_of_query(struct span query)
{
	AUTO_FREE char *last = NULL;
	struct strlist pairs = { 0 };
	bool is_parted = false;

	while (query.len && pairs.count < PAIRS_MAX) {
		enum kind kind;
		struct span run = take_run(&query, &kind);

		is_parted |= kind == SPACE;
		if (kind != LETTER)
			continue;

		char *word = span_dup_lower(run);

		if (last && is_parted && !(word_is_common(last) && word_is_common(word)))
			strlist_addf(&pairs, "%s %s", last, word);
		free(last);
		last = word;
		is_parted = false;
	}
	return pairs;
}

bool word_is_common(const char *term)
{
	static const char *const words[] = {
		"a",	  "an",	 "and",	 "are",	 "as",	  "at",	  "be",	  "by",	 "can",	 "do",
		"does",	  "for", "from", "how",	 "i",	  "if",	  "in",	  "is",	 "it",	 "my",
		"not",	  "of",	 "on",	 "or",	 "that",  "the",  "this", "to",	 "what", "when",
		"which",  "why", "with", "also", "any",	  "has",  "have", "its", "me",	 "s",
		"should", "so",	 "t",	 "than", "there", "will", "you",
	};

	FOR_EACH(word, words)
		if (strcmp(term, *word) == 0)
			return true;
	return false;
}
