#include "tests/unit/unit.h"

#include "base/url.h"

static void urls_are_normalized(void **state)
{
	static const char *const cases[][2] = {
		{ "HTTP://Example.COM:80", "http://example.com/" },
		{ " https://example.com.:443/a/./b/../c/?q=1#part\n",
		  "https://example.com/a/c/?q=1" },
		{ "http://me:pw@example.com:8080//a", "http://example.com:8080//a" },
		{ "http://example.com/a b/é|[1]?x=%zz%41",
		  "http://example.com/a%20b/%C3%A9%7C%5B1%5D?x=%zz%41" },
		{ "http://a.test\\@b.test/", "http://a.test/@b.test/" },
		{ "http://Straße.test/", "http://xn--strae-oqa.test/" },
		{ "http://１２７。０。０。１/", "http://127.0.0.1/" },
		{ "http://0x7f.1/", "http://127.0.0.1/" },
		{ "http://[0:0::1]:81/", "http://[::1]:81/" },
		{ "http://[::ffff:7f00:1]/", "http://127.0.0.1/" },
	};

	FOR_EACH(pair, cases) {
		AUTO(url) struct url url = { 0 };
		AUTO(error) struct error err = { 0 };

		if (!url_parse(&url, (*pair)[0], &err))
			fail_msg("%s", err.message);
		assert_string_equal(url.text, (*pair)[1]);
	}
}

static void bad_urls_are_refused(void **state)
{
	static const char *const cases[] = {
		"",
		"/a",
		"//a.test",
		"ftp://a.test",
		"http:a.test",
		"http:///a",
		"http://a..test",
		"http://a.test:0",
		"http://a.test:x",
		"http://a%00.test",
		"http://a%2f.test",
		"http://[fe80::1%25eth0]/",
		"http://[::1",
	};

	FOR_EACH(text, cases) {
		AUTO(url) struct url url = { 0 };
		AUTO(error) struct error err = { 0 };

		if (url_parse(&url, *text, &err))
			fail_msg("%s was read as %s", *text, url.text);
		assert_int_equal(err.kind, ERROR_VALIDATION);
	}
}

/* The fetcher and the cache parse url.text again, and must find the host that policy judged. */
static void the_text_of_a_url_parses_to_itself(void **state)
{
	static const char *const pieces[] = { "a",   "B", ".",	"..", "/", "\\", "@",
					      ":",   "1", "0x", "[",  "]", "::", "%",
					      "%2e", "?", "#",	" ",  "é", "。" };
	unsigned seed = 1, valid = 0;

	for (int i = 0; i < 50000; i++) {
		AUTO(buf) struct buf text = { 0 };
		AUTO(url) struct url first = { 0 }, second = { 0 };
		AUTO(error) struct error err = { 0 };

		buf_add_string(&text, "http://");
		for (int count = rand_r(&seed) % 9; count >= 0; count--)
			buf_add_string(&text, pieces[(size_t)rand_r(&seed) % LENGTH(pieces)]);
		if (!url_parse(&first, buf_string(&text), &err))
			continue;
		valid++;
		assert_true(url_parse(&second, first.text, &err));
		assert_string_equal(first.text, second.text);
		assert_string_equal(first.host, second.host);
	}
	assert_true(valid > 1000);
}

UNIT_TESTS(cmocka_unit_test(urls_are_normalized), cmocka_unit_test(bad_urls_are_refused),
	   cmocka_unit_test(the_text_of_a_url_parses_to_itself))
