/* An input is a line with a selector, and then a page. */
#include "extract/extract.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	AUTO_FREE char *selector = take_line(&input);
	AUTO(error) struct error err = { 0 };

	if (extract_check_selector(selector, &err))
		check_conversion(input, "text/html", selector);
	else
		assert(err.kind == ERROR_VALIDATION);
}
