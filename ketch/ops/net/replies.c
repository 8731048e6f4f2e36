#include "ketch/ops/net/replies.h"

/* We ask for no range, so a server that answers with one must give "bytes 0-(N-1)/N". */
static bool range_is_whole(struct span range)
{
	int64_t last, size;

	return span_equals_nocase(span_cut(&range, '-'), "bytes 0") &&
	       span_to_int(span_cut(&range, '/'), &last) && span_to_int(range, &size) && size > 0 &&
	       last == size - 1;
}

bool reply_is_success(const struct fetch_reply *reply)
{
	if (reply->status == 206)
		return range_is_whole(span_of(fetch_reply_header(reply, "content-range")));
	/* The others without a body say that there is no page, or none yet. */
	return reply->status == 200 || (reply->status / 100 == 2 && reply->body.len);
}

bool reply_declares_challenge(const struct fetch_reply *reply)
{
	static const char *const headers[] = { "cf-mitigated", "x-amzn-waf-action",
					       "x-vercel-mitigated" };

	FOR_EACH(name, headers) {
		struct span value = span_of(fetch_reply_header(reply, *name));

		if (span_equals_nocase(value, "challenge") || span_equals_nocase(value, "captcha"))
			return true;
	}
	return reply->status != 200 && fetch_reply_header(reply, "x-dd-b");
}

bool reply_is_trouble(const struct fetch_reply *reply)
{
	return reply->status >= 500 || reply->status == 429 || reply->status == 408;
}
