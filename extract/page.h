/* An HTML page, read and made ready for content selection. */
#pragma once

#include "extract/facts.h"

struct page {
	struct span source; /* as UTF-8 */
	struct buf decoded; /* holds the source, if the body was not UTF-8 already */
	struct tree tree;   /* with NODE_HIDDEN and NODE_FURNITURE set */

	struct facts facts;
	char *title;	       /* without the site's name; NULL if there is none */
	struct node *headline; /* the heading that shows the title, or NULL; not yet dropped */

	int64_t hidden_chars;
	bool was_all_hidden; /* and was therefore kept */
};

/* Never fails. The body must outlive the page. content_type may be NULL. */
void page_read(struct page *page, struct span body, const char *content_type);

/* The two halves of page_read(). Between them the tree is as the page wrote it. */
void page_parse(struct page *page, struct span body, const char *content_type);
void page_prepare(struct page *page);

void page_release(struct page *page);
DEFINE_AUTO_RELEASE(page)
