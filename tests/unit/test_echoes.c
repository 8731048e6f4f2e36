/* Finding echoed secrets, on examples and on seeded random texts. */
#include "tests/unit/unit.h"

#include "ketch/secrets/echoes.h"

#define ROUNDS 2000

static struct echoes echoes;
static unsigned seed;

static size_t below(size_t bound)
{
	return (size_t)rand_r(&seed) % bound;
}

static void add_random(struct buf *text, const char *alphabet, size_t len)
{
	while (len--)
		buf_add_char(text, alphabet[below(strlen(alphabet))]);
}

static void expect(const char *text, const char *expected)
{
	AUTO(buf) struct buf copy = { 0 };

	buf_add_string(&copy, text);
	echoes_replace(&echoes, &copy, "*");
	assert_string_equal(buf_string(&copy), expected);
}

static void the_longer_of_two_wins_and_a_short_one_is_not_sought(void **state)
{
	echoes_add(&echoes, SPAN("0123456789ab"), 12);
	echoes_add(&echoes, SPAN("0123456789abcd"), 12);
	echoes_add(&echoes, SPAN("eleven-long"), 12);
	expect("0123456789abcd 0123456789abc 0123456789a eleven-long",
	       "* *c 0123456789a eleven-long");
	echoes_release(&echoes);
}

static void any_mix_of_escapes_is_found_and_the_rest_is_kept(void **state)
{
	static const char *const around[] = { "", "x", "%20", "&amp;", "\\*", "é", "%z", "&#x; " };

	seed = 1;
	for (int round = 0; round < ROUNDS; round++) {
		AUTO(buf) struct buf secret = { 0 }, text = { 0 };
		const char *before = around[below(LENGTH(around))];
		const char *after = around[below(LENGTH(around))];
		AUTO_FREE char *expected = xasprintf("%s*%s", before, after);

		add_random(&secret, "abcXYZ019+/=_-", 12 + below(40));
		buf_add_string(&text, before);
		for (const char *c = secret.data; *c; c++) {
			char spellings[5][8] = { { *c } };

			snprintf(spellings[1], sizeof(*spellings), "%%%02X", *c & 0x7f);
			snprintf(spellings[2], sizeof(*spellings), "&#%d;", *c & 0x7f);
			snprintf(spellings[3], sizeof(*spellings), "&#x%x;", *c & 0x7f);
			snprintf(spellings[4], sizeof(*spellings), "\\u%04x", *c & 0x7f);
			buf_add_string(&text, spellings[below(LENGTH(spellings))]);
		}
		buf_add_string(&text, after);
		echoes_add(&echoes, buf_span(&secret), 12);
		expect(text.data, expected);
		echoes_release(&echoes);
	}
}

/* With two letters, near misses and overlaps are everywhere. */
static void it_agrees_with_a_plain_search(void **state)
{
	seed = 2;
	for (int round = 0; round < ROUNDS; round++) {
		AUTO(buf) struct buf secret = { 0 }, text = { 0 }, expected = { 0 };

		add_random(&secret, "aaab", 8 + below(6));
		add_random(&text, "aaab", 1 + below(400));
		for (const char *at = buf_string(&text); *at;) {
			bool is_echo = strncmp(at, buf_string(&secret), secret.len) == 0;

			buf_add(&expected, is_echo ? "*" : at, 1);
			at += is_echo ? secret.len : 1;
		}
		echoes_add(&echoes, buf_span(&secret), 8);
		expect(text.data, expected.data);
		echoes_release(&echoes);
	}
}

UNIT_TESTS(cmocka_unit_test(the_longer_of_two_wins_and_a_short_one_is_not_sought),
	   cmocka_unit_test(any_mix_of_escapes_is_found_and_the_rest_is_kept),
	   cmocka_unit_test(it_agrees_with_a_plain_search))
