/* Durations and sizes as people write and read them. */
#pragma once

#include <inttypes.h>

#include "base/error.h"
#include "base/span.h"

/* "0", or numbers with the units ns, us, ms, s, m, h and d: "1h30m". */
MUST_CHECK bool duration_parse(const char *text, int64_t *ms, struct error *err);
char *duration_text(int64_t ms);

/* Bytes, or a number with K, M, G or T, which may end in B or iB. All are powers of 1024. */
MUST_CHECK bool size_parse(const char *text, int64_t *bytes, struct error *err);
char *size_text(int64_t bytes);

/* For showing only: "512 B", "1.5 KB", "2048.0 MB". */
char *size_rounded(int64_t bytes);

/* A printf conversion and its arguments, for "1 entry" or "3 entries". */
#define ENTRIES "%" PRId64 " entr%s"
#define ENTRIES_ARGS(count) (count), (count) == 1 ? "y" : "ies"
