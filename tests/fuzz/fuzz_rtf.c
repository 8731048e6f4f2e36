/* RTF. */
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	check_reading(input, "rtf");
}
