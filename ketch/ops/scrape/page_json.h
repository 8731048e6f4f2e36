/* Results and errors as JSON, in the same shapes wherever they are shown. */
#pragma once

#include "ketch/ops/scrape/scrape.h"

enum page_form {
	PAGE_RAW = 1,	/* its body is HTML */
	PAGE_ROWS = 2,	/* with an outline, matches or links as arrays too */
	PAGE_BRIEF = 4, /* without the facts of the fetch and the document */
};

/* A page or, if it failed, its entry in a batch. `form` holds any of those. */
json_object *page_json(const struct scrape_result *result, unsigned form);

/* {kind, message, diagnosis?} */
json_object *error_json(const struct error *err);
