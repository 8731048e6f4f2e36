#include "ketch/crawl/journal.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/alloc.h"
#include "base/uri.h"
#include "ketch/crawl/replay.h"
#include "ketch/crawl/status.h"
#include "ketch/loop/io.h"
#include "ketch/loop/task.h"
#include "ketch/options/option.h"

#define FORMAT_LINE "ketch crawl journal 1"

/* Time for a crawl that was just told to stop to do so. */
#define LOCK_PATIENCE_MS (2 * SECOND_MS)
#define LOCK_RETRY_MS 10

void journal_release(struct journal *journal)
{
	if (journal->file)
		fclose(journal->file);
	free(journal->path);
	*journal = (struct journal){ 0 };
}

bool journal_open(struct journal *journal, const char *id, struct error *err)
{
	int64_t deadline_ms = monotonic_ms() + LOCK_PATIENCE_MS;

	journal->path = crawl_file_path(id, JOURNAL_SUFFIX, err);
	if (!journal->path)
		return false;

	int fd = open(journal->path, O_CREAT | O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);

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

static bool append(struct journal *journal, struct buf *lines, struct error *err)
{
	AUTO(buf) struct buf text = TAKE(*lines);

	/* Lines after half a line could not be read back. */
	if (journal->is_cut_short)
		return fail(err, ERROR_INTERNAL, "cannot write %s", journal->path);
	journal->is_cut_short =
		text.len && !io_write_all(fileno(journal->file), buf_span(&text), err);
	return !journal->is_cut_short || fail_within(err, "cannot write %s", journal->path);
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
	return journal_open(journal, id, err) && append(journal, &head, err);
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
	return (read_line(journal, line) && span_equals(buf_span(line), FORMAT_LINE) &&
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

/* Leaves in `rest` a last line that was cut short. */
static bool replay(struct journal *journal, struct ledger *ledger, struct buf *rest,
		   struct error *err)
{
	while (read_line(journal, rest))
		if (!replay_line(ledger, buf_span(rest)))
			return fail_as_damaged(journal, err);
	return !ferror(journal->file) ||
	       fail(err, ERROR_INTERNAL, "cannot read %s: %m", journal->path);
}

bool journal_replay(struct journal *journal, struct ledger *ledger, struct error *err)
{
	AUTO(buf) struct buf rest = { 0 };

	return replay(journal, ledger, &rest, err) &&
	       (ftruncate(fileno(journal->file), ftello(journal->file) - (off_t)rest.len) == 0 ||
		fail(err, ERROR_INTERNAL, "cannot write %s: %m", journal->path));
}

bool journal_peek(const char *id, struct ledger *ledger, struct error *err)
{
	AUTO(journal) struct journal journal = { crawl_file_path(id, JOURNAL_SUFFIX, err) };
	AUTO(buf) struct buf line = { 0 };

	if (!journal.path)
		return false;
	journal.file = fopen(journal.path, "re");
	if (!journal.file)
		return fail(err, ERROR_INTERNAL, "cannot open %s: %m", journal.path);
	return read_head(&journal, &line, err) && replay(&journal, ledger, &line, err);
}

bool journal_append(struct journal *journal, struct ledger *ledger, struct error *err)
{
	return append(journal, &ledger->unsaved, err);
}
