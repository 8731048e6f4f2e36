/* Everything that ketch says on stderr. Each line is made safe, and has its secrets removed. */
#pragma once

#include "base/common.h"

void console_say(const char *format, ...) PRINTF(1, 2);
void console_warn(const char *format, ...) PRINTF(1, 2);

/* Shows a line that the next one replaces, if stderr is a terminal. */
void console_progress(const char *format, ...) PRINTF(1, 2);
void console_clear_progress(void);
