/* Rich Text Format, as Word, WordPad, LibreOffice, TextEdit and Outlook write it. */
#pragma once

#include "extract/documents/common/transcript.h"

void rtf_read(struct transcript *t, struct span body);
