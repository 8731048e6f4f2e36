/* The words of a text in the form in which a focus compares them. */
#pragma once

#include "base/span.h"

/* Case is folded and English endings go. Scripts without spaces give each character and each pair.
 */
void terms_for_each(struct span text, void (*take)(void *arg, const char *term), void *arg);
