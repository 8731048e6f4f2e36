#include "ketch/supervisor/slots.h"

#include <sched.h>

#include "ketch/loop/task.h"
#include "ketch/supervisor/service.h"

#define SLOTS_MAX 64

static int taken_in_all;

/* Enough to keep every core busy while some children wait for their pipes. */
static int slots_per_lane(void)
{
	static int count;
	cpu_set_t cores;

	if (!count)
		count = sched_getaffinity(0, sizeof(cores), &cores) == 0
				? MIN(CPU_COUNT(&cores) + 2, SLOTS_MAX)
				: SLOTS_MAX;
	return count;
}

bool slot_take(struct slots *slots, enum lane lane, struct error *err)
{
	for (;;) {
		/* During a shortage, one child runs at a time. */
		bool is_short = taken_in_all && monotonic_ms() < services_short_until_ms();

		if (!is_short && slots->taken[lane] < slots_per_lane())
			break;
		if (!task_check(err))
			return false;
		slots->waiting[lane]++;
		task_suspend(
			(struct wait){ .topic = &taken_in_all,
				       .deadline_ms = is_short ? services_short_until_ms() : 0 });
		slots->waiting[lane]--;
	}
	slots->taken[lane]++;
	taken_in_all++;
	return true;
}

void slot_give_back(struct slots *slots, enum lane lane)
{
	slots->taken[lane]--;
	taken_in_all--;
	task_announce(&taken_in_all);
}

bool slot_extend(struct slots *slots, enum lane *lane)
{
	if (slots->taken[LANE_SLOW] >= slots_per_lane())
		return !slots->waiting[LANE_QUICK];
	slots->taken[LANE_QUICK]--;
	slots->taken[LANE_SLOW]++;
	*lane = LANE_SLOW;
	task_announce(&taken_in_all);
	return true;
}

bool slots_are_in_use(void)
{
	return taken_in_all > 0;
}
