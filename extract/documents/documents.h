/* Office files, e-books and RTF. */
#pragma once

#include "extract/extract.h"

/* Call it before the sandbox. */
void documents_init(void);

/*
 * `format` names a row of base/formats.def, but what kind a ZIP file is, its entries say. `pages`
 * may be NULL. Fails with ERROR_VALIDATION for a kind that is not read, ERROR_NOT_FOUND if it has
 * none of the pages, and else ERROR_UPSTREAM.
 */
MUST_CHECK bool documents_read(struct span body, const char *format, const char *pages,
			       const struct extract_options *options, struct document *doc,
			       struct error *err);
