#include "ketch/loop/batch.h"

#include "base/alloc.h"
#include "ketch/loop/task.h"

#define TASKS_MAX 256

/* Results wait for slower jobs before them, and for the reader. Past this, new jobs wait too. */
#define HELD_MAX_BYTES (16 * MIB)

struct progress {
	const struct batch *batch;
	size_t started;
	size_t *held_bytes; /* for each job; 0 until it is done */
	size_t held_total;
};

static void run_jobs(void *arg)
{
	struct progress *progress = arg;
	const struct batch *batch = progress->batch;
	AUTO(error) struct error cancelled = { 0 };

	while (progress->started < batch->count && task_check(&cancelled)) {
		if (progress->held_total > HELD_MAX_BYTES) {
			task_suspend((struct wait){ .topic = &progress->held_total });
			continue;
		}

		size_t index = progress->started++;
		size_t bytes = 1 + batch->run(batch->arg, index);

		progress->held_bytes[index] = bytes;
		progress->held_total += bytes;
		task_announce(&progress->held_bytes[index]);
	}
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
		progress->held_total -= progress->held_bytes[i];
		task_announce(&progress->held_total);
	}
	return true;
}

bool batch_run(const struct batch *batch, struct error *err)
{
	AUTO_FREE size_t *held_bytes = xcalloc(batch->count, sizeof(*held_bytes));
	struct progress progress = { .batch = batch, .held_bytes = held_bytes };
	size_t task_count = MIN(batch->count, (size_t)MIN(batch->concurrency, TASKS_MAX));
	struct task *tasks[TASKS_MAX];

	for (size_t i = 0; i < task_count; i++)
		tasks[i] = task_start(run_jobs, &progress);

	bool delivered = deliver_in_order(&progress, err);

	for (size_t i = 0; i < task_count; i++)
		task_cancel(tasks[i], "the batch has ended");
	for (size_t i = 0; i < task_count; i++)
		task_join(tasks[i]);
	return delivered;
}
