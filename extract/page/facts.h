/* What a page declares about itself, in meta elements, microdata and JSON-LD. */
#pragma once

#include "extract/html/tree.h"

enum fact {
	FACT_TITLE, /* the first title element */
	FACT_SOCIAL_TITLE,
	FACT_SITE,
	FACT_PUBLISHER,
	FACT_AUTHOR,
	FACT_PUBLISHED,
	FACT_LIKELY_DAY, /* of publication, by a tag that is less sure than what the page shows */
	FACT_UPDATED,
	FACT_DESCRIPTION,
	FACT_LANGUAGE,
	FACT_CANONICAL_URL, /* as written, so perhaps relative */
	FACT_BASE_URL,	    /* likewise */
	FACT_COUNT
};

/* How far a source is trusted. Among equals the first wins. */
enum fact_rank { RANK_UNREADABLE = 1, RANK_WEAK, RANK_MICRODATA, RANK_JSON_LD, RANK_META };

struct facts {
	const char *url;	  /* of the page; borrowed, and may be NULL */
	char *values[FACT_COUNT]; /* each as from text_to_fact() */
	uint8_t ranks[FACT_COUNT];
	char *authors[RANK_META + 1]; /* by rank, since the best may only name the site */
	bool author_is_organization;  /* as JSON-LD has it */
	size_t items_tried;	      /* microdata and dates, which are costly */
	bool is_noindex;	      /* as it asks of robots */
};

void facts_init(void);
void facts_read(struct facts *facts, const struct tree *tree);
void facts_release(struct facts *facts);

/* Whether JSON-LD says that the page's text, or a part of it, is not free. */
bool json_ld_is_paid(struct span json);

/* The rest is shared with json_ld.c. */

bool facts_want(const struct facts *facts, enum fact fact, enum fact_rank rank);
void facts_offer(struct facts *facts, enum fact fact, enum fact_rank rank, struct span value);
void facts_read_json_ld(struct facts *facts, struct span json);
