/* Allocation that never returns NULL: exhausted memory ends the process. */
#pragma once

#include <stdarg.h>

#include "base/common.h"

/* How a worker tells its supervisor that it met its memory limit. */
#define EXIT_OUT_OF_MEMORY 71

#define NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))

/* The status to exit with when memory runs out; EXIT_OUT_OF_MEMORY unless changed. */
extern int out_of_memory_status;

_Noreturn void out_of_memory(void);

/* Passes on what another library allocated. */
NEVER_NULL void *allocated(void *pointer);

NEVER_NULL void *xmalloc(size_t size);
NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xreallocarray(void *array, size_t count, size_t size);
NEVER_NULL char *xstrdup(const char *text);
NEVER_NULL char *xstrndup(const char *text, size_t max_len);
NEVER_NULL char *xasprintf(const char *format, ...) PRINTF(1, 2);
NEVER_NULL char *xvasprintf(const char *format, va_list args) PRINTF(1, 0);

/* Copies text, or returns NULL for NULL. */
char *xstrdup_optional(const char *text);

/* Returns array with room for element number `count`, growing it and *capacity if need be. */
NEVER_NULL void *xgrow(void *array, size_t *capacity, size_t count, size_t size);
