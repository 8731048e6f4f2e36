/* An input is a line with a path, and then a robots.txt. */
#include "ipc/site.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	struct span given = span_cut(&input, '\n');
	char *agents[] = { (char *)"ketch", (char *)"other" };
	struct robots_request request = { (char *)"https://example.com/robots.txt",
					  { agents, LENGTH(agents) },
					  { (char *)input.data, input.len } };
	AUTO(robots_reply) struct robots_reply reply = { 0 };
	AUTO(buf) struct buf path = { 0 }, again = { 0 };
	AUTO(error) struct error err = { 0 };
	bool is_read = ask_extract(&robots_request_type, &request, &reply, &err);
	const struct robots_group *group = reply.groups.items;

	assert(is_read && reply.groups.count == LENGTH(agents));
	robots_add_normal(&path, given, false);
	robots_add_normal(&again, buf_span(&path), false);
	assert(span_equals(buf_span(&again), buf_string(&path)));
	assert(!span_find(robots_find_disallow(group, buf_span(&path)), "\n"));
	assert(!span_find(robots_find_no_input(group, buf_span(&path)), "\n"));
}
