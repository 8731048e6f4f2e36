/* What a request asks of the extractor. */
#pragma once

#include "extract/extract.h"
#include "ipc/parse.h"

/* They borrow from the request. */
struct extract_options options_of_request(const struct convert_request *request);
