/* Divides Markdown at its headings. Those within code, quotes or lists do not count. */
#pragma once

#include "base/span.h"

#define SECTION_LEVELS 6

/* Its places are byte offsets. It ends at the next heading of any level, so sections tile the text.
 */
struct section {
	int level;	     /* 0 for what precedes the first heading */
	struct span heading; /* as written, less its marks; borrowed from the text */
	size_t start;
	size_t body; /* just after the heading's last line */
	size_t end;
};

struct sections {
	struct section *items;
	size_t count, capacity;
};

struct sections sections_split(struct span markdown);
void sections_release(struct sections *sections);
DEFINE_AUTO_RELEASE(sections)

/* A heading or other short text as one plain line, of bounded length. */
char *heading_plain(struct span heading, bool is_markdown);
