#include "ketch/mcp/server.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/log/console.h"
#include "ketch/loop/task.h"
#include "ketch/mcp/calls.h"
#include "ketch/mcp/catalog.h"
#include "ketch/mcp/index_jobs.h"

/* Past any of these, stdin is left unread. */
#define PENDING_MAX 1024
#define PENDING_MAX_BYTES (64 * MIB)
#define UNSENT_MAX_BYTES (16 * MIB)
/* Of one line, once it is parsed. */
#define PARSED_MAX_BYTES (16 * MIB)
/* Lets a script pipe in its requests and still get the replies. */
#define LAST_CALLS_MS 1500

/* Returns the response, unless there is none or it comes later. */
static json_object *take_request(struct server *server, json_object *message,
				 const struct rpc_request *request, struct replies *replies)
{
	AUTO(error) struct error warned = { 0 };
	AUTO(snapshot) struct snapshot *snapshot = reloader_get(&server->reloader, &warned);
	json_object *arguments = json_member(request->params, "arguments");
	const char *name = json_text(request->params, "name");

	if (!server->client_name && !request->is_stateless)
		server->client_name = xstrdup_optional(rpc_client_name(request));
	if (strcmp(request->method, "initialize") == 0)
		forms_note_handshake(&server->forms, request);
	if (strcmp(request->method, "tools/call") != 0)
		return rpc_answer(request, &snapshot->config);

	const struct tool *tool = catalog_find(&snapshot->config, name);

	if (!tool)
		return rpc_error(request->id, RPC_INVALID_PARAMS,
				 "unknown tool \"%.200s\"; see tools/list", name);
	if (arguments && !json_object_is_type(arguments, json_type_object))
		return rpc_error(request->id, RPC_INVALID_PARAMS, "arguments must be an object");
	calls_add(server, message, request, tool, TAKE(snapshot), replies);
	return NULL;
}

static void reload(struct server *server)
{
	AUTO(error) struct error warned = { 0 };

	snapshot_drop(reloader_get(&server->reloader, &warned));
}

static void take_message(struct server *server, json_object *message, struct replies *replies)
{
	json_object *response;
	struct rpc_request request;

	replies->awaited++;
	if (server->forms.open_id)
		reload(server);
	forms_take_response(&server->forms, message);
	if (rpc_read(message, &request, &response)) {
		json_object *cancelled = json_member(request.params, "requestId");

		if (request.id)
			response = take_request(server, message, &request, replies);
		else if (cancelled && strcmp(request.method, "notifications/cancelled") == 0)
			calls_cancel(server, cancelled);
	}
	calls_reply(server, replies, response);
}

static void take_line(struct server *server, struct span line)
{
	AUTO(error) struct error err = { 0 };
	AUTO(json) json_object *value = NULL;
	size_t bytes = json_footprint(line);

	/* An id is sent back as it came, and would spoil the client's stream. */
	if (!utf8_is_valid(line)) {
		wire_send(&server->wire, rpc_error(NULL, RPC_PARSE_ERROR, "not valid UTF-8"));
		return;
	}
	if (bytes > PARSED_MAX_BYTES) {
		wire_send(
			&server->wire,
			rpc_error(
				NULL, RPC_INVALID_REQUEST,
				"the line has so many values that it passes the limit of 16 MiB in memory"));
		return;
	}
	if (!json_parse(line, &value, &err)) {
		wire_send(&server->wire, rpc_error(NULL, RPC_PARSE_ERROR, "%s", err.message));
		return;
	}

	size_t count = json_length(value) <= PENDING_MAX ? json_length(value) : 0;
	struct replies *replies = xmalloc(sizeof(*replies));

	*replies = (struct replies){ count ? json_new_array() : NULL, .awaited = 1, bytes };
	server->pending_bytes += bytes;
	for (size_t i = 0; i < MAX(count, 1); i++)
		take_message(server, count ? json_object_array_get_idx(value, i) : value, replies);
	calls_reply(server, replies, NULL);
}

static bool has_room(const struct server *server)
{
	return server->pending < PENDING_MAX && server->pending_bytes < PENDING_MAX_BYTES &&
	       outlet_unsent(&server->wire.output) < UNSENT_MAX_BYTES;
}

static void take_lines(struct server *server)
{
	struct span line;

	for (enum wire_line kind;
	     has_room(server) && (kind = wire_next_line(&server->wire, &line));)
		if (kind == WIRE_LINE_TOO_LONG)
			wire_send(&server->wire, rpc_error(NULL, RPC_INVALID_REQUEST,
							   "the line passes the limit of 4 MiB"));
		else if (line.len)
			take_line(server, line);
}

static bool fail_as_unread(struct error *err)
{
	return fail(err, ERROR_UPSTREAM,
		    "the client closed stdin and stopped reading, so some responses were not sent");
}

/* Without room for more requests, stdin is watched only for its end. */
static bool await_event(struct server *server, int64_t deadline_ms, struct error *err)
{
	struct wire *wire = &server->wire;
	bool reads = !wire->has_ended && has_room(server);
	struct pollfd input = { reads || !server->input_is_closed ? STDIN_FILENO : -1,
				reads ? POLLIN : POLLRDHUP };

	if (server->input_is_closed && outlet_unsent(&wire->output))
		deadline_ms = MIN(deadline_ms, monotonic_ms() + WIRE_PATIENCE_MS / 4);
	if (!task_wait((struct wait){ &wire->output, &input, 1, deadline_ms }, err))
		return false;
	if (input.revents && reads)
		wire_read(wire);
	server->input_is_closed |= wire->has_ended || (input.revents && !reads);
	return true;
}

static bool stdin_is_file(void)
{
	struct stat status;

	return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

static bool serve(struct server *server, struct error *err)
{
	struct wire *wire = &server->wire;
	int64_t deadline_ms = NO_DEADLINE;

	for (;;) {
		calls_tend(server);
		take_lines(server);
		calls_tend(server);
		if (wire->output.failure)
			return fail(err, ERROR_UPSTREAM, "cannot write to stdout: %s",
				    strerror(wire->output.failure));
		if (server->input_is_closed && outlet_is_stalled(&wire->output, WIRE_PATIENCE_MS))
			return fail_as_unread(err);
		if (wire->has_ended)
			deadline_ms = MIN(deadline_ms, monotonic_ms() + LAST_CALLS_MS);
		if (wire->has_ended &&
		    ((!server->pending && has_room(server)) || monotonic_ms() >= deadline_ms))
			return true;
		if (!await_event(server, deadline_ms, err))
			return false;
	}
}

bool mcp_serve(const struct config_source *source, struct error *err)
{
	struct server server = { .reloader = { source }, .input_is_closed = stdin_is_file() };
	AUTO(snapshot) struct snapshot *first = reloader_get(&server.reloader, err);
	bool served = false;

	console_never_wait();
	if (first) {
		snapshot_drop(TAKE(first));
		TAILQ_INIT(&server.calls);
		wire_open(&server.wire);
		served = serve(&server, err);
		if (served && server.pending)
			console_warn("stdin was closed, so unfinished calls were cancelled: %d",
				     server.pending);
		calls_end(&server);
		index_jobs_stop();
		if (!wire_close(&server.wire) && served)
			served = task_check(err) && fail_as_unread(err);
	}
	reloader_release(&server.reloader);
	free(server.client_name);
	return served;
}
