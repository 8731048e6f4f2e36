/* What a page declares about itself, in meta elements, microdata and JSON-LD. */
#pragma once

#include "extract/html/tree.h"

enum fact {
	FACT_TITLE, /* the first title element */
	FACT_SOCIAL_TITLE,
	FACT_SITE,
	FACT_AUTHOR,
	FACT_PUBLISHED,
	FACT_UPDATED,
	FACT_DESCRIPTION,
	FACT_LANGUAGE,
	FACT_CANONICAL_URL, /* as written, so perhaps relative */
	FACT_BASE_URL,	    /* likewise */
	FACT_COUNT
};

struct facts {
	char *values[FACT_COUNT]; /* each as from text_to_fact() */
	uint8_t ranks[FACT_COUNT];
	bool is_noindex; /* as it asks of robots */
};

void facts_init(void);
void facts_read(struct facts *facts, const struct tree *tree);
void facts_release(struct facts *facts);

/* Whether JSON-LD says that the page's text, or a part of it, is not free. */
bool json_ld_is_paid(struct span json);

/* The rest is shared with json_ld.c. */

/* How far a source is trusted. Among equals the first wins. */
enum fact_rank { RANK_WEAK = 1, RANK_MICRODATA, RANK_JSON_LD, RANK_META };

void facts_offer(struct facts *facts, enum fact fact, enum fact_rank rank, struct span value);
void facts_read_json_ld(struct facts *facts, struct span json);
