/* An input is a file of URLs. */
#include "base/packed.h"
#include "ipc/url_list.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	struct url_list_request request = { .body = { (char *)input.data, input.len } };
	AUTO(url_list_reply) struct url_list_reply reply = { 0 };
	AUTO(error) struct error err = { 0 };
	struct span rest;
	const char *url;

	if (!ask_extract(&url_list_request_type, &request, &reply, &err)) {
		assert(err.kind == ERROR_VALIDATION);
		return;
	}
	for (rest = buf_span(&reply.urls); packed_next(&rest, &url);)
		assert(url[0] != ' ');
	assert(rest.len == 0);
}
