#include "ketch/console.h"

#include <sys/ioctl.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/policy/secrets.h"

#define ERASE_LINE "\r\033[K"

static bool progress_is_shown;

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
	AUTO_FREE char *line =
		xasprintf("%s%.*s%s", progress_is_shown ? ERASE_LINE : "", SPAN_ARGS(text), after);

	progress_is_shown = false;
	fputs(line, stderr);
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

	if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) < 0 ||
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
