#include "extract/parts/terms.h"

#include <unicode/uchar.h>

#include "base/utf8.h"
#include "base/words.h"

#define STEM_MIN_BYTES 3

static void strip_ending(struct buf *word)
{
	static const char *const endings[] = { "ations", "ation", "ings", "ing", "ies", "ied",
					       "ed",	 "es",	  "e",	  "s",	 "y" };
	struct span whole = buf_span(word);

	if (word_is_common(whole.data) || span_ends(whole, "ss"))
		return;
	FOR_EACH(ending, endings)
		if (whole.len >= strlen(*ending) + STEM_MIN_BYTES && span_ends(whole, *ending)) {
			buf_set_len(word, whole.len - strlen(*ending));
			return;
		}
}

static bool next_term(struct span *rest, struct buf *word)
{
	buf_set_len(word, 0);
	while (rest->len) {
		UChar32 c = (UChar32)utf8_next(rest);

		if (u_isalnum(c) || (U_GET_GC_MASK(c) & U_GC_M_MASK))
			utf8_add(word, (uint32_t)u_foldCase(c, U_FOLD_CASE_DEFAULT));
		else if (word->len)
			break;
	}
	return word->len;
}

void terms_for_each(struct span text, void (*take)(void *arg, const char *term), void *arg)
{
	AUTO_FREE char *spaced = words_for_index(text);
	AUTO(buf) struct buf word = { 0 }, pair = { 0 };

	for (struct span rest = span_of(spaced); next_term(&rest, &word);) {
		bool is_sign = word.len > 2 && utf8_count(buf_span(&word)) == 1;

		if (is_sign && pair.len) {
			buf_add_span(&pair, buf_span(&word));
			take(arg, pair.data);
		}
		buf_set_len(&pair, 0);
		if (is_sign)
			buf_add_span(&pair, buf_span(&word));
		strip_ending(&word);
		take(arg, word.data);
	}
}
