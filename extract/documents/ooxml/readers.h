/* Each takes the main part of a package, parsed. */
#pragma once

#include "extract/documents/ooxml/part.h"

void docx_read(const struct ooxml_part *part);
void pptx_read(const struct ooxml_part *presentation);
void xlsx_read(const struct ooxml_part *part);
