/* The calls of tools that a server has taken: queued, running, or parked until they are repeated.
 */
#pragma once

#include <sys/queue.h>

#include "ketch/mcp/forms.h"
#include "ketch/mcp/reload.h"
#include "ketch/mcp/tool.h"

/* A batch of requests, which only revision 2025-03-26 has, gets one array of responses. */
struct replies {
	json_object *array; /* NULL for a lone request */
	int awaited;
	size_t request_bytes; /* of the parsed line */
};

struct server {
	struct wire wire; /* its output is also the topic for the end of a call */
	struct reloader reloader;
	TAILQ_HEAD(, pending) calls;
	int pending, running; /* neither counts the parked */
	struct forms forms;
	size_t pending_bytes;
	char *client_name;    /* from the first handshake; may be NULL */
	bool input_is_closed; /* though some of it may be unread */
};

/* Queues a call, or resumes the parked one that it repeats. Takes over the snapshot. */
void calls_add(struct server *server, json_object *message, const struct rpc_request *request,
	       const struct tool *tool, struct snapshot *snapshot, struct replies *replies);

/* Forgets the calls that are over, and starts those whose turn has come. */
void calls_tend(struct server *server);

/* Those with this id, or all of them given NULL. */
void calls_cancel(struct server *server, json_object *id);

/* Cancels them all, and waits for that. */
void calls_end(struct server *server);

/* Takes over the response, which may be NULL. The last that is awaited frees `replies`. */
void calls_reply(struct server *server, struct replies *replies, json_object *response);
