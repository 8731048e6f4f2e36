/*
 * Bytes on their way to stdout or stderr. Adding them never waits: what the reader is not ready for
 * is queued, and a task writes it later. The outlet is announced whenever its queue shrinks.
 */
#pragma once

#include "base/buf.h"
#include "base/error.h"

struct outlet {
	int fd;
	int failure; /* the errno of the last write that failed, which emptied the queue */

	struct buf queue;
	size_t sent;
	bool has_writer;
	int in_pipe;	    /* as last seen */
	int64_t read_at_ms; /* the reader's last sign of life */
};

void outlet_add(struct outlet *outlet, struct span bytes);
size_t outlet_unsent(const struct outlet *outlet);

/* Whether bytes are queued, and the reader has taken none for that long. */
bool outlet_is_stalled(struct outlet *outlet, int64_t patience_ms);

/* Waits until no more than that is queued. Fails only if the caller is cancelled. */
MUST_CHECK bool outlet_drain(struct outlet *outlet, size_t max_unsent, struct error *err);

/*
 * Waits for as long as the reader goes on reading, even if the caller has been cancelled before,
 * and then drops the rest. False if there was any.
 */
bool outlet_close(struct outlet *outlet, int64_t patience_ms);
