/* Makes one document of a draft's parts. No part's text can reach into another's structure. */
#pragma once

#include "base/document.h"
#include "base/draft.h"
#include "base/error.h"

/* Fails with ERROR_UPSTREAM for a part that is no text. */
MUST_CHECK bool compose_document(const struct draft_part *parts, size_t count, const char *url,
				 struct document *doc, struct error *err);
