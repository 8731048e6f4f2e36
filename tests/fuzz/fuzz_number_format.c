/* A spreadsheet's format code on the first line, and a number on each of the others. */
#include "extract/documents/common/markup.h"
#include "extract/documents/common/number_format.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	AUTO_FREE char *code = take_line(&input);
	double number;

	for (struct span line; span_next_line(&input, &line);) {
		AUTO(buf) struct buf shown = { 0 };

		if (date_read_iso(line, &number) || decimal_read(line, &number, NULL))
			number_format_add(&shown, span_of(code), number, line.len % 2);
		assert(utf8_is_valid(buf_span(&shown)));
	}
}
