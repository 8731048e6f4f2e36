/* Word's fields, which DOCX and RTF share. */
#pragma once

#include "base/span.h"

/* The owned address in an instruction such as `HYPERLINK "url" \l "anchor"`, or NULL. */
char *field_address(struct span instruction);

bool field_is_page_number(struct span instruction);
