/* Takes the part of a page's Markdown that a reader asked for. */
#pragma once

#include "base/error.h"
#include "base/part.h"

/* Finding nothing is ERROR_NOT_FOUND, in a message that lists the headings. */
MUST_CHECK bool part_take(const struct part_request *request, struct part *part, struct error *err);
