/* Whether a converted page is what its reader came for, or something that stands in its place. */
#pragma once

#include "base/document.h"
#include "extract/html_page.h"
#include "extract/verdict/glance.h"

/* A page that its scripts have yet to fill. `markers` are the operator's own signs of one. */
bool is_shell(const struct html_page *page, const struct glance *glance, const struct document *doc,
	      const struct strlist *markers);

/* Sets doc->refusal for a bot check, login wall or paywall, and warns of a text that may be cut. */
void note_wall(const struct html_page *page, const struct glance *glance, struct document *doc);
