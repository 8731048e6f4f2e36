/* A wrapper's names tell of the page's layout or state, as "has-sidebar" and "menu-closed" do. */
#pragma once

#include "extract/content/block_map.h"

/*
 * Takes the names of frame and clutter from the boxes around the article. Needs all_marks, and
 * returns whether they are now out of date.
 */
bool wrappers_clear_names(struct block_map *map);
