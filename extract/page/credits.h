/* Who wrote a page and when: as it declares, and else as it shows. */
#pragma once

#include "base/document.h"
#include "extract/dates/date.h"
#include "extract/page/html_page.h"
#include "extract/page/story.h"

/* Sets author, published and published_date. Call it before any content is dropped. */
void credits_find(struct html_page *page, struct document *doc);

/* The rest is shared within the folder. */

/* The names in the story's byline, owned, or NULL. */
char *byline_find(const struct story *story, const char *language);

/* A name less the "By" before it. */
struct span byline_without_lead(struct span text);

/* When the story says that it was published. *datetime is set if a time element said so. */
bool dateline_find(const struct story *story, const char *language, struct date *date,
		   struct span *datetime);

/* Whether the words say that something was published, as in "Posted on". */
bool says_published(struct span words);
