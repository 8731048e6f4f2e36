/*
 * The life of every worker: worker_begin(), initialise libraries, worker_lock_down(), and only
 * then read. Requests come on stdin and replies go to stdout. The end of stdin ends the worker.
 */
#pragma once

#include <poll.h>

#include "ipc/channel.h"
#include "ipc/control.h"
#include "sandbox/policies.h"

/* A table of handlers ends with a row of zeros. */
struct handler {
	const struct record_type *request_type;
	const struct record_type *reply_type;
	bool (*run)(void *request, void *reply, struct error *err);
};

extern struct channel worker_channel;

/* Returns the arguments that follow the sandbox mode. */
char **worker_begin(int argc, char **argv);

bool worker_is_sandboxed(void);
bool worker_is_strict(void);

/* Enters the sandbox and greets the front, or reports why not and exits. */
void worker_lock_down(const struct sandbox_policy *policy, const struct path_rule *own_paths);

/* Reports why the worker cannot start, and exits. */
_Noreturn void worker_give_up(const struct error *err);

void worker_send_failure(int64_t id, const struct error *err);

void worker_trespass(int64_t id);

/* For a worker with a poll loop. False while no whole message has come; exits if none can. */
bool worker_receive(const struct record_type *const *accepted, struct message *message);

/* A signal only ends the wait early. */
MUST_CHECK bool worker_poll(struct pollfd *fds, size_t count, int timeout_ms, struct error *err);

/* Waits for one request and answers it. False at the end of input. */
bool worker_serve_one(const struct handler *handlers);

/* Skips the libraries' destructors, which make calls that no policy allows. */
_Noreturn void worker_exit(int status);
