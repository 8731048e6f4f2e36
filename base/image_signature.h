/* The kinds of image that OCR reads. */
#pragma once

#include "base/span.h"

/* By its first bytes alone: tesseract takes a file that it does not know for a list of files. */
static inline bool image_recognise(struct span body, bool is_declared)
{
	const size_t least = 16;

	return body.len >= least &&
	       (span_starts(body, "\x89PNG\r\n\x1A\n") || span_starts(body, "\xFF\xD8\xFF") ||
		memcmp(body.data, "II*\0", 4) == 0 || memcmp(body.data, "MM\0*", 4) == 0 ||
		(span_starts(body, "RIFF") && span_starts(span_after(body, 8), "WEBPVP8")));
}
