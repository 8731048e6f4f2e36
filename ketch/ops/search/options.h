/* The options of each kind of search, and the operation that they ask for. */
#pragma once

#include "ketch/ops/output/options.h"
#include "ketch/ops/search/search.h"

extern const struct option search_option_table[], code_option_table[], docs_option_table[],
	arxiv_option_table[], github_option_table[];

struct lookup {
	const struct given *given;
	const char *text;
	struct client *client;
	struct tagger *tagger;

	struct findings findings;
	struct scrape_results pages; /* of the first hits, if a web search is to fetch any */
};

void lookup_release(struct lookup *lookup);
DEFINE_AUTO_RELEASE(lookup)

/* Each searches, and bookmarks what it finds. */
MUST_CHECK bool lookup_web(struct lookup *lookup, struct error *err);
MUST_CHECK bool lookup_code(struct lookup *lookup, struct error *err);
MUST_CHECK bool lookup_docs(struct lookup *lookup, struct error *err);
MUST_CHECK bool lookup_arxiv(struct lookup *lookup, struct error *err);
MUST_CHECK bool lookup_github(struct lookup *lookup, struct error *err);

/* How many hits a web search is to fetch. */
int64_t lookup_pages_wanted(const struct given *given);

/* The budget of a docs search, which for a model is lowered to fit config mcp_max_chars. */
int64_t lookup_tokens(const struct given *given, const struct config *config);
