/* Tells the name of a page's site from other names. */
#pragma once

#include "extract/page/facts.h"

/* Names are compared by their letters and digits alone, in lower case. The key is owned. */
char *name_key(struct span name);
bool reads_the_same(struct span one, struct span other);

/* Whether it is the name that the page declares for its site or publisher, or its host's. */
bool site_is_named(const struct facts *facts, struct span name);

/* The same, or a part of the site, as in "Example News staff". */
bool site_is_mentioned(const struct facts *facts, struct span name);

/* As a site's name does, after the page's own title. */
bool site_ends_title(const struct facts *facts, struct span name);
