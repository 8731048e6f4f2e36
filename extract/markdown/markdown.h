/* HTML to GitHub Flavored Markdown. */
#pragma once

#include "base/uri.h"
#include "extract/html/tree.h"
#include "extract/markdown/writer.h"

/* Writes an element of a marked tree, less what is omitted, as whole blocks. */
void markdown_convert(struct writer *writer, const struct node *element, const struct uri *base);

/* The name of a code block's language. Empty unless it is safe after a fence, and says something.
 */
struct span markdown_language(struct span name);
