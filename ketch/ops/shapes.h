/* Results and errors as JSON, in the same shapes wherever they are shown. */
#pragma once

#include "ketch/ops/scrape.h"

/* A page or, if it failed, its entry in a batch. */
json_object *page_json(const struct scrape_result *result, bool raw);

/* {kind, message, diagnosis?} */
json_object *error_json(const struct error *err);
