#include "ketch/mcp/calls.h"

#include "base/alloc.h"
#include "ketch/common/random.h"
#include "ketch/log/audit.h"
#include "ketch/loop/task.h"
#include "ketch/ops/person/question.h"

#define RUNNING_MAX 64
/* Of the calls that have asked for input, and wait to be repeated with it. */
#define PARKED_MAX 64
#define PARKED_MS (10 * MINUTE_MS)
#define STATE_DIGITS 32
#define SIGN_OF_LIFE_MS (10 * SECOND_MS)

struct pending {
	struct server *server;
	struct replies *replies; /* NULL while no request awaits its result */
	json_object *message;
	struct rpc_request request;
	struct snapshot *snapshot;
	const struct tool *tool;
	struct task *task; /* NULL until its turn comes */
	int64_t progress;
	bool is_cancelled, is_over;
	int64_t signs_of_life, next_sign_ms;

	bool is_asking;	     /* its address is also the topic for a change of these */
	char *state;	     /* while it is parked */
	json_object *repeat; /* the latest message that has repeated it, which `request` views */
	TAILQ_ENTRY(pending) link;
};

void calls_reply(struct server *server, struct replies *replies, json_object *response)
{
	if (response && replies->array)
		json_append(replies->array, response);
	else if (response)
		wire_send(&server->wire, response);
	if (--replies->awaited)
		return;
	if (json_length(replies->array))
		wire_send(&server->wire, TAKE(replies->array));
	json_object_put(replies->array);
	server->pending_bytes -= replies->request_bytes;
	free(replies);
}

/* Takes over the amount. A total of 0 is none. */
static void send_progress(const struct pending *call, json_object *amount, int64_t total)
{
	json_object *token =
		json_member(json_member(call->request.params, "_meta"), "progressToken");
	AUTO(json) json_object *params = json_new_object();

	json_put(params, "progressToken", json_object_get(token));
	json_put(params, "progress", amount);
	if (total)
		json_put_int(params, "total", total);
	if (token && call->replies && !call->is_cancelled)
		wire_send(&call->server->wire,
			  rpc_notification("notifications/progress", TAKE(params)));
}

static void report_progress(void *arg, int64_t done, int64_t total)
{
	struct pending *call = arg;

	if (done <= call->progress)
		return;
	call->progress = done;
	send_progress(call, json_object_new_int64(done), MAX(total, done));
}

/* Progress must always rise, so waiting creeps towards the next whole step. */
static void show_life(void *arg)
{
	struct pending *call = arg;

	if (monotonic_ms() < call->next_sign_ms)
		return;
	call->next_sign_ms = monotonic_ms() + SIGN_OF_LIFE_MS;
	call->signs_of_life++;
	send_progress(call,
		      json_object_new_double((double)(call->progress + 1) -
					     1 / (double)(call->signs_of_life + 1)),
		      0);
}

/* Its state is spent. */
static void unpark(struct pending *call)
{
	free(TAKE(call->state));
	call->server->pending++;
	call->server->running++;
	task_announce(call);
}

static void cancel_call(struct pending *call)
{
	if (call->state)
		unpark(call);
	call->is_cancelled = true;
	if (call->task)
		task_cancel(call->task, "the call was cancelled");
}

/* The parked lie in the order in which they asked. */
static void park(struct pending *call, json_object *form)
{
	struct server *server = call->server;
	struct pending *each, *oldest = NULL;
	int parked = 0;

	TAILQ_FOREACH(each, &server->calls, link) {
		oldest = oldest || !each->state ? oldest : each;
		parked += each->state != NULL;
	}
	if (parked >= PARKED_MAX)
		cancel_call(oldest);
	TAILQ_REMOVE(&server->calls, call, link);
	TAILQ_INSERT_TAIL(&server->calls, call, link);
	call->state = random_hex(STATE_DIGITS);
	server->pending--;
	server->running--;
	calls_reply(server, TAKE(call->replies),
		    rpc_result(&call->request, forms_input_required(form, call->state)));
	task_announce(&server->wire.output);
}

/* The call stays as it is until it is repeated, so nothing that it has done is done twice. */
static bool ask_by_result(struct pending *call, json_object *form, json_object **answer,
			  struct error *err)
{
	while (call->is_asking)
		if (!task_wait((struct wait){ .topic = call }, err))
			return false;
	if (!task_check(err))
		return false;

	struct wait wait = { call, .deadline_ms = monotonic_ms() + PARKED_MS };

	call->is_asking = true;
	park(call, form);
	while (call->state && monotonic_ms() < wait.deadline_ms && task_wait(wait, err))
		;
	if (call->state)
		cancel_call(call);
	call->is_asking = false;
	task_announce(call);
	if (!task_check(err))
		return false;
	*answer = json_object_get(forms_answer_in(&call->request));
	return true;
}

static bool has_current_settings(const struct pending *call)
{
	const struct reloader *reloader = &call->server->reloader;

	return call->snapshot == reloader->current && !reloader->bad_policy.kind;
}

static bool send_form(void *arg, json_object *form, int64_t timeout_ms, json_object **answer,
		      struct error *err)
{
	struct pending *call = arg;
	struct server *server = call->server;

	if (call->request.is_stateless)
		return ask_by_result(call, form, answer, err);
	if (!forms_send(&server->forms, &server->wire, form, timeout_ms, answer, err))
		return false;
	/* The person may have turned Tor on, or the window off, before they answered. */
	if (!has_current_settings(call))
		task_cancel(call->task, "the config changed while a form was open; call again");
	return task_check(err);
}

/* A state is good once, and only for the same arguments under the same settings. */
static bool resume(struct server *server, json_object *message, const struct rpc_request *request,
		   const struct tool *tool, struct replies *replies)
{
	const char *state = json_text(request->params, "requestState");
	struct pending *call;

	TAILQ_FOREACH(call, &server->calls, link)
		if (call->state && strcmp(call->state, state) == 0)
			break;
	if (!call)
		return false;
	if (!request->is_stateless || call->tool != tool ||
	    !json_object_equal(json_member(call->request.params, "arguments"),
			       json_member(request->params, "arguments")) ||
	    !has_current_settings(call)) {
		cancel_call(call);
		return false;
	}
	json_object_put(call->repeat);
	call->repeat = json_object_get(message);
	call->request = *request;
	call->replies = replies;
	replies->awaited++;
	unpark(call);
	return true;
}

static void run_call(void *arg)
{
	struct pending *call = arg;
	struct server *server = call->server;
	struct tool_call use = { call->tool,
				 json_member(call->request.params, "arguments"),
				 &call->snapshot->config,
				 report_progress,
				 call,
				 call->snapshot };
	const struct error *bad_policy = &server->reloader.bad_policy;
	struct asker asker = { .show_life = show_life, .arg = call };
	AUTO(task_binding) struct task_binding client = { 0 }, tool = { 0 }, person = { 0 };

	audit_bind(&client, AUDIT_CLIENT, rpc_client_name(&call->request) ?: server->client_name);
	audit_bind(&tool, AUDIT_TOOL, call->tool->name);
	if (forms_are_taken(&server->forms, &call->request)) {
		asker.send_form = send_form;
		asker.standing_approvals = &call->snapshot->standing_approvals;
	}
	asker_bind(&person, &asker);

	AUTO(json)
	json_object *response = rpc_result(
		&call->request, bad_policy->kind ? tool_failure(&use, bad_policy) : tool_run(&use));

	json_object_put(asker.handoffs);
	if (call->replies)
		calls_reply(server, TAKE(call->replies),
			    call->is_cancelled ? NULL : TAKE(response));
	call->is_over = true;
	task_announce(&server->wire.output);
}

static void forget(struct server *server, struct pending *call)
{
	if (call->task)
		task_join(call->task);
	else
		calls_reply(server, call->replies, NULL);
	server->running -= call->task != NULL;
	server->pending--;
	TAILQ_REMOVE(&server->calls, call, link);
	json_object_put(call->message);
	json_object_put(call->repeat);
	snapshot_drop(call->snapshot);
	free(call);
}

void calls_tend(struct server *server)
{
	for (struct pending *call = TAILQ_FIRST(&server->calls), *next; call; call = next) {
		next = TAILQ_NEXT(call, link);
		if (call->is_over || (call->is_cancelled && !call->task)) {
			forget(server, call);
		} else if (!call->task && server->running < RUNNING_MAX) {
			call->task = task_start(run_call, call);
			server->running++;
		}
	}
}

void calls_cancel(struct server *server, json_object *id)
{
	struct pending *call;

	TAILQ_FOREACH(call, &server->calls, link)
		if (!id || (call->replies && json_object_equal(id, call->request.id)))
			cancel_call(call);
}

void calls_add(struct server *server, json_object *message, const struct rpc_request *request,
	       const struct tool *tool, struct snapshot *snapshot, struct replies *replies)
{
	if (resume(server, message, request, tool, replies)) {
		snapshot_drop(snapshot);
		return;
	}

	struct pending *call = xmalloc(sizeof(*call));

	*call = (struct pending){ server,   replies,  json_object_get(message),
				  *request, snapshot, tool };
	TAILQ_INSERT_TAIL(&server->calls, call, link);
	server->pending++;
	replies->awaited++;
}

void calls_end(struct server *server)
{
	calls_cancel(server, NULL);
	while (!TAILQ_EMPTY(&server->calls))
		forget(server, TAILQ_FIRST(&server->calls));
}
