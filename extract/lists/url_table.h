/* Finds the URLs in a text with one on each line, alone or in a column of a table. */
#pragma once

#include "base/strlist.h"

struct listed {
	const char *name; /* of the file, for messages */
	struct strlist urls, warnings;
};

/*
 * Tabs always part columns. Commas and semicolons, which URLs also hold, do so only where a header
 * or quotes show it. What stands in a URL's place is added even if it is none, so that it is
 * counted as a failure. Warns of what it had to guess or leave out.
 */
void url_table_read(struct span text, struct listed *list);
