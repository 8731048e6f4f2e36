/* Markdown, made shorter for a reader who wants only the words. */
#pragma once

#include "base/buf.h"

/* Adds Markdown without its emphasis, images, link targets and heading marks. */
void extract_trim(struct buf *out, struct span markdown);
