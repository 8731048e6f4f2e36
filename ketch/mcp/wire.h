/* Lines on stdin and stdout. Output is queued, so that a cancelled call cannot leave half a line.
 */
#pragma once

#include "base/buf.h"
#include "base/clock.h"
#include "base/json.h"
#include "ketch/loop/outlet.h"

#define WIRE_LINE_MAX_BYTES (4 * MIB)

/* For a client that has closed stdin, and takes nothing from stdout. */
#define WIRE_PATIENCE_MS (3 * SECOND_MS)

struct wire {
	struct buf input;
	size_t taken, searched; /* of the input */
	bool is_skipping;	/* the rest of a line that is too long */
	bool has_ended;

	struct outlet output;
};

void wire_open(struct wire *wire);

/* Waits until all is written, unless the caller is cancelled or nobody reads. False then. */
bool wire_close(struct wire *wire);

/* Reads what stdin has, once it has polled as ready. */
void wire_read(struct wire *wire);

enum wire_line { WIRE_NO_LINE, WIRE_LINE, WIRE_LINE_TOO_LONG };

/* The line lasts until the next read. */
enum wire_line wire_next_line(struct wire *wire, struct span *line);

/* Takes over the message. */
void wire_send(struct wire *wire, json_object *message);
