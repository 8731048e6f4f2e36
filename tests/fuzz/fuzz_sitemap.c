/* A sitemap in any of its forms. */
#include "ipc/site.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	struct sitemap_request request = { (char *)"https://example.com/maps/sitemap.xml",
					   { (char *)input.data, input.len } };
	AUTO(sitemap_reply) struct sitemap_reply reply = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!ask_extract(&sitemap_request_type, &request, &reply, &err))
		return;
	assert(!reply.links.len || span_ends(buf_span(&reply.links), "\n"));
	for (struct span rest = buf_span(&reply.links); rest.len;)
		assert(span_starts_nocase(span_cut(&rest, '\n'), "http"));
}
