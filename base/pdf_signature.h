/* Tells a PDF, which unlike other formats need not start with its signature. */
#pragma once

#include "base/span.h"

#define PDF_SIGNATURE "%PDF-"

bool pdf_recognise(struct span body, bool is_declared);
