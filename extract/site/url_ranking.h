/* Ranks a site's URLs for a query, by the words of their paths and titles. */
#pragma once

#include "base/buf.h"

/* `rows` has a packed path and title for each. Packs the places of those that match, best first. */
void url_ranking_order(const char *query, struct span rows, struct buf *order);
