/* Web search results: the columns that every search provider describes, and how they are read. */
#pragma once

#include "ketch/providers/filters.h"
#include "ketch/providers/provider.h"

enum hit_column { HIT_URL, HIT_TITLE, HIT_DESCRIPTION, HIT_CONTENT, HIT_DATE };

#define DESCRIPTION_MAX_CHARS 500

struct hit {
	const char *url, *title, *description, *content, *date;
};

struct hit hit_of(const struct row *row);

/* Adds a result, or counts it as unreadable if its URL is not http(s). */
void hits_add(struct exchange *exchange, const struct hit *hit, size_t description_max_chars);

/* Reads the first table as it stands. */
bool hits_read(struct exchange *exchange, struct error *err);

/* For a server that asks other engines: no hits while some of them failed is no answer. */
bool hits_read_unless_outage(struct exchange *exchange, struct error *err);

/* One parameter of a URL's query, decoded, or NULL. */
char *hit_url_parameter(const char *url, const char *name);
