/* What comes before a document's first element, found without parsing it. */
#pragma once

#include "base/span.h"

/* Takes a comment, a processing instruction or a DOCTYPE, if *rest starts with one. */
struct span xml_take_declaration(struct span *rest);

/* Takes a name, in a narrower sense than XML's: it is ASCII. */
struct span xml_take_name(struct span *rest);

void xml_skip_blanks(struct span *rest);

/* Moves *rest to the first thing that is not blank or a declaration. Returns the DOCTYPE, if any.
 */
struct span xml_skip_prolog(struct span *rest);

/* The name of the element that follows the prolog, less its prefix. Empty if there is none. */
struct span xml_top_name(struct span text);
