#include "extract/content/text.h"

#include "base/utf8.h"

#define IDEOGRAPH_LETTERS 3
#define SYLLABLE_LETTERS 2
#define CLOSERS_MAX 3

/* The counters share one integer, so that a byte costs a single addition. */
#define COUNTER_BITS 10
#define COUNTER_MAX ((1 << COUNTER_BITS) - 1)
#define LETTER 1ULL
#define DIGIT (LETTER << COUNTER_BITS)
#define CAPITAL (DIGIT << COUNTER_BITS)
#define STOP (CAPITAL << COUNTER_BITS)
#define COMMA (STOP << COUNTER_BITS)
#define CURRENCY (COMMA << COUNTER_BITS)

static const uint64_t ascii_counts[128] = {
	['a' ... 'z'] = LETTER,
	['A' ... 'Z'] = LETTER + CAPITAL,
	['0' ... '9'] = LETTER + DIGIT,
	['.'] = STOP,
	['!'] = STOP,
	['?'] = STOP,
	[','] = COMMA,
	[';'] = COMMA,
	['$'] = CURRENCY,
};

static uint64_t wide_counts(uint32_t code_point)
{
	switch (code_point) {
	case 0x0589: /* Armenian */
	case 0x061F: /* Arabic */
	case 0x06D4:
	case 0x0964: /* Devanagari */
	case 0x104B: /* Burmese */
	case 0x1362: /* Ethiopic */
	case 0x17D4: /* Khmer */
	case 0x3002: /* Chinese and Japanese */
	case 0xFF01:
	case 0xFF0E:
	case 0xFF1F:
		return STOP;
	case 0x060C:
	case 0x3001:
	case 0xFF0C:
	case 0xFF1B:
		return COMMA;
	case 0x00A3 ... 0x00A5:
	case 0x20A0 ... 0x20BF:
	case 0xFFE5:
		return CURRENCY;
	case 0x0400 ... 0x042F: /* Cyrillic */
	case 0x0391 ... 0x03A9: /* Greek */
		return LETTER + CAPITAL;
	case 0x3040 ... 0x30FF: /* kana */
	case 0xAC00 ... 0xD7AF: /* Hangul */
		return SYLLABLE_LETTERS * LETTER;
	case 0x3400 ... 0x9FFF:
		return IDEOGRAPH_LETTERS * LETTER;
	case 0x0080 ... 0x00A2: /* spaces, signs, icons and emoji */
	case 0x00A6 ... 0x00BF:
	case 0x2000 ... 0x209F:
	case 0x20C0 ... 0x3000:
	case 0x3003 ... 0x303F:
	case 0xE000 ... 0xF8FF:
	case 0xFE00 ... 0xFF00:
	case 0x1F000 ... 0x1FFFF:
		return 0;
	default:
		return LETTER;
	}
}

/* Takes one character. */
static inline uint64_t next_counts(struct span *rest)
{
	unsigned char byte = *rest->data;

	if (byte >= LENGTH(ascii_counts)) {
		struct span wide = *rest;
		uint64_t counts = wide_counts(utf8_next(&wide));

		*rest = wide;
		return counts;
	}
	rest->data++;
	rest->len--;
	return ascii_counts[byte];
}

/* Looks past closing quotes and brackets. Returns `before` for a text of nothing else. */
static enum ending ending_of(struct span text, enum ending before)
{
	for (int skipped = 0; text.len && skipped < CLOSERS_MAX; skipped++) {
		size_t start = text.len - 1;

		while (start && (text.data[start] & 0xC0) == 0x80)
			start--;

		struct span last = span_after(text, start), counted = last;
		uint64_t counts = next_counts(&counted);

		if (counts & COUNTER_MAX)
			return ENDS_IN_WORD;
		if (span_ends(text, "...") || span_equals(last, "…"))
			return ENDS_CUT_SHORT;
		if (span_equals(last, ":") || span_equals(last, "："))
			return ENDS_IN_COLON;
		if (counts == STOP)
			return span_equals(last, "?") || span_equals(last, "？") ? ENDS_QUESTION
										 : ENDS_SENTENCE;
		text.len = start;
	}
	return before;
}

void text_measure_add(struct text_measure *measure, struct span text)
{
	measure->ending = ending_of(text, measure->ending);
	while (text.len) {
		/* No character counts for more than its bytes, so no counter overflows. */
		size_t leave = text.len - MIN(text.len, COUNTER_MAX - sizeof(uint32_t));
		uint64_t sum = 0;

		while (text.len > leave)
			sum += next_counts(&text);
		measure->letters += sum & COUNTER_MAX;
		measure->digits += sum / DIGIT & COUNTER_MAX;
		measure->capitals += sum / CAPITAL & COUNTER_MAX;
		measure->stops += sum / STOP & COUNTER_MAX;
		measure->commas += sum / COMMA & COUNTER_MAX;
		measure->currency_signs += sum / CURRENCY & COUNTER_MAX;
	}
}
