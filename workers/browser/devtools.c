#include "workers/browser/devtools.h"

#include <fcntl.h>

#include "base/alloc.h"
#include "base/limits.h"
#include "ipc/channel.h"

#define READ_BYTES (64 * KIB)
#define MESSAGE_MAX_BYTES (3 * BODY_MAX_BYTES)

/* Only its queues are used, and not its frames. */
static struct channel pipes;
static int64_t last_id;

void devtools_open(int commands, int replies)
{
	buf_release(&pipes.unsent);
	buf_release(&pipes.input);
	pipes = (struct channel){ .in = replies, .out = commands };
	fcntl(commands, F_SETFL, O_NONBLOCK);
	fcntl(replies, F_SETFL, O_NONBLOCK);
}

void devtools_watch(struct pollfd fds[2])
{
	fds[0] = (struct pollfd){ pipes.in, POLLIN };
	fds[1] = (struct pollfd){ channel_has_unsent(&pipes) ? pipes.out : -1, POLLOUT };
}

int64_t devtools_send(const char *session, const char *method, json_object *parameters)
{
	AUTO(json) json_object *command = with_string("method", method);

	json_put_int(command, "id", ++last_id);
	json_put_optional(command, "sessionId", session);
	if (parameters)
		json_put(command, "params", parameters);
	buf_add_span(&pipes.unsent, json_compact(command));
	buf_add_char(&pipes.unsent, '\0');
	return last_id;
}

json_object *with_string(const char *key, const char *text)
{
	json_object *object = json_new_object();

	json_put(object, key, allocated(json_object_new_string(text)));
	return object;
}

json_object *with_bool(const char *key, bool truth)
{
	json_object *object = json_new_object();

	json_put_bool(object, key, truth);
	return object;
}

json_object *attaching_to(const char *target)
{
	json_object *parameters = with_string("targetId", target);

	json_put_bool(parameters, "flatten", true);
	return parameters;
}

json_object *denying_downloads(const char *context)
{
	json_object *parameters = with_string("behavior", "deny");

	if (context)
		json_put_string(parameters, "browserContextId", context);
	return parameters;
}

static void finish_message(void (*take)(json_object *message))
{
	AUTO(buf) struct buf text = TAKE(pipes.input);
	AUTO(json) json_object *message = json_tokener_parse(buf_string(&text));

	if (message)
		take(message);
}

bool devtools_exchange(void (*take)(json_object *message))
{
	char piece[READ_BYTES];
	ssize_t len = read(pipes.in, piece, sizeof(piece));

	if (len == 0 || (len < 0 && errno != EAGAIN))
		return false;
	for (struct span rest = { piece, (size_t)MAX(len, 0) }; rest.len;) {
		bool ends = memchr(rest.data, '\0', rest.len);

		/* A message that is too long is lost, and its page meets the deadline. */
		pipes.input.ceiling = MESSAGE_MAX_BYTES;
		buf_add_span(&pipes.input, span_cut(&rest, '\0'));
		if (ends)
			finish_message(take);
	}
	channel_flush(&pipes);
	return true;
}
