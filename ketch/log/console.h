/*
 * Everything that ketch says on stderr. Each line is made safe, and has its secrets removed.
 * Saying it never waits: lines are queued for a reader that is slow.
 */
#pragma once

#include "base/error.h"
#include "base/span.h"

void console_say(const char *format, ...) PRINTF(1, 2);
void console_warn(const char *format, ...) PRINTF(1, 2);

/* Shows a line that the next one replaces, if stderr is a terminal. */
void console_progress(const char *format, ...) PRINTF(1, 2);
void console_clear_progress(void);

/* Writes text as it is, and waits until stderr has it. ERROR_INTERNAL if it would not take it. */
MUST_CHECK bool console_write(struct span text, struct error *err);

/* Comes before output, so that the two stay in order and the queue stays short. */
void console_catch_up(void);

/* For a server, whose client need not read stderr. */
void console_never_wait(void);

/*
 * Waits until all has been written. A server, or a caller that is cancelled, waits only for as long
 * as somebody reads. False if cancellation has cost some lines.
 */
MUST_CHECK bool console_finish(void);
