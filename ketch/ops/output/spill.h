/* Private files that hold a whole text, for a reader who was given only its start. */
#pragma once

#include "base/error.h"
#include "base/span.h"

/* Returns the file's path, or NULL. Files that are a day old make way. */
char *spill_write(struct span text, struct error *err);

void spill_clear(void);
