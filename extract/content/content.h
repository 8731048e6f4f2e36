/* Finds a page's main content. */
#pragma once

#include "base/document.h"
#include "extract/page/html_page.h"

/* Sets NODE_DROPPED on the elements and text nodes to leave out. Not called for EXTRACT_FULL. */
void content_select(struct html_page *page, enum extract_mode mode);
