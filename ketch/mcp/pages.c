#include "ketch/mcp/pages.h"

#include "base/alloc.h"

/* What a page costs besides its text: its fence, and the mark of a cut. */
#define PAGE_OVERHEAD_CHARS 200

static int compare_sizes(const void *a, const void *b)
{
	return (*(const size_t *)a > *(const size_t *)b) -
	       (*(const size_t *)a < *(const size_t *)b);
}

/* Short pages stay whole, and leave what they do not use to the long ones. */
static void share(const struct tool_call *call, struct scrape_result *pages, size_t count)
{
	AUTO_FREE size_t *sizes = xcalloc(count, sizeof(*sizes));
	size_t left = (size_t)config_number(call->config, "mcp_max_chars"), whole = 0;

	left -= MIN(count * PAGE_OVERHEAD_CHARS, left / 2);
	for (size_t i = 0; i < count; i++)
		sizes[i] = pages[i].excerpt.shown;
	sort_array(sizes, count, sizeof(*sizes), compare_sizes);
	for (; whole < count && sizes[whole] <= left / (count - whole); whole++)
		left -= sizes[whole];
	for (size_t i = 0; whole < count && i < count; i++)
		excerpt_shorten(&pages[i].excerpt, &pages[i].body, MAX(left / (count - whole), 1));
}

void pages_share_limit(struct tool_call *call, struct scrape_result *pages, size_t count)
{
	if (!given_text(&call->given, "max-chars"))
		share(call, pages, count);
	call->pages = xcalloc(count, sizeof(*call->pages));
	call->page_count = count;
	for (size_t i = 0; i < count; i++)
		call->pages[i] = (struct given_page){ excerpt_for_cutting(&pages[i].excerpt,
									  buf_span(&pages[i].body)),
						      pages[i].source != NULL };
}
