/* Finds a page's main content. */
#pragma once

#include "base/document.h"
#include "extract/page.h"

/* Sets NODE_DROPPED on the elements and text nodes to leave out. Not called for EXTRACT_FULL. */
void content_select(struct page *page, enum extract_mode mode);
