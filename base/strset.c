#include "base/strset.h"

#include <search.h>

#include "base/alloc.h"

static int compare(const void *a, const void *b)
{
	return strcmp(a, b);
}

void strset_release(struct strset *set)
{
	tdestroy(set->root, free);
	*set = (struct strset){ 0 };
}

bool strset_add(struct strset *set, const char *text)
{
	const char **slot = allocated(tsearch(text, &set->root, compare));

	if (*slot != text)
		return false;
	*slot = xstrdup(text);
	set->count++;
	return true;
}

void strset_remove(struct strset *set, const char *text)
{
	char **slot = tfind(text, &set->root, compare);
	AUTO_FREE char *copy = slot ? *slot : NULL;

	if (copy) {
		tdelete(copy, &set->root, compare);
		set->count--;
	}
}

bool strset_contains(const struct strset *set, const char *text)
{
	return tfind(text, &set->root, compare) != NULL;
}
