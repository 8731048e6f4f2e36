/* The scheduler: tasks, crews and fan-outs. */
#include "tests/unit/unit.h"

#include "base/buf.h"
#include "ketch/loop/crew.h"
#include "ketch/loop/fanout.h"
#include "ketch/loop/task.h"

/* A failed assertion jumps, which no task may, so tasks leave a trace to be checked afterwards. */
static struct buf trace;
static const char topic;
static bool is_over;
static char name_a[] = "a", name_b[] = "b";

static void expect_trace(void (*run)(void *arg), const char *expected)
{
	buf_release(&trace);
	is_over = false;
	loop_run(run, NULL);
	assert_string_equal(buf_string(&trace), expected);
}

static void pause_ms(int64_t ms)
{
	task_suspend((struct wait){ .deadline_ms = monotonic_ms() + ms });
}

static void await_topic(void *name)
{
	AUTO(error) struct error err = { 0 };

	buf_addf(&trace, "%s ",
		 task_wait((struct wait){ &topic }, &err) ? (char *)name : err.message);
}

static void announce_to_two(void *arg)
{
	struct task *a = task_start(await_topic, name_a), *b = task_start(await_topic, name_b);

	pause_ms(1);
	task_announce(&topic);
	task_join(b);
	task_join(a);
}

static void start_child(void *name)
{
	task_join(task_start(await_topic, name));
}

static void cancel_one_family(void *arg)
{
	struct task *a = task_start(start_child, name_a), *b = task_start(await_topic, name_b);

	task_cancel(a, "cancelled");
	task_join(a);
	task_announce(&topic);
	task_join(b);
}

static void spin(void *arg)
{
	AUTO(error) struct error err = { 0 };

	task_cancel_at(monotonic_ms() + 5, "late");
	while (task_breathe(&err))
		;
	buf_addf(&trace, "%s %d", err.message, task_has_timed_out());
}

static void wake_the_other(void *arg)
{
	for (task_announce(&topic); !is_over; task_announce(&topic))
		task_suspend((struct wait){ &topic });
}

static void sleep_beside_busy_tasks(void *arg)
{
	struct task *a = task_start(wake_the_other, NULL), *b = task_start(wake_the_other, NULL);

	pause_ms(1);
	is_over = true;
	task_join(a);
	task_join(b);
	buf_add_string(&trace, "woke");
}

static void stand_and_wait(void *arg, void *job)
{
	crew_stand_up();
	await_topic(job);
}

static void free_a_seat(void *arg)
{
	AUTO(crew) struct crew crew = { .seats = 1 };

	crew_start(&crew, stand_and_wait, NULL, name_a);
	buf_addf(&trace, "%d ", crew_has_room(&crew));
	task_suspend((struct wait){ &crew });
	buf_addf(&trace, "%d ", crew_has_room(&crew));
}

static int running, most_running;

static size_t end_in_reverse(void *arg, size_t index)
{
	running++;
	most_running = MAX(most_running, running);
	pause_ms(2 * (int64_t)(6 - index));
	running--;
	return 0;
}

static bool deliver_five(void *arg, size_t index, struct error *err)
{
	buf_addf(&trace, "%zu ", index);
	return index < 4 || fail(err, ERROR_UPSTREAM, "enough");
}

static void fan_out(void *arg)
{
	AUTO(error) struct error err = { 0 };

	if (!fanout_run(&(struct fanout){ 6, 3, NULL, end_in_reverse, deliver_five }, &err))
		buf_addf(&trace, "%s; at most %d, now %d", err.message, most_running, running);
}

static void waiters_wake_in_order(void **state)
{
	expect_trace(announce_to_two, "a b ");
}

static void a_cancellation_reaches_children_and_no_one_else(void **state)
{
	expect_trace(cancel_one_family, "cancelled b ");
}

static void work_that_never_waits_still_times_out(void **state)
{
	expect_trace(spin, "late 1");
}

static void tasks_that_wake_each_other_do_not_hold_the_loop(void **state)
{
	expect_trace(sleep_beside_busy_tasks, "woke");
}

static void a_job_that_stands_frees_its_seat_and_ends_with_the_crew(void **state)
{
	expect_trace(free_a_seat, "0 1 the work has ended ");
}

static void a_fanout_keeps_order_and_width_and_leaves_nothing_running(void **state)
{
	expect_trace(fan_out, "0 1 2 3 4 enough; at most 3, now 0");
}

UNIT_TESTS(cmocka_unit_test(waiters_wake_in_order),
	   cmocka_unit_test(a_cancellation_reaches_children_and_no_one_else),
	   cmocka_unit_test(work_that_never_waits_still_times_out),
	   cmocka_unit_test(tasks_that_wake_each_other_do_not_hold_the_loop),
	   cmocka_unit_test(a_job_that_stands_frees_its_seat_and_ends_with_the_crew),
	   cmocka_unit_test(a_fanout_keeps_order_and_width_and_leaves_nothing_running))
