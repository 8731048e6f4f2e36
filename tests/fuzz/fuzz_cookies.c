/* An input is a line with a URL, and then a cookies.txt, whose lines serve as Set-Cookie too. */
#include "ketch/cookies/set_cookie.h"
#include "tests/fuzz/fuzz.h"

#define NOW_SECONDS 1800000000

void fuzz(struct span input)
{
	AUTO_FREE char *given = take_line(&input);
	AUTO(cookie_jar) struct cookie_jar jar = { 0 }, session = { 0 };
	AUTO(url) struct url url = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!cookie_jar_parse(&jar, input, NOW_SECONDS, &err) || !url_parse(&url, given, &err))
		return;
	for (struct span line; span_next_line(&input, &line);) {
		AUTO(cookie) struct cookie cookie = { 0 };

		if (set_cookie_parse(&cookie, line, &url, NOW_SECONDS))
			cookie_jar_put(&session, &cookie, NOW_SECONDS);
	}

	AUTO_FREE char *header = cookie_jar_header(&jar, &session, &url, NOW_SECONDS);

	assert(!header || (!strpbrk(header, "\r\n") && utf8_is_valid(span_of(header))));
}
