/* HTML to GitHub Flavored Markdown. */
#pragma once

#include "base/uri.h"
#include "extract/html/tree.h"
#include "extract/markdown/writer.h"

/* Writes an element of a marked tree, less what is omitted, as whole blocks. */
void markdown_convert(struct writer *writer, const struct node *element, const struct uri *base);
