/* A page's opening words, which describe its bookmarks. */
#pragma once

#include "base/span.h"

/* The start of the first block that says something, as one trimmed line. NULL if none does. */
char *markdown_lead(struct span markdown);
