#include "ketch/crawl/journal.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/alloc.h"
#include "base/uri.h"
#include "ketch/crawl/paging.h"
#include "ketch/crawl/replay.h"
#include "ketch/crawl/status.h"
#include "ketch/loop/io.h"
#include "ketch/loop/task.h"
#include "ketch/options/option.h"

#define FORMAT_NAME "ketch crawl journal "
#define FORMAT_LINE FORMAT_NAME "2"

/* Time for a crawl that was just told to stop to do so. */
#define LOCK_PATIENCE_MS (2 * SECOND_MS)
#define LOCK_RETRY_MS 10

void journal_release(struct journal *journal)
{
	if (journal->file)
		fclose(journal->file);
	free(journal->path);
	free(journal->frontier_folder);
	*journal = (struct journal){ 0 };
}

static bool locate(struct journal *journal, const char *id, struct error *err)
{
	journal->path = crawl_file_path(id, JOURNAL_SUFFIX, err);
	journal->frontier_folder = crawl_file_path(id, FRONTIER_SUFFIX, err);
	return journal->path && journal->frontier_folder;
}

bool journal_open(struct journal *journal, const char *id, struct error *err)
{
	int64_t deadline_ms = monotonic_ms() + LOCK_PATIENCE_MS;

	if (!locate(journal, id, err))
		return false;

	int fd = open(journal->path, O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (fd < 0)
		return fail(err, ERROR_INTERNAL, "cannot open %s: %m", journal->path);
	journal->file = allocated(fdopen(fd, "r"));
	while (flock(fd, LOCK_EX | LOCK_NB) < 0) {
		if (errno != EWOULDBLOCK)
			return fail(err, ERROR_INTERNAL, "cannot lock %s: %m", journal->path);
		if (monotonic_ms() > deadline_ms)
			return fail(err, ERROR_PRECONDITION,
				    "crawl %s is running; first run: ketch crawl stop %s", id, id);
		if (!task_sleep_until(monotonic_ms() + LOCK_RETRY_MS, err))
			return false;
	}
	return true;
}

bool journal_create(struct journal *journal, const char *id, const struct strlist *args,
		    struct error *err)
{
	AUTO(buf) struct buf head = { 0 };

	buf_add_string(&head, FORMAT_LINE "\n");
	for (size_t i = 0; i < args->count; i++) {
		buf_add_string(&head, i ? " " : "");
		uri_add_escaped(&head, span_of(args->items[i]));
	}
	buf_add_char(&head, '\n');
	return journal_open(journal, id, err) &&
	       (io_write_all(fileno(journal->file), buf_span(&head), err) ||
		fail_within(err, "cannot write %s", journal->path));
}

/* False at the end, and for a last line that was cut short. */
static bool read_line(struct journal *journal, struct buf *line)
{
	buf_set_len(line, 0);
	for (int c; (c = getc_unlocked(journal->file)) != EOF; buf_add_char(line, (char)c))
		if (c == '\n')
			return true;
	return false;
}

static bool fail_as_damaged(const struct journal *journal, struct error *err)
{
	return fail(
		err, ERROR_PRECONDITION,
		"%s is damaged, or from a newer ketch; start the crawl again, and cached pages will not be fetched twice",
		journal->path);
}

/* Leaves the line of arguments. */
static bool read_head(struct journal *journal, struct buf *line, struct error *err)
{
	bool has_line = read_line(journal, line);

	journal->is_format_1 = span_equals(buf_span(line), FORMAT_NAME "1");
	return (has_line && (journal->is_format_1 || span_equals(buf_span(line), FORMAT_LINE)) &&
		read_line(journal, line)) ||
	       fail_as_damaged(journal, err);
}

bool journal_read_args(struct journal *journal, struct strlist *args, struct error *err)
{
	AUTO(buf) struct buf line = { 0 };

	if (!read_head(journal, &line, err))
		return false;
	for (struct span rest = buf_span(&line); rest.len;) {
		struct buf arg = { 0 };

		uri_add_unescaped(&arg, span_cut(&rest, ' '));
		strlist_add_owned(args, buf_detach(&arg));
	}
	return args->count ||
	       fail(err, ERROR_PRECONDITION,
		    "it was given a password or %s, which are never stored; start the crawl again, and cached pages will not be fetched twice",
		    option_name("header"));
}

void journal_attach(const struct journal *journal, struct ledger *ledger)
{
	paging_attach(&ledger->frontier, journal->frontier_folder);
}

/* `line` holds the first. A last one that was cut short is left out. */
static bool replay_lines(struct journal *journal, struct ledger *ledger, struct buf *line,
			 struct error *err)
{
	const struct error *failure = &ledger->frontier.failure;

	do {
		if (!journal->is_format_1 || !replay_line(ledger, buf_span(line)))
			return failure->kind ? fail_as(err, failure)
					     : fail_as_damaged(journal, err);
		if (!task_breathe(err))
			return false;
	} while (read_line(journal, line));
	return !ferror(journal->file) ||
	       fail(err, ERROR_INTERNAL, "cannot read %s: %m", journal->path);
}

/* The lines count for as long as they are there, so a kill at any point costs nothing. */
static bool convert(struct journal *journal, struct ledger *ledger, struct buf *line,
		    off_t head_end, struct error *err)
{
	frontier_clear(&ledger->frontier);
	if (!replay_lines(journal, ledger, line, err))
		return false;
	ledger->run++;
	return ledger_save(ledger, err) &&
	       (ftruncate(fileno(journal->file), head_end) == 0 ||
		fail(err, ERROR_INTERNAL, "cannot write %s: %m", journal->path));
}

bool journal_restore(struct journal *journal, struct ledger *ledger, struct error *err)
{
	off_t head_end = ftello(journal->file);
	AUTO(buf) struct buf line = { 0 };

	journal_attach(journal, ledger);
	if (!(read_line(journal, &line) ? convert(journal, ledger, &line, head_end, err)
					: ledger_resume(ledger, err)))
		return false;
	return !journal->is_format_1 ||
	       pwrite(fileno(journal->file), FORMAT_LINE, strlen(FORMAT_LINE), 0) >= 0 ||
	       fail(err, ERROR_INTERNAL, "cannot write %s: %m", journal->path);
}

bool journal_peek(const char *id, struct ledger *ledger, struct error *err)
{
	AUTO(journal) struct journal journal = { 0 };
	AUTO(buf) struct buf line = { 0 };

	if (!locate(&journal, id, err))
		return false;
	journal.file = fopen(journal.path, "re");
	if (!journal.file)
		return fail(err, ERROR_INTERNAL, "cannot open %s: %m", journal.path);
	if (!read_head(&journal, &line, err))
		return false;
	if (read_line(&journal, &line))
		return replay_lines(&journal, ledger, &line, err);
	journal_attach(&journal, ledger);
	return ledger_resume(ledger, err);
}
