/*
 * Makes sloppy XML well formed. libxml2 has a recovery mode, but it drops text without a word:
 * a bare ampersand, a "<", and every entity after the first error.
 */
#pragma once

#include "extract/xml/xml.h"

/*
 * Adds the text inside one more element, which holds all that it had at the top, and notes its
 * faults in `xml`. What cannot be markup becomes text. With `keep_entities`, the DOCTYPE and the
 * references that it may define are left for the parser, which may therefore still refuse it.
 */
void xml_mend(struct buf *out, struct span text, bool keep_entities, struct xml *xml);
