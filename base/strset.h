/* A set of strings, as a balanced tree, which no choice of strings can slow. All zeros is empty. */
#pragma once

#include "base/common.h"

struct strset {
	void *root;
	size_t count;
};

void strset_release(struct strset *set);
DEFINE_AUTO_RELEASE(strset)

/* Adds a copy. False if it was already there. */
bool strset_add(struct strset *set, const char *text);
void strset_remove(struct strset *set, const char *text);
bool strset_contains(const struct strset *set, const char *text);
