/* The kinds of document, and the conversion of each. */
#pragma once

#include "extract/extract.h"

enum format { FORMAT_HTML, FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_XML };

/* Whether the type is that of one of the formats. */
bool format_is_declared(const char *content_type);

/* Fails, and says that ketch does not read this type. */
bool format_refuse(struct error *err, struct span type);

/* Fails with ERROR_VALIDATION, naming the type, for what holds no text. */
MUST_CHECK bool format_detect(struct span body, const struct extract_options *options,
			      enum format *format, struct error *err);

MUST_CHECK bool html_to_document(struct span body, const struct extract_options *options,
				 struct document *doc, struct error *err);
