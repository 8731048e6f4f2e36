/* Finds the URLs in a text with one on each line, alone or in a column of a table. */
#pragma once

#include "base/strlist.h"

/*
 * Tabs always part columns. Commas and semicolons, which URLs also hold, do so only where a header
 * or quotes show it. What stands in a URL's place is added even if it is none, so that it is
 * counted as a failure. Warns, with `name`, of what it had to guess or leave out.
 */
void url_table_read(struct span text, const char *name, struct strlist *urls);

bool starts_as_url(struct span text);
