/* An answer that a search engine's own model wrote. It is given beside the hits, never among them.
 */
#pragma once

#include "base/results_page.h"
#include "ketch/providers/results.h"

/* All zeros is none. */
struct generated {
	char *label, *provider;
	struct buf markdown;
	struct results sources; /* web hits, with a URL and a title */
	bool is_cut;
};

void generated_release(struct generated *answer);

struct generated generated_of_page(const struct results_page *page, const char *provider);

/* {label, provider, unverified, markdown, sources, truncated}, and back. */
json_object *generated_json(const struct generated *answer);
struct generated generated_from_json(json_object *object, const char *provider);

/* For text output. */
void generated_add_text(struct buf *out, const struct generated *answer);
