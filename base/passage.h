/* The unit that local docs finds: a section of a page, or a part of a long one. */
#pragma once

#include "base/common.h"

/* All borrowed. */
struct passage {
	int64_t start, length; /* in the page's Markdown */
	const char *path;      /* "Title > Heading > Subheading" */

	/* What is searched, as base/words.h prepares it. */
	const char *heading_words, *path_words, *text_words;
};
