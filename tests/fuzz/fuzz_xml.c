/* XML and feeds, plain text and JSON, and the guess at which of them a body is. */
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	check_conversion(input, "application/xml", NULL);
	check_conversion(input, "text/markdown", NULL);
	if (!span_starts(input, "<"))
		check_conversion(input, NULL, NULL);
}
