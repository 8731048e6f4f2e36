/* What the search of arXiv shares with its reader. */
#pragma once

#include "base/clock.h"
#include "ketch/providers/provider.h"

#define ARXIV_ENDPOINT "https://export.arxiv.org"
#define ARXIV_GAP_MS (3 * SECOND_MS) /* by its terms of use */

/* The columns of arxiv_shape. */
enum {
	PAPER_ID,
	PAPER_TITLE,
	PAPER_AUTHORS,
	PAPER_ABSTRACT,
	PAPER_CATEGORIES,
	PAPER_PUBLISHED,
	PAPER_UPDATED,
	PAPER_LINKS,
	PAPER_COMMENT,
	PAPER_JOURNAL,
	PAPER_DOI,
};

extern const struct reply_shape arxiv_shape;

int arxiv_judge(struct exchange *exchange);
