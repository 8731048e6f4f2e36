/* An HTML page, read and made ready for content selection. */
#pragma once

#include "extract/page/facts.h"

struct html_page {
	struct span source;	   /* as UTF-8 */
	struct buf decoded;	   /* holds the source, if the body was not UTF-8 already */
	struct buf rewritten;	   /* XHTML as HTML, from which the tree then borrows */
	const char *query_charset; /* as in struct uri */
	struct tree tree;	   /* with NODE_HIDDEN and NODE_FURNITURE set */

	struct facts facts;
	char *title;	       /* without the site's name; NULL if there is none */
	struct node *headline; /* the heading that shows the title, or NULL; not yet dropped */

	int64_t hidden_chars;
	bool was_all_hidden; /* and was therefore kept */
	bool has_embeds;
	bool has_unread_entities;
	size_t folded_frames; /* whose srcdoc was not read */
};

/* Never fails. The body must outlive the page. content_type may be NULL. */
void html_page_read(struct html_page *page, struct span body, const char *content_type);

/* The two halves of html_page_read(). Between them the tree is as the page wrote it. */
void html_page_parse(struct html_page *page, struct span body, const char *content_type);
void html_page_prepare(struct html_page *page);

void html_page_release(struct html_page *page);
DEFINE_AUTO_RELEASE(html_page)
