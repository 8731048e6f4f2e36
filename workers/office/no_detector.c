/*
 * ketch-office links this in place of extract/html/detect.c. Its formats declare their character
 * sets, and loading ICU's larger library would take as long as reading a short Word file.
 */
#include "extract/html/detect.h"

const char *charset_detect(struct span body)
{
	return NULL;
}
