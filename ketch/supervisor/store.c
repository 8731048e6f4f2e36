#include "ketch/supervisor/store.h"

#include "ketch/loop/retries.h"
#include "ketch/loop/task.h"
#include "ketch/supervisor/worker.h"

bool store_is_busy(const struct error *err)
{
	return err->kind == ERROR_PRECONDITION && err->trouble == TROUBLE_LOCAL;
}

/* The worker does the waiting, a little at a time. Of a long batch, only the first pages wait. */
bool store_awaits_lock(struct store *store, int64_t began_at_ms, struct error *err)
{
	int64_t now_ms = monotonic_ms();

	if (!store_is_busy(err) || !task_check(err))
		return false;
	if (now_ms < began_at_ms + LOCK_WAIT_MS &&
	    !(store->gave_up_at_ms && now_ms < store->gave_up_at_ms + LOCK_WAIT_MS)) {
		error_release(err);
		return true;
	}
	store->gave_up_at_ms = now_ms;
	return false;
}

static bool try_once(struct store *store, const struct request *request, void *reply,
		     bool *was_answered, struct error *err)
{
	AUTO(call)
	struct call *call =
		store->prepare(err) ? service_send(&store->service, request, err) : NULL;
	bool done = call && call_wait(call, reply, err);

	*was_answered = call && call_is_answered(call);
	return done;
}

bool store_call(struct store *store, enum effort effort, const struct request *request, void *reply,
		struct error *err)
{
	int64_t began_at_ms = monotonic_ms();
	int failures = 0;
	bool was_answered;

	while (!try_once(store, request, reply, &was_answered, err)) {
		if (effort == (was_answered ? EFFORT_BRIEF : EFFORT_AT_MOST_ONCE))
			return false;
		if (store_is_busy(err) ? !store_awaits_lock(store, began_at_ms, err)
				       : !retries_await_local(&failures, err))
			return false;
	}
	if (effort != EFFORT_BRIEF)
		store->gave_up_at_ms = 0;
	return true;
}
