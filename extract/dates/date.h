/* Calendar dates as people and programs write them. A language is a tag such as "de", or NULL. */
#pragma once

#include "base/document.h"

struct date {
	int year, month, day;
	struct span text;    /* that it was read from */
	bool has_short_year; /* so that it may as well be a version, such as 2.11.22 */
};

/* Finds the first whole date. One that could be read in two ways, and is not told, is none. */
bool date_find(struct span text, const char *language, struct date *date);

/* For a value that is meant as a date, and so may also be 20240305 or seconds since 1970. */
bool date_read(struct span value, const char *language, struct date *date);

/* Finds a date in a URL's path, such as /2024/03/05/title. */
bool date_in_url(const char *url, struct date *date);

bool date_equals(const struct date *one, const struct date *other);

/* An owned YYYY-MM-DD. */
char *date_text(const struct date *date);

/* Gives a document its published_date, if it has none and `published` is a date. */
void date_document(struct document *doc);
