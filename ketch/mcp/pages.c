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
void pages_share_limit(const struct tool_call *call, struct scrape_result *pages, size_t count)
{
	AUTO_FREE size_t *sizes = xcalloc(count, sizeof(*sizes));
	size_t left = (size_t)config_number(call->config, "mcp_max_chars"), whole = 0;

	if (given_text(&call->given, "max-chars"))
		return;
	left -= MIN(count * PAGE_OVERHEAD_CHARS, left / 2);
	for (size_t i = 0; i < count; i++)
		sizes[i] = pages[i].excerpt.shown;
	sort_array(sizes, count, sizeof(*sizes), compare_sizes);
	for (; whole < count && sizes[whole] <= left / (count - whole); whole++)
		left -= sizes[whole];
	for (size_t i = 0; whole < count && i < count; i++)
		excerpt_shorten(&pages[i].excerpt, &pages[i].body, MAX(left / (count - whole), 1));
}
