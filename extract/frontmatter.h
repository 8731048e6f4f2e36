/* The block of YAML or TOML with which a Markdown file may start. */
#pragma once

#include "base/document.h"

/* Gives the document the facts in the block, and returns what follows it; or else all the text. */
struct span frontmatter_take(struct span markdown, struct document *doc);
