/* An owned list of owned strings. All zeros is an empty list. */
#pragma once

#include "base/span.h"

struct strlist {
	char **items;
	size_t count;
	size_t capacity;
};

void strlist_release(struct strlist *list);
DEFINE_AUTO_RELEASE(strlist)

void strlist_add_owned(struct strlist *list, char *text);
void strlist_add(struct strlist *list, const char *text);
void strlist_add_span(struct strlist *list, struct span text);
void strlist_addf(struct strlist *list, const char *format, ...) PRINTF(2, 3);

/* Adds the pieces between separators, trimmed, leaving out blank ones. */
void strlist_add_split(struct strlist *list, struct span text, char separator);

bool strlist_contains(const struct strlist *list, const char *text);
void strlist_sort(struct strlist *list); /* bytewise */
char *strlist_join(const struct strlist *list, const char *separator);
