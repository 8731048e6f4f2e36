#include "ketch/log/console.h"

#include <sys/ioctl.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "ketch/loop/outlet.h"
#include "ketch/secrets/secrets.h"

#define ERASE_LINE "\r\033[K"

/* Past this, output waits for stderr. */
#define BEHIND_MAX_BYTES (256 * KIB)
/* Past this, lines are dropped and counted if nobody reads them. Only a server gets so far. */
#define QUEUE_MAX_BYTES (16 * MIB)
#define PATIENCE_MS SECOND_MS

static struct outlet outlet = { STDERR_FILENO };
static size_t dropped_lines;
static bool progress_is_shown, never_waits;

static void add_message(struct buf *line, const char *format, va_list args) PRINTF(2, 0);

static void add_message(struct buf *line, const char *format, va_list args)
{
	AUTO_FREE char *message = xvasprintf(format, args);

	secrets_redact_string(&message);
	utf8_add_safe_line(line, span_of(message));
}

/* One write, so that the lines of several processes do not mix. */
static void show(struct span text, const char *after)
{
	if (outlet_unsent(&outlet) > QUEUE_MAX_BYTES && outlet_is_stalled(&outlet, MINUTE_MS)) {
		dropped_lines++;
		return;
	}
	if (dropped_lines) {
		AUTO_FREE char *trace =
			xasprintf("warn: %zu lines were dropped, since stderr was not read\n",
				  TAKE(dropped_lines));

		outlet_add(&outlet, span_of(trace));
	}

	AUTO_FREE char *line =
		xasprintf("%s%.*s%s", progress_is_shown ? ERASE_LINE : "", SPAN_ARGS(text), after);

	progress_is_shown = false;
	outlet_add(&outlet, span_of(line));
}

void console_say(const char *format, ...)
{
	AUTO(buf) struct buf line = { 0 };
	va_list args;

	va_start(args, format);
	add_message(&line, format, args);
	va_end(args);
	show(buf_span(&line), "\n");
}

void console_warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO_FREE char *message = xvasprintf(format, args);
	va_end(args);
	console_say("warn: %s", message);
}

void console_progress(const char *format, ...)
{
	AUTO(buf) struct buf line = { 0 };
	struct winsize window;
	va_list args;

	if (outlet_unsent(&outlet) || ioctl(STDERR_FILENO, TIOCGWINSZ, &window) < 0 ||
	    span_equals(span_of(getenv("TERM")), "dumb"))
		return;
	va_start(args, format);
	add_message(&line, format, args);
	va_end(args);
	/* A line that wrapped could not be erased. */
	show(utf8_first(buf_span(&line), (window.ws_col ?: 80) - 1U), "");
	progress_is_shown = true;
}

void console_clear_progress(void)
{
	if (progress_is_shown)
		show(SPAN(""), "");
}

bool console_write(struct span text, struct error *err)
{
	console_clear_progress();
	outlet_add(&outlet, text);
	return outlet_drain(&outlet, 0, err) &&
	       (!outlet.failure || fail(err, ERROR_INTERNAL, "%s", strerror(outlet.failure)));
}

static bool shares_stdout(void)
{
	struct stat out, own;

	return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &own) == 0 &&
	       out.st_dev == own.st_dev && out.st_ino == own.st_ino;
}

void console_catch_up(void)
{
	AUTO(error) struct error cancellation = { 0 };

	console_clear_progress();
	if (outlet_unsent(&outlet) &&
	    !outlet_drain(&outlet, shares_stdout() ? 0 : BEHIND_MAX_BYTES, &cancellation))
		return; /* the caller's next wait reports it */
}

void console_never_wait(void)
{
	never_waits = true;
}

bool console_finish(void)
{
	AUTO(error) struct error cancellation = { 0 };
	bool was_cancelled = !never_waits && !outlet_drain(&outlet, 0, &cancellation);

	return outlet_close(&outlet, PATIENCE_MS) || !was_cancelled;
}
