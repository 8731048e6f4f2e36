/* The types of document that a user can name, and the endings of their files. */
#pragma once

#include "base/span.h"

/* Ended by NULL. */
extern const char *const input_type_names[];

/* Each gives a media type, or NULL if it knows none. Case is ignored. */
const char *input_type_named(const char *name);
const char *input_type_of_path(struct span path);
