/*
 * A provider of packages is asked for query->text, and query->version or NULL, which hold nothing
 * but letters, digits and "._-+!", apart from an npm scope. Its one result is a URL, or empty.
 */
#pragma once

#include "ketch/providers/provider.h"

/* Adds the result, whose URL is the first of these that is a site, or else the first that is any.
 */
void docs_site_choose(struct exchange *exchange, const char *const *urls, size_t count);

/* A repository's pages are commits, issues and listings, and not worth a crawl. */
bool docs_site_is_repository(const char *url);
