/* Finds what a page's structure shows to be the site's frame: menus, banners and footers. */
#pragma once

#include "extract/content/outline.h"

/* Sets `condemned` on its blocks. */
void chrome_condemn(struct outline *outline);
