/* XML, read by HTML's tokeniser: it forgives what real feeds get wrong, and knows no DTDs. */
#pragma once

#include "extract/html/tree.h"

/*
 * Never fails. The top elements become children of tree->root, and the tree has no head or body.
 * Every element is TAG_UNKNOWN, named with its prefix. The text must outlive the tree.
 */
void xml_parse(struct tree *tree, struct span text);

/* The first child with this name, or NULL. The parent may be NULL. */
struct node *xml_child(const struct node *parent, const char *name);
