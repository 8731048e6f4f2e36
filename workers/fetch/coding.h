/* Undoes a reply's Content-Encoding. libcurl would take half a stream for the whole. */
#pragma once

#include "ipc/fetch.h"

#define ACCEPTED_CODINGS "deflate, gzip, br, zstd"

enum unpacking {
	UNPACKED,
	UNPACKING_TOO_LARGE,
	UNPACKING_TOO_SLOW,
	UNPACKING_CUT_SHORT,
	UNPACKING_DAMAGED,
};

/* Whether the reply names a coding that we know. Others, such as "UTF-8" or "none", mean none. */
bool coding_is_declared(const struct fetch_reply *reply);

/* For a declared coding. `plain` starts empty, and gets a little more than `max_bytes` at most. */
enum unpacking coding_unpack(const struct fetch_reply *reply, size_t max_bytes, struct buf *plain);
