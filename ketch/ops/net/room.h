/*
 * The budget for large bodies, in the fetchers and in the front together. A body counts while it
 * arrives and while it waits for a parser. Neither waits for another body, so room always returns.
 */
#pragma once

#include "base/error.h"

struct room {
	int64_t bytes;
};

void room_release(struct room *room);
DEFINE_AUTO_RELEASE(room)

/* Waits in line. A body that is larger than the whole budget gets it alone. */
MUST_CHECK bool room_await(struct room *room, int64_t bytes, struct error *err);

/* Counts a body that is here already. Its holder must fetch nothing until it lets go. */
struct room room_occupy(size_t bytes);
