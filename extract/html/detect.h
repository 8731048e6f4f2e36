/* Guesses a legacy character set. It has a file of its own so that ketch-extract can do without. */
#pragma once

#include "base/span.h"

/* ICU's name for it, or NULL if there is too little to go by. */
const char *charset_detect(struct span body);
