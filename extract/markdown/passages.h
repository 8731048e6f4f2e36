/* Cuts a page's Markdown into passages. */
#pragma once

#include "base/passage.h"
#include "base/span.h"

/* `title` may be NULL. A passage lasts only for its call. */
void passages_cut(struct span markdown, const char *title,
		  void (*take)(void *arg, const struct passage *passage), void *arg);
