#include "ketch/ops/net/room.h"

#include <sys/queue.h>

#include "ipc/fetch.h"
#include "ketch/loop/task.h"

#define BUDGET_BYTES (128 * MIB)

struct waiter {
	TAILQ_ENTRY(waiter) link;
};

static TAILQ_HEAD(, waiter) line = TAILQ_HEAD_INITIALIZER(line);
static int64_t taken_bytes;

static struct room take(int64_t bytes)
{
	taken_bytes += bytes;
	return (struct room){ bytes };
}

void room_release(struct room *room)
{
	if (!room->bytes)
		return;
	taken_bytes -= TAKE(room->bytes);
	task_announce(&line);
}

static bool fits(int64_t bytes)
{
	return taken_bytes == 0 || taken_bytes + bytes <= BUDGET_BYTES;
}

bool room_await(struct room *room, int64_t bytes, struct error *err)
{
	struct waiter waiter;
	bool goes_on = true;

	assert(!room->bytes);
	TAILQ_INSERT_TAIL(&line, &waiter, link);
	while (goes_on && !(TAILQ_FIRST(&line) == &waiter && fits(bytes)))
		goes_on = task_wait((struct wait){ .topic = &line }, err);
	TAILQ_REMOVE(&line, &waiter, link);
	task_announce(&line);
	if (goes_on)
		*room = take(bytes);
	return goes_on;
}

struct room room_occupy(size_t bytes)
{
	return take(bytes > SMALL_BODY_BYTES ? (int64_t)bytes : 0);
}
