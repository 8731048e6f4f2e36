#include "extract/content/text.h"

#include "base/utf8.h"

#define IDEOGRAPH_LETTERS 3
#define SYLLABLE_LETTERS 2

/* The counters share one integer, so that a byte costs a single addition. */
#define COUNTER_BITS 12
#define COUNTER_MAX ((1 << COUNTER_BITS) - 1)
#define LETTER 1ULL
#define DIGIT (LETTER << COUNTER_BITS)
#define CAPITAL (DIGIT << COUNTER_BITS)
#define STOP (CAPITAL << COUNTER_BITS)
#define COMMA (STOP << COUNTER_BITS)

static const uint64_t ascii_counts[128] = {
	['a' ... 'z'] = LETTER,
	['A' ... 'Z'] = LETTER + CAPITAL,
	['0' ... '9'] = LETTER + DIGIT,
	['.'] = STOP,
	['!'] = STOP,
	['?'] = STOP,
	[','] = COMMA,
	[';'] = COMMA,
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
	case 0x0400 ... 0x042F: /* Cyrillic */
	case 0x0391 ... 0x03A9: /* Greek */
		return LETTER + CAPITAL;
	case 0x3040 ... 0x30FF: /* kana */
	case 0xAC00 ... 0xD7AF: /* Hangul */
		return SYLLABLE_LETTERS * LETTER;
	case 0x3400 ... 0x9FFF:
		return IDEOGRAPH_LETTERS * LETTER;
	case 0x0080 ... 0x00BF: /* spaces, signs, icons and emoji */
	case 0x2000 ... 0x3000:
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

void text_measure_add(struct text_measure *measure, struct span text)
{
	while (text.len) {
		/* No character counts for more than its bytes, so no counter overflows. */
		size_t leave = text.len - MIN(text.len, COUNTER_MAX - sizeof(uint32_t));
		uint64_t sum = 0, last = 0;

		while (text.len > leave) {
			uint64_t counts = next_counts(&text);

			sum += counts;
			last = counts ? counts : last;
		}
		measure->letters += sum & COUNTER_MAX;
		measure->digits += sum / DIGIT & COUNTER_MAX;
		measure->capitals += sum / CAPITAL & COUNTER_MAX;
		measure->stops += sum / STOP & COUNTER_MAX;
		measure->commas += sum / COMMA & COUNTER_MAX;
		if (last)
			measure->ends_sentence = last == STOP;
	}
}

void opening_add(struct opening *opening, struct span text)
{
	while (text.len && opening->count < OPENING_WORDS_MAX) {
		uint32_t word = 0, letters;

		do {
			const char *start = text.data;
			uint64_t counts = next_counts(&text);

			letters = counts & COUNTER_MAX;
			/* All numbers are one word, and ASCII's case does not matter. */
			if (counts & DIGIT)
				word |= 1;
			else if (letters)
				word = word * 33 + (uint8_t)(*start | ' ') * 64 +
				       (uint8_t)(text.data[-1] | ' ');
		} while (letters == 1 && text.len);
		if (word)
			opening->words[opening->count++] = word;
	}
}
