#include "ketch/loop/retries.h"

#include "ketch/loop/task.h"

#define FIRST_PAUSE_MS 200
#define DOUBLINGS_MAX 4

static int64_t limit;

void retries_set_limit(int64_t retries)
{
	limit = retries;
}

bool retries_allow(int failures)
{
	return failures <= limit;
}

int64_t retries_pause_ms(int failures)
{
	uint32_t least_ms = FIRST_PAUSE_MS << MIN(failures - 1, DOUBLINGS_MAX);

	return least_ms + arc4random_uniform(least_ms / 2);
}

bool retries_await_local(int *failures, struct error *err)
{
	if (err->trouble != TROUBLE_LOCAL || !retries_allow(++*failures) ||
	    !task_sleep_until(monotonic_ms() + retries_pause_ms(*failures), err))
		return false;
	error_release(err);
	return true;
}
