/* Config external_pdf_to_md_converter_command, which takes the place of ketch-pdf. */
#pragma once

#include "base/buf.h"
#include "ketch/config/config.h"

#define CONVERTER_SETTING "external_pdf_to_md_converter_command"

/* The output is a stranger's bytes, like any body. */
MUST_CHECK bool converter_call(const struct config *config, const struct buf *body,
			       struct buf *output, struct error *err);
