/* Config external_pdf_to_md_converter_command, which takes the place of ketch-pdf. */
#pragma once

#include "ipc/converter.h"
#include "ketch/config/config.h"

#define CONVERTER_SETTING "external_pdf_to_md_converter_command"
#define CONVERTERS_MAX 4

/* The output is a stranger's bytes, like any body. */
MUST_CHECK bool converter_call(const struct config *config, const struct buf *body,
			       struct buf *output, struct error *err);

/* Runs any program in the same way. The job comes with its title, arguments and environment. */
MUST_CHECK bool converter_run_job(const struct config *config, struct converter_request *job,
				  const struct buf *body, struct buf *output, struct error *err);
