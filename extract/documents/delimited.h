/* CSV and TSV as a table, whichever separator a spreadsheet has used. */
#pragma once

#include "extract/documents/common/transcript.h"

void delimited_read(struct transcript *t, struct span text);
