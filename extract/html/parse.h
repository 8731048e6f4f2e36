/* Parses HTML as browsers do, at a cost that is linear in the input. */
#pragma once

#include "extract/html/tree.h"

/* Never fails. The text must be valid UTF-8, under 4 GiB, and outlive the tree. */
void html_parse(struct tree *tree, struct span text);
