/* Office's equations become MathML, of which the Markdown writer makes TeX. */
#pragma once

#include "extract/documents/common/transcript.h"

/* Adds an m:oMath, or each of those in an m:oMathPara as a block. */
void omml_add(struct transcript *t, struct node *parent, const struct node *math);
