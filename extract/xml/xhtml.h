/* XHTML, as a page or within a feed. It is written out as HTML, whose parser the rest relies on. */
#pragma once

#include "extract/html/tree.h"

/* Adds what is inside an element of an XML tree. Its own text may be HTML already. */
void xhtml_add_content(struct buf *html, const struct node *parent, bool text_is_html);

/* Whether a page that may be HTML or XHTML has to be read as XML. content_type may be NULL. */
bool xhtml_needs_xml(struct span page, const char *content_type);

/* Adds a page as HTML. False, with nothing added, if it is better read as HTML as it stands. */
bool xhtml_to_html(struct buf *html, struct span page, bool *has_unread_entities);
