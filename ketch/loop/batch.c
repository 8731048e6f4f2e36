#include "ketch/loop/batch.h"

#include "base/alloc.h"
#include "ketch/loop/crew.h"
#include "ketch/loop/task.h"

/* Results wait for slower jobs before them, and for the reader. Past this, new jobs wait too. */
#define HELD_MAX_BYTES (16 * MIB)
/* Jobs that never wait, such as URLs that are refused, must not keep a time-out from being seen. */
#define JOBS_PER_BREATH 256

struct progress {
	const struct batch *batch;
	struct crew crew;
	size_t *held_bytes; /* for each job; 0 until it is done */
	size_t held_total;
};

static void run_job(void *arg, void *job)
{
	struct progress *progress = arg;
	size_t *held_bytes = job;

	*held_bytes = 1 + progress->batch->run(progress->batch->arg,
					       (size_t)(held_bytes - progress->held_bytes));
	progress->held_total += *held_bytes;
	task_announce(held_bytes);
}

static bool await_room(struct progress *progress, size_t index, struct error *err)
{
	if (index % JOBS_PER_BREATH == JOBS_PER_BREATH - 1 && !task_breathe(err))
		return false;
	while (!crew_has_room(&progress->crew) || progress->held_total > HELD_MAX_BYTES)
		if (!task_wait((struct wait){ .topic = &progress->crew }, err))
			return false;
	return task_check(err);
}

static void start_jobs(void *arg)
{
	struct progress *progress = arg;
	AUTO(error) struct error cancelled = { 0 };

	for (size_t i = 0; i < progress->batch->count && await_room(progress, i, &cancelled); i++)
		crew_start(&progress->crew, run_job, progress, &progress->held_bytes[i]);
	while (task_wait((struct wait){ .topic = progress }, &cancelled))
		;
	crew_release(&progress->crew);
}

static bool deliver_in_order(struct progress *progress, struct error *err)
{
	const struct batch *batch = progress->batch;

	for (size_t i = 0; i < batch->count; i++) {
		while (!progress->held_bytes[i])
			if (!task_wait((struct wait){ .topic = &progress->held_bytes[i] }, err))
				return false;
		if (!task_check(err) || (batch->deliver && !batch->deliver(batch->arg, i, err)))
			return false;
		if (progress->held_total > HELD_MAX_BYTES)
			task_announce(&progress->crew);
		progress->held_total -= progress->held_bytes[i];
	}
	return true;
}

bool batch_run(const struct batch *batch, struct error *err)
{
	AUTO_FREE size_t *held_bytes = xcalloc(batch->count, sizeof(*held_bytes));
	struct progress progress = { batch, { batch->concurrency }, held_bytes };
	struct task *starter = task_start(start_jobs, &progress);
	bool delivered = deliver_in_order(&progress, err);

	task_cancel(starter, "the batch has ended");
	task_join(starter);
	return delivered;
}
