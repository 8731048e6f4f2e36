/* XML and feeds, plain text and JSON, and the guess at which of them a body is. */
#include <libxml/parser.h>

#include "base/utf8.h"
#include "extract/xml/mend.h"
#include "tests/fuzz/fuzz.h"

/* The last resort must be well formed, or the rest of a feed would be lost. */
static void check_mending(struct span text)
{
	AUTO(buf) struct buf mended = { 0 };

	xml_mend(&mended, text, false, &(struct xml){ 0 });

	xmlDoc *doc = xmlReadMemory(mended.data, (int)mended.len, NULL, NULL,
				    XML_PARSE_HUGE | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);

	assert(doc);
	xmlFreeDoc(doc);
}

void fuzz(struct span input)
{
	check_conversion(input, "application/xml", NULL);
	check_conversion(input, "application/xhtml+xml", NULL);
	check_conversion(input, "text/markdown", NULL);
	if (utf8_is_valid(input))
		check_mending(input);
	if (!span_starts(input, "<"))
		check_conversion(input, NULL, NULL);
}
