/* Jupyter notebooks: Markdown cells as they are, code in fences, and outputs that are text. */
#pragma once

#include "extract/documents/common/transcript.h"

/* False, with nothing written, unless the text is a notebook. */
bool notebook_read(struct transcript *t, struct span text);
