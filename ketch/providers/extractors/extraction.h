/* The columns that every remote extractor describes, and how they are read. */
#pragma once

#include "ketch/providers/provider.h"

/* A shape's `note` is where it says, under HTTP 200, that this page failed. */
enum { EXTRACTED_TEXT, EXTRACTED_TITLE, EXTRACTED_STATUS /* the site's */, EXTRACTED_CUT };

/* Each puts the page's URL into a request's body: as "url", or as the only one of "urls". */
void extraction_put_url(const struct exchange *exchange, json_object *body);
void extraction_put_urls(const struct exchange *exchange, json_object *body);

int extraction_judge(struct exchange *exchange);
bool extraction_read(struct exchange *exchange, struct error *err);
