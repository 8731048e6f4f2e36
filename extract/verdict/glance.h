/* What a page shows at a glance, as it was written, to a reader who runs no scripts. */
#pragma once

#include "extract/html/tree.h"

struct glance {
	struct buf text; /* the start of the body's, in lower case and with single spaces */
	size_t text_bytes;
	size_t prose_bytes;  /* inside paragraphs, headings and the like, once for each around it */
	size_t prose_blocks; /* those that hold more than a few words */
	size_t script_bytes;
	size_t data_bytes; /* of the scripts that hand a framework its state */
	bool has_script;
	bool noscript_names_javascript;
};

void glance_take(struct glance *glance, const struct tree *tree);
void glance_release(struct glance *glance);
DEFINE_AUTO_RELEASE(glance)

/* Whether the text holds any of the phrases, which "|" separates. Case counts. */
bool has_phrase(struct span text, const char *phrases);
