/* Cuts a page's Markdown into passages. */
#pragma once

#include "base/passage.h"
#include "base/span.h"

/* `title` and `anchors` are as in struct document. A passage lasts only for its call. */
void passages_cut(struct span markdown, const char *url, const char *title, const char *anchors,
		  void (*take)(void *arg, const struct passage *passage), void *arg);
