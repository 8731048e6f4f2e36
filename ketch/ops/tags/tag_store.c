#include "ketch/ops/tags/tag_store.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "ketch/common/paths.h"
#include "ketch/loop/retries.h"
#include "ketch/loop/task.h"
#include "ketch/supervisor/store.h"

#define STORE_TIMEOUT_MS (5 * MINUTE_MS)

/* Shorter, since those who share a commit cannot be cancelled. A large one gets more. */
#define PUT_TIMEOUT_MS (30 * SECOND_MS)
#define PUT_BYTES_PER_MS KIB

#define SQLITE_MAGIC "SQLite format 3"

static const struct record_type *const store_replies[] = {
	&tag_contents_type, &tag_removal_type, &tags_survey_type, &done_type, &failure_type, NULL,
};

static bool prepare_worker(struct error *err);

static struct store tag_store = { { "ketch-store", store_replies }, prepare_worker };
static bool was_busy;

bool tag_store_exists(void)
{
	AUTO_FREE char *path = path_of_tags();
	struct stat status;

	if (!path)
		return false;
	if (stat(path, &status) < 0)
		return errno != ENOENT && errno != ENOTDIR;
	return status.st_size > 0;
}

bool tag_store_was_busy(void)
{
	return was_busy;
}

/* The worker can neither make its files nor sync their folder. */
static bool make_file(const char *path, struct error *err)
{
	AUTO_FREE char *copy = xstrdup(path);
	const char *folder = dirname(copy);

	if (access(path, F_OK) == 0)
		return true;
	if (!path_make_folder(folder, err))
		return false;

	AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	if (file < 0)
		return fail(
			err, ERROR_INTERNAL,
			"cannot make %s: %m; check its folder's permissions and the disk's room",
			path);

	AUTO_CLOSE int listing = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	fsync(listing);
	return true;
}

/* So that nothing is started for, and no journal left beside, a file that is not SQLite's. */
static bool check_kind(const char *path, struct error *err)
{
	AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	char start[sizeof(SQLITE_MAGIC)] = "";
	struct stat status;

	if (file < 0 || fstat(file, &status) < 0)
		return fail(err, ERROR_INTERNAL, "%m; check its permissions");
	if (!S_ISREG(status.st_mode))
		return fail(err, ERROR_VALIDATION,
			    "it is not a regular file; set KETCH_TAGS_PATH to one");
	if (read(file, start, sizeof(start)) == 0 ||
	    memcmp(start, SQLITE_MAGIC, sizeof(start)) == 0)
		return true;
	return fail(
		err, ERROR_VALIDATION,
		"it is not SQLite; if it is the Go ketch's, save each tag with that program's \"tag show NAME --json --limit 0\", move the file away, and run: ketch tag import FILE...");
}

/* A worker is bound to the files that it started with. True if this is another by now. */
static bool was_replaced(const char *path, struct stat *known)
{
	struct stat old = TAKE(*known);

	return stat(path, known) < 0 || known->st_ino != old.st_ino || known->st_dev != old.st_dev;
}

static bool prepare_worker(struct error *err)
{
	static struct stat known_index, known_journal;
	AUTO_FREE char *path = path_of_tags();
	AUTO(error) struct error read_only = { 0 };

	if (!make_file(path, err))
		return false;

	/* The worker follows no link. */
	AUTO_FREE char *index = realpath(path, NULL) ?: xstrdup(path);
	AUTO_FREE char *journal = xasprintf("%s" TAGS_JOURNAL_SUFFIX, index);
	AUTO_FREE char *argument = xasprintf(TAGS_ARGUMENT "%s", index);
	bool is_new = was_replaced(index, &known_index);

	if ((is_new || !tag_store.service.worker) && !check_kind(index, err)) {
		service_retire(&tag_store.service);
		return false;
	}
	/* Reading needs no journal, and a write without one fails with its own message. */
	make_file(journal, &read_only);
	if (was_replaced(journal, &known_journal) || is_new)
		service_retire(&tag_store.service);
	service_set_argument(&tag_store.service, argument);
	return true;
}

void tag_store_warm(void)
{
	static bool was_tried;
	AUTO(error) struct error ignored = { 0 };

	if (was_tried)
		return;
	was_tried = true;
	if (tag_store_exists() && prepare_worker(&ignored))
		service_warm(&tag_store.service);
}

static bool call_store(enum effort effort, struct request request, void *reply, struct error *err)
{
	AUTO_FREE char *path = path_of_tags();

	request.timeout_ms = request.timeout_ms ?: STORE_TIMEOUT_MS;
	return path ? store_call(&tag_store, effort, &request, reply, err)
		    : fail(err, ERROR_PRECONDITION,
			   "there is no place for it; set HOME or KETCH_TAGS_PATH");
}

/* Puts the error of the last try as callers expect it. */
static bool fail_as_unusable(struct error *err)
{
	AUTO_FREE char *path = path_of_tags();

	if (err->kind == ERROR_CANCELLED)
		return false;
	was_busy = store_is_busy(err);
	err->kind = ERROR_PRECONDITION;
	return fail_within(err, "cannot use the tag index%s%s", path ? " " : "", path ?: "");
}

static bool send_bookmarks(enum effort effort, const struct bookmarks_put *put, struct error *err)
{
	int64_t timeout_ms = PUT_TIMEOUT_MS + (int64_t)put->bookmarks.len / PUT_BYTES_PER_MS;
	struct request request = { &bookmarks_put_type, put, &done_type, timeout_ms };

	return !put->bookmarks.len || call_store(effort, request, NULL, err);
}

bool tag_store_put(const struct bookmarks_put *put, struct error *err)
{
	if (put->bookmarks.len > TAGS_LIST_MAX_BYTES)
		return fail(err, ERROR_VALIDATION,
			    "the bookmarks pass the limit of 256 MiB; add fewer at a time");
	return send_bookmarks(EFFORT_FULL, put, err) || fail_as_unusable(err);
}

/* One commit, which the last of its waiters frees. */
struct commit {
	struct bookmarks_put put;
	struct error error;
	bool is_done;
	size_t waiters;
};

static struct commit *gathering;
static bool is_committing;

/* On a task of its own, so that cancelling one waiter fails no other. */
static void run_commits(void *unused)
{
	for (struct commit *commit; (commit = TAKE(gathering));) {
		if (send_bookmarks(EFFORT_BRIEF, &commit->put, &commit->error))
			error_release(&commit->error);
		commit->is_done = true;
		task_announce(commit);
	}
	is_committing = false;
}

static bool join_commit(struct span bookmarks, struct error *err)
{
	struct commit *commit = gathering = gathering ?: xcalloc(1, sizeof(*commit));

	buf_add_span(&commit->put.bookmarks, bookmarks);
	commit->waiters++;
	if (!is_committing)
		task_start_detached(run_commits, NULL);
	is_committing = true;
	while (!commit->is_done)
		task_suspend((struct wait){ .topic = commit });

	bool stored = !commit->error.kind || fail_as(err, &commit->error);

	if (--commit->waiters == 0) {
		bookmarks_put_release(&commit->put);
		error_release(&commit->error);
		free(commit);
	}
	return stored;
}

static bool only_fills_gaps(struct span bookmarks)
{
	for (struct bookmark bookmark; bookmark_unpack(&bookmarks, &bookmark);)
		if (*bookmark.tag)
			return false;
	return true;
}

/* Each commit is one brief try, so that every waiter can decide for itself whether to go on. */
bool tag_store_put_together(struct span bookmarks, struct error *err)
{
	int64_t began_at_ms = monotonic_ms();
	int failures = 0;

	while (!join_commit(bookmarks, err))
		if (only_fills_gaps(bookmarks) ||
		    !(store_is_busy(err) ? store_awaits_lock(&tag_store, began_at_ms, err)
					 : retries_await_local(&failures, err)))
			return fail_as_unusable(err);
	tag_store.gave_up_at_ms = 0;
	return true;
}

static bool call_if_any(enum effort effort, struct request request, void *reply, struct error *err)
{
	return !tag_store_exists() || call_store(effort, request, reply, err) ||
	       fail_as_unusable(err);
}

/* So that no list ends early, without a word, at an entry that cannot be read. */
static bool check_whole(struct span bookmarks, struct error *err)
{
	for (struct bookmark bookmark; bookmarks.len;)
		if (!bookmark_unpack(&bookmarks, &bookmark))
			return fail(err, ERROR_INTERNAL,
				    "an entry is damaged; restore it from a backup");
	return true;
}

bool tag_store_get(const struct tag_get *wanted, struct tag_contents *contents, struct error *err)
{
	struct request request = { &tag_get_type, wanted, &tag_contents_type };

	return call_if_any(EFFORT_FULL, request, contents, err) &&
	       (check_whole(buf_span(&contents->bookmarks), err) || fail_as_unusable(err));
}

/* A second try would report that there was nothing to remove. */
bool tag_store_remove(const struct tag_remove *unwanted, struct tag_removal *removal,
		      struct error *err)
{
	struct request request = { &tag_remove_type, unwanted, &tag_removal_type };

	return call_if_any(EFFORT_AT_MOST_ONCE, request, removal, err);
}

bool tag_store_names(struct tags_survey *survey, struct error *err)
{
	struct request request = { &tags_list_type, &(struct tags_list){ 0 }, &tags_survey_type };

	return call_if_any(EFFORT_FULL, request, survey, err);
}

bool tag_store_list(const struct tags_list *wanted, struct tags_survey *survey, struct error *err)
{
	struct request request = { &tags_list_type, wanted, &tags_survey_type };

	return call_if_any(EFFORT_BRIEF, request, survey, err);
}
