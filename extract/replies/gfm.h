/* GitHub Flavored Markdown as HTML, by GitHub's own parser. */
#pragma once

#include "base/span.h"

void gfm_init(void);

char *gfm_to_html(struct span markdown, bool breaks_lines);
