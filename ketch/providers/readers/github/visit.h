/* The reading of one page of a repository, which may take several requests. */
#pragma once

#include "ketch/providers/drafting.h"
#include "ketch/providers/github.h"
#include "ketch/providers/readers/segments.h"

struct visit {
	struct exchange *exchange;
	struct draft *draft;
	const struct strlist *path; /* OWNER, NAME, the kind of page, and the rest */
	const char *name;	    /* "owner/name", as the repository is called now */
};

/* Begins a request for /repos/OWNER/NAME and `below`, which is not escaped. */
void visit_get(const struct visit *visit, const char *below, const struct reply_shape *shape);
MUST_CHECK bool visit_send(const struct visit *visit, struct error *err);

/* Calls `add` for each row of each page of a list. */
MUST_CHECK bool visit_list(const struct visit *visit, const char *below,
			   const struct reply_shape *shape,
			   void (*add)(struct draft *draft, const struct row *row),
			   struct error *err);

bool visit_has_next_page(const struct visit *visit);

/* Each fills the draft. */
bool github_add_readme(const struct visit *visit, struct error *err);
bool github_read_contents(const struct visit *visit, struct error *err);
bool github_read_issue(const struct visit *visit, struct error *err);
bool github_read_pull(const struct visit *visit, struct error *err);
bool github_read_diff(const struct visit *visit, struct error *err);
bool github_read_releases(const struct visit *visit, struct error *err);
bool github_read_release(const struct visit *visit, struct error *err);
