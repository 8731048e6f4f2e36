/* RSS and Atom, as a list: each entry's linked title and date, then its summary. */
#pragma once

#include "extract/extract.h"
#include "extract/xml/xml.h"

/* False, with nothing changed, unless it is a feed. */
bool feed_to_document(const struct xml *xml, const struct extract_options *options,
		      struct document *doc);
