/* An HTML page, read and made ready for content selection. */
#pragma once

#include "extract/html/tree.h"

struct page {
	struct span source; /* as UTF-8 */
	struct buf decoded; /* holds the source, if the body was not UTF-8 already */
	struct tree tree;   /* with NODE_HIDDEN and NODE_FURNITURE set */

	char *title;	       /* without the site's name; NULL if there is none */
	struct node *headline; /* the heading that shows the title, or NULL; not yet dropped */

	int64_t hidden_chars;
	bool was_all_hidden; /* and was therefore kept */
};

/* Never fails. The body must outlive the page. content_type may be NULL. */
void page_read(struct page *page, struct span body, const char *content_type);

void page_release(struct page *page);
DEFINE_AUTO_RELEASE(page)
