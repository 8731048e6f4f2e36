/* Web search results: the columns that every search provider describes, and how they are read. */
#pragma once

#include "ketch/providers/filters.h"
#include "ketch/providers/provider.h"

enum hit_column { HIT_URL, HIT_TITLE, HIT_DESCRIPTION, HIT_CONTENT, HIT_DATE };

/* Its strings are the row's cells, as they came. */
struct result hit_of(const struct row *row);

/* Shortens the description, reads the date, and then does as exchange_add(). */
void hits_add(struct exchange *exchange, struct result hit);

/* Reads the first table as it stands. */
bool hits_read(struct exchange *exchange, struct error *err);

/* For a server that asks other engines: no hits while some of them failed is no answer. */
bool hits_read_unless_outage(struct exchange *exchange, struct error *err);

/* For a provider that has a layout. */
bool hits_read_page(struct exchange *exchange, struct error *err);

/* One parameter of a URL's query, as it is written. */
bool url_find_parameter(const char *url, const char *name, struct span *value);

/* The same, decoded as a form's field is, or NULL. */
char *url_form_field(const char *url, const char *name);
