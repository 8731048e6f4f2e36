/* Reads the links of an llms.txt. */
#pragma once

#include "base/buf.h"

/* Packs the absolute URL and the title of each. False if there are more than LINKS_MAX. */
bool llms_txt_list_links(struct span text, const char *url, struct buf *rows);
