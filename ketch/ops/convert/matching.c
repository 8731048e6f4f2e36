#include "ketch/ops/convert/matching.h"

#include "base/packed.h"
#include "ketch/supervisor/parser.h"

static bool ask(const struct match_request *request, struct match_reply *reply, struct error *err)
{
	return parser_call(&extract_parser,
			   &(struct request){ &match_request_type, request, &match_reply_type },
			   reply, err);
}

bool matching_try(const struct strlist *patterns, const struct buf *lines,
		  struct match_reply *reply, struct error *err)
{
	AUTO(buf) struct buf packed = { 0 };

	for (size_t i = 0; i < patterns->count; i++)
		packed_add(&packed, patterns->items[i]);
	return ask(&(struct match_request){ packed, .lines = *lines }, reply, err);
}

bool matching_check(const char *pattern, struct error *err)
{
	AUTO(match_request) struct match_request request = { .is_for_pages = true };
	AUTO(match_reply) struct match_reply reply = { 0 };

	packed_add(&request.patterns, pattern);
	return ask(&request, &reply, err);
}

int64_t matching_find_line(const char *pattern, struct span lines)
{
	AUTO(match_request) struct match_request request = { 0 };
	AUTO(match_reply) struct match_reply reply = { 0 };
	AUTO(error) struct error ignored = { 0 };

	packed_add(&request.patterns, pattern);
	buf_add_span(&request.lines, lines);
	if (!ask(&request, &reply, &ignored))
		return -1;

	const char *first = span_find(buf_span(&reply.found), "\1");

	return first ? first - reply.found.data : -1;
}
