/* Issues, pull requests and their diffs. */
#include "base/alloc.h"
#include "ketch/providers/cells.h"
#include "ketch/providers/readers/github/visit.h"

#define DIFF_MAX_FILES 3000

/* A thread starts with the same columns as each of its comments. */
enum { CREATED, AUTHOR, BODY, PATH, LINE };
enum {
	TITLE = BODY + 1,
	STATE,
	LABELS,
	COMMENTS,
	REVIEW_COMMENTS,
	PULL,
	DRAFT,
	MERGED,
	HEAD,
	BASE,
	ADDITIONS,
	DELETIONS,
	FILES
};
enum { FILE_NAME, FILE_STATUS, FILE_PATCH, FILE_OLD_NAME };

static const struct reply_shape thread = {
	.tables = { { "",
		      { "/created_at", "/user/login", "/body", "/title", "/state", "/labels/*/name",
			"/comments", "/review_comments", "/pull_request/%", "/draft", "/merged",
			"/head/ref", "/base/ref", "/additions", "/deletions",
			"/changed_files" } } },
};

static const struct reply_shape comments = {
	.tables = { { "/*",
		      { "/created_at", "/user/login", "/body", "/path",
			"/line|/original_line" } } },
};

static const struct reply_shape files = {
	.tables = { { "/*", { "/filename", "/status", "/patch", "/previous_filename" } } },
};

/* GitHub's own name for an account that was deleted. */
static const char *author_of(const struct row *post)
{
	return *row_cell(post, AUTHOR) ? row_cell(post, AUTHOR) : "ghost";
}

static void add_post(struct draft *draft, const struct row *post, const char *deed)
{
	draft_addf(draft, DRAFT_HEADING, "%s %s on %.10s", author_of(post), deed,
		   row_cell(post, CREATED));
	draft_add(draft, DRAFT_COMMENT, row_cell(post, BODY));
}

static void add_comment(struct draft *draft, const struct row *comment)
{
	add_post(draft, comment, "commented");
}

static void add_review_comment(struct draft *draft, const struct row *comment)
{
	const char *line = row_cell(comment, LINE);
	AUTO_FREE char *deed =
		xasprintf("reviewed %s%s%s", row_cell(comment, PATH), *line ? ":" : "", line);

	add_post(draft, comment, deed);
}

static void add_file(struct draft *draft, const struct row *file)
{
	const char *old_name = row_cell(file, FILE_OLD_NAME);

	draft_addf(draft, DRAFT_HEADING, "%s (%s%s%s)", row_cell(file, FILE_NAME),
		   row_cell(file, FILE_STATUS), *old_name ? " from " : "", old_name);
	if (*row_cell(file, FILE_PATCH))
		draft_add_code(draft, "diff", row_cell(file, FILE_PATCH));
	else
		draft_add(draft, DRAFT_PARAGRAPH, "GitHub gives no diff for this file.");
}

static bool get_thread(const struct visit *visit, const char *kind, struct error *err)
{
	AUTO_FREE char *below = xasprintf("/%s/%s", kind, segment(visit->path, 3));

	visit_get(visit, below, &thread);
	return visit_send(visit, err);
}

static bool add_list(const struct visit *visit, const char *kind, const char *list,
		     const struct reply_shape *shape,
		     void (*add)(struct draft *draft, const struct row *row), struct error *err)
{
	AUTO_FREE char *below = xasprintf("/%s/%s/%s", kind, segment(visit->path, 3), list);

	return visit_list(visit, below, shape, add, err);
}

static const struct row *add_facts(const struct visit *visit, const char *kind)
{
	const struct row *row = exchange_next_row(visit->exchange, 0, NULL);
	struct draft *draft = visit->draft;

	draft_add(draft, DRAFT_TITLE, row_cell(row, TITLE));
	draft_add(draft, DRAFT_AUTHOR, author_of(row));
	draft_add(draft, DRAFT_PUBLISHED, row_cell(row, CREATED));
	draft_addf(draft, DRAFT_ITEM, "%s: %s#%s", kind, visit->name, segment(visit->path, 3));
	draft_addf(draft, DRAFT_ITEM, "State: %s%s",
		   *row_cell(row, MERGED) ? "merged" : row_cell(row, STATE),
		   *row_cell(row, DRAFT) ? ", draft" : "");
	draft_add_list(draft, "Labels", row_cell(row, LABELS));
	if (*row_cell(row, HEAD))
		draft_addf(draft, DRAFT_ITEM, "Branches: %s into %s", row_cell(row, HEAD),
			   row_cell(row, BASE));
	if (*row_cell(row, FILES))
		draft_addf(draft, DRAFT_ITEM, "Changed files: %s (+%s -%s)", row_cell(row, FILES),
			   row_cell(row, ADDITIONS), row_cell(row, DELETIONS));
	return row;
}

/* Requests are scarce without a token, so a list that is said to be empty is not asked for. */
static bool may_have(const struct row *row, size_t count_column)
{
	return strcmp(row_cell(row, count_column), "0") != 0;
}

static bool add_conversation(const struct visit *visit, const struct row *opening,
			     struct error *err)
{
	add_post(visit->draft, opening, "opened this");
	return !may_have(opening, COMMENTS) ||
	       add_list(visit, "issues", "comments", &comments, add_comment, err);
}

static bool add_review(const struct visit *visit, struct error *err)
{
	return add_list(visit, "pulls", "comments", &comments, add_review_comment, err);
}

bool github_read_issue(const struct visit *visit, struct error *err)
{
	if (!get_thread(visit, "issues", err))
		return false;
	if (*exchange_cell(visit->exchange, PULL))
		return github_read_pull(visit, err);
	return add_conversation(visit, add_facts(visit, "Issue"), err);
}

bool github_read_pull(const struct visit *visit, struct error *err)
{
	if (!get_thread(visit, "pulls", err))
		return false;

	const struct row *pull = add_facts(visit, "Pull request");
	bool is_reviewed = may_have(pull, REVIEW_COMMENTS);

	return add_conversation(visit, pull, err) && (!is_reviewed || add_review(visit, err));
}

bool github_read_diff(const struct visit *visit, struct error *err)
{
	if (!get_thread(visit, "pulls", err))
		return false;

	const struct row *pull = add_facts(visit, "Pull request");
	bool is_reviewed = may_have(pull, REVIEW_COMMENTS);

	if (cell_number(row_cell(pull, FILES)) > DIFF_MAX_FILES)
		exchange_warn(visit->exchange, WARN_PARTIAL_RESULTS,
			      "GitHub lists only the first %d files of a diff", DIFF_MAX_FILES);
	return add_list(visit, "pulls", "files", &files, add_file, err) &&
	       (!is_reviewed || add_review(visit, err));
}
