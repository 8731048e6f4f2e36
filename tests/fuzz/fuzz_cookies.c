/* An input is a line with a URL, and then a cookies.txt. */
#include "ketch/policy/cookies.h"
#include "tests/fuzz/fuzz.h"

#define NOW_SECONDS 1800000000

void fuzz(struct span input)
{
	AUTO_FREE char *given = take_line(&input);
	AUTO(cookie_jar) struct cookie_jar jar = { 0 };
	AUTO(url) struct url url = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!cookie_jar_parse(&jar, input, NOW_SECONDS, &err) || !url_parse(&url, given, &err))
		return;

	AUTO_FREE char *header = cookie_jar_header(&jar, &url, NOW_SECONDS);

	assert(!header || (!strpbrk(header, "\r\n") && utf8_is_valid(span_of(header))));
}
