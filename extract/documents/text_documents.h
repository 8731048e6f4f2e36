/* Notebooks and tables of values, which need no library that a page does not. */
#pragma once

#include "extract/extract.h"

/* What only looks like a notebook is read as any text is. */
MUST_CHECK bool notebook_to_document(struct span body, const struct extract_options *options,
				     struct document *doc, struct error *err);

MUST_CHECK bool table_to_document(struct span body, const struct extract_options *options,
				  struct document *doc, struct error *err);
