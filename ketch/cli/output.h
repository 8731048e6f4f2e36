/* Stdout. While a slow reader holds it up, workers are still served and Ctrl-C still works. */
#pragma once

#include "base/json.h"

MUST_CHECK bool output_write(struct span text, struct error *err);

/* Prints a value on one line, or indented, and frees it. */
MUST_CHECK bool output_json(json_object *value, struct error *err);
MUST_CHECK bool output_json_indented(json_object *value, struct error *err);

/* Prints a flat object, as JSON or else as frontmatter, and frees it. */
MUST_CHECK bool output_facts(json_object *facts, bool as_json, struct error *err);

/* Prints a text as it is, or as the one member of an object. */
MUST_CHECK bool output_text(const char *name, const char *text, bool as_json, struct error *err);

/* True once a write has found that nobody is reading, which is no failure of ours. */
bool output_is_closed(void);
