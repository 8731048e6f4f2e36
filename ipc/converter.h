/* Messages of ketch-converter, which runs the operator's own PDF converter, or tesseract, once. */
#pragma once

#include "ipc/record.h"

#define CONVERTER_INPUT_MARK "{input}"
#define CONVERTER_OUTPUT_MAX_BYTES (10 * MIB)
#define CONVERTER_MEMORY_SETTING "external_pdf_to_md_converter_max_memory"

struct converter_request {
	char *title;	     /* by which messages name it */
	struct strlist argv; /* the first is a path, and one holds CONVERTER_INPUT_MARK */
	struct strlist environment;
	struct strlist hidden_paths;
	char *temporary_folder; /* in which to make the converter's own */
	int64_t timeout_ms;
	int64_t max_memory_bytes;
	struct buf body;
};
DECLARE_RECORD(converter_request)

struct converter_reply {
	struct buf output; /* not yet checked in any way */
};
DECLARE_RECORD(converter_reply)
