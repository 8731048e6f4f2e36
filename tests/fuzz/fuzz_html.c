/* A page, from its character set through content selection and verdicts to trimmed Markdown. */
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	check_conversion(input, "text/html", NULL);
}
