#include "ketch/loop/fanout.h"

#include "base/alloc.h"
#include "ketch/loop/crew.h"
#include "ketch/loop/task.h"

/* Results wait for slower jobs before them, and for the reader. Past this, new jobs wait too. */
#define HELD_MAX_BYTES (16 * MIB)

struct progress {
	const struct fanout *fanout;
	struct crew crew;
	size_t *held_bytes; /* for each job; 0 until it is done */
	size_t held_total;
};

static void run_job(void *arg, void *job)
{
	struct progress *progress = arg;
	size_t *held_bytes = job;

	*held_bytes = 1 + progress->fanout->run(progress->fanout->arg,
						(size_t)(held_bytes - progress->held_bytes));
	progress->held_total += *held_bytes;
	task_announce(held_bytes);
}

static bool await_room(struct progress *progress, struct error *err)
{
	while (!crew_has_room(&progress->crew) || progress->held_total > HELD_MAX_BYTES)
		if (!task_wait((struct wait){ .topic = &progress->crew }, err))
			return false;
	return task_check(err);
}

static void start_jobs(void *arg)
{
	struct progress *progress = arg;
	AUTO(error) struct error cancelled = { 0 };

	for (size_t i = 0; i < progress->fanout->count && await_room(progress, &cancelled); i++)
		crew_start(&progress->crew, run_job, progress, &progress->held_bytes[i]);
	while (task_wait((struct wait){ .topic = progress }, &cancelled))
		;
	crew_release(&progress->crew);
}

static bool deliver_in_order(struct progress *progress, struct error *err)
{
	const struct fanout *fanout = progress->fanout;

	for (size_t i = 0; i < fanout->count; i++) {
		while (!progress->held_bytes[i])
			if (!task_wait((struct wait){ .topic = &progress->held_bytes[i] }, err))
				return false;
		if (!task_breathe(err) ||
		    (fanout->deliver && !fanout->deliver(fanout->arg, i, err)))
			return false;
		if (progress->held_total > HELD_MAX_BYTES)
			task_announce(&progress->crew);
		progress->held_total -= progress->held_bytes[i];
	}
	return true;
}

bool fanout_run(const struct fanout *fanout, struct error *err)
{
	AUTO_FREE size_t *held_bytes = xcalloc(fanout->count, sizeof(*held_bytes));
	struct progress progress = { fanout, { fanout->concurrency }, held_bytes };
	struct task *starter = task_start(start_jobs, &progress);
	bool delivered = deliver_in_order(&progress, err);

	task_cancel(starter, "the work has ended");
	task_join(starter);
	return delivered;
}
