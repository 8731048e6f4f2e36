/* Undoes what a browser does to a page's HTML when it saves it as MHTML. */
#pragma once

#include "workers/mime/mime.h"

bool part_is_page(GMimePart *part);

/* NULL unless the part came from the web. */
const char *part_web_location(GMimePart *part);

/* Adds the root's HTML, in its own character set. Returns how many frames it set in their place. */
size_t restore_page(struct buf *out, const struct mime *mime, GMimePart *root);
