/*
 * A background crawl's frontier on disk: a line with the format's version, one with the command's
 * arguments, and then those of the ledger. It only grows, so a kill can cost only half a last line.
 */
#pragma once

#include "ketch/crawl/ledger.h"

struct journal {
	char *path;
	FILE *file; /* locked, so that one process has the crawl */
	bool is_cut_short;
};

void journal_release(struct journal *journal);
DEFINE_AUTO_RELEASE(journal)

/* Without arguments the crawl cannot be resumed. */
MUST_CHECK bool journal_create(struct journal *journal, const char *id, const struct strlist *args,
			       struct error *err);

/* A crawl that is running is ERROR_PRECONDITION. */
MUST_CHECK bool journal_open(struct journal *journal, const char *id, struct error *err);

/* In this order, and once. */
MUST_CHECK bool journal_read_args(struct journal *journal, struct strlist *args, struct error *err);
MUST_CHECK bool journal_replay(struct journal *journal, struct ledger *ledger, struct error *err);

MUST_CHECK bool journal_append(struct journal *journal, struct ledger *ledger, struct error *err);

/* Reads as far as a crawl has got, even while it runs, and changes nothing. */
MUST_CHECK bool journal_peek(const char *id, struct ledger *ledger, struct error *err);
