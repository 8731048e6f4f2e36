#include "ketch/supervisor/parser.h"

#include <sched.h>

#include "base/limits.h"
#include "ipc/channel.h"
#include "ketch/loop/task.h"
#include "ketch/supervisor/process.h"
#include "ketch/supervisor/worker.h"

/* The CPU limit ends a child that spins. This one ends a child that sleeps. */
#define WALL_TIME_PER_CPU_TIME 4
#define TEMPLATE_GRACE_MS (5 * SECOND_MS)
#define CHILDREN_MAX 64

const struct record_type *const template_replies[] = { &child_end_type, &failure_type, NULL };

struct parser extract_parser = PARSER("ketch-extract", PARSER_CPU_SECONDS);
struct parser pdf_parser = PARSER("ketch-pdf", PDF_CPU_SECONDS);

static int children;

/* Enough to keep every core busy while some children wait for their pipes. */
static int children_allowed(void)
{
	static int allowed;
	cpu_set_t cores;

	if (!allowed)
		allowed = sched_getaffinity(0, sizeof(cores), &cores) == 0
				  ? MIN(CPU_COUNT(&cores) + 2, CHILDREN_MAX)
				  : CHILDREN_MAX;
	return allowed;
}

static bool fail_as_ended(struct parser *parser, struct call *fork,
			  const struct violation *violation, struct error *err)
{
	struct child_end end;

	if (call_wait(fork, &end, err)) {
		parser->template.last_signal = end.signal;
		process_describe_end(parser->template.program, &end, violation, err);
	}
	return false;
}

static bool fail_as_liar(struct parser *parser, const char *lie, struct error *err)
{
	service_retire(&parser->template);
	return fail(err, ERROR_UPSTREAM, "%s broke the protocol (%s), and was stopped",
		    parser->template.program, lie);
}

static bool await_answer(struct parser *parser, struct call *fork, struct channel *channel,
			 const struct request *request, void *reply, struct error *err)
{
	const struct record_type *const accepted[] = { request->reply_type, &failure_type,
						       &violation_type, NULL };
	int64_t deadline_ms = monotonic_ms() + request->timeout_ms;
	AUTO(message) struct message answer = { 0 };
	enum channel_status status = CHANNEL_AGAIN;

	while (status == CHANNEL_AGAIN) {
		struct pollfd fds[] = { { channel->in, POLLIN }, { channel->out, POLLOUT } };

		if (monotonic_ms() >= deadline_ms)
			return fail(err, ERROR_UPSTREAM, "%s stalled, and was stopped",
				    parser->template.program);
		if (!task_wait((struct wait){ NULL, fds, 1 + channel_has_unsent(channel),
					      deadline_ms },
			       err))
			return false;
		channel_flush(channel);
		status = channel_receive(channel, accepted, &answer, err);
	}
	if (status == CHANNEL_CLOSED || answer.type == &violation_type)
		return fail_as_ended(parser, fork, answer.record, err);
	if (status == CHANNEL_BROKEN)
		return fail_as_liar(parser, err->message, err);
	if (answer.id != 0)
		return fail_as_liar(parser, "an answer to a request that it was not given", err);
	return answer_unpack(&answer, reply, err);
}

static bool run_child(struct parser *parser, struct request request, void *reply, struct error *err)
{
	int requests[2] = { -1, -1 }, replies[2] = { -1, -1 };
	bool opened = process_pipe(requests, 1, MIB, err) && process_pipe(replies, 0, 0, err);
	AUTO(channel) struct channel channel = { .in = replies[0], .out = requests[1] };
	AUTO_CLOSE int its_in = requests[0], its_out = replies[1];

	if (!opened)
		return false;
	request.timeout_ms = parser->cpu_seconds * WALL_TIME_PER_CPU_TIME * SECOND_MS;

	struct request fork_request = {
		.type = &fork_type,
		.reply_type = &child_end_type,
		.timeout_ms = request.timeout_ms + TEMPLATE_GRACE_MS,
		.pipes = (int[]){ its_in, its_out },
	};
	/* Ending this call kills the child, so none can linger after it has answered. */
	AUTO(call) struct call *fork = service_send(&parser->template, &fork_request, err);

	if (!fork)
		return false;
	descriptor_cleanup(&its_in);
	descriptor_cleanup(&its_out);
	channel_send(&channel, request.type, 0, request.record);
	return await_answer(parser, fork, &channel, &request, reply, err);
}

bool parser_call(struct parser *parser, const struct request *request, void *reply,
		 struct error *err)
{
	while (children >= children_allowed())
		if (!task_wait((struct wait){ .topic = &children }, err))
			return false;
	children++;

	bool answered = run_child(parser, *request, reply, err);

	children--;
	task_announce(&children);
	return answered;
}
