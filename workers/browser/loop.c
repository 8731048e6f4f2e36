#include "workers/browser/loop.h"

#include <fcntl.h>

#include "workers/browser/devtools.h"
#include "workers/worker.h"

void loop_begin(int commands, int replies)
{
	devtools_open(commands, replies);
	fcntl(worker_channel.in, F_SETFL, O_NONBLOCK);
	fcntl(worker_channel.out, F_SETFL, O_NONBLOCK);
	worker_lock_down(&driver_policy, NULL);
}

bool loop_turn(int timeout_ms, const struct record_type *const *accepted,
	       void (*take_from_front)(struct message *message),
	       void (*take_from_browser)(json_object *message))
{
	struct pollfd fds[4] = {
		{ worker_channel.in, POLLIN },
		{ channel_has_unsent(&worker_channel) ? worker_channel.out : -1, POLLOUT },
	};

	devtools_watch(fds + 2);
	if (!worker_poll(fds, LENGTH(fds), timeout_ms, &(struct error){ 0 }))
		worker_exit(EXIT_FAILURE);
	channel_flush(&worker_channel);
	for (;;) {
		AUTO(message) struct message message = { 0 };

		if (!worker_receive(accepted, &message))
			return devtools_exchange(take_from_browser);
		take_from_front(&message);
	}
}
