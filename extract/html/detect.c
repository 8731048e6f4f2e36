#include "extract/html/detect.h"

#include <unicode/ucsdet.h>

#include "base/alloc.h"
#include "base/buf.h"

/* The detector reads no more than this. */
#define SAMPLE_BYTES 8000
#define LEAD_MAX_BYTES 200
/* With fewer bytes that are not ASCII, "naïve café" passes for Czech. */
#define CLUES_MIN 6
/* Out of 100. It gives 10 to any few bytes that an encoding merely allows. */
#define CONFIDENCE_MIN 11

DEFINE_AUTO_FREE(detector, UCharsetDetector *, ucsdet_close)

/* No legacy encoding has these as part of another character. */
static bool ends_run(char c)
{
	return c == '<' || c == '>' || c == '"' || c == '\n';
}

/* The runs of text that are not plain ASCII. Markup and scripts would pass for English. */
static void add_sample(struct buf *sample, struct span body)
{
	size_t start = 0;
	bool is_telling = false;

	for (size_t i = 0; i <= body.len && sample->len < SAMPLE_BYTES; i++) {
		if (i < body.len && !ends_run(body.data[i])) {
			is_telling |= body.data[i] & 0x80;
			start += !is_telling && i - start >= LEAD_MAX_BYTES;
			continue;
		}
		if (is_telling) {
			buf_add(sample, body.data + start, MIN(i - start, SAMPLE_BYTES));
			buf_add_char(sample, ' ');
		}
		start = i + 1;
		is_telling = false;
	}
}

const char *charset_detect(struct span body)
{
	UErrorCode status = U_ZERO_ERROR;
	AUTO(detector) UCharsetDetector *detector = allocated(ucsdet_open(&status));
	AUTO(buf) struct buf sample = { 0 };
	size_t clues = 0;

	add_sample(&sample, body);
	for (size_t i = 0; i < sample.len; i++)
		clues += (sample.data[i] & 0x80) != 0;
	if (clues < CLUES_MIN)
		return NULL;
	ucsdet_setText(detector, buf_string(&sample), (int32_t)sample.len, &status);

	const UCharsetMatch *match = ucsdet_detect(detector, &status);

	/* The name is a constant of the library's. */
	return match && ucsdet_getConfidence(match, &status) >= CONFIDENCE_MIN
		       ? ucsdet_getName(match, &status)
		       : NULL;
}
