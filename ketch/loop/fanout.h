/* Runs numbered jobs side by side, and delivers their results in order. */
#pragma once

#include "base/error.h"

struct fanout {
	size_t count;
	int64_t concurrency;
	void *arg;

	/* Runs on a task of its own. Returns about how many bytes the result holds. */
	size_t (*run)(void *arg, size_t index);

	/* Runs on the caller's task. False ends them all. May be NULL. */
	bool (*deliver)(void *arg, size_t index, struct error *err);
};

/* After a failure or cancellation, some jobs have run whose results were not delivered. */
MUST_CHECK bool fanout_run(const struct fanout *fanout, struct error *err);
