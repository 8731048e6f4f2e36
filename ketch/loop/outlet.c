#include "ketch/loop/outlet.h"

#include <limits.h>
#include <sys/ioctl.h>

#include "ketch/loop/io.h"
#include "ketch/loop/task.h"

#define LOOK_EVERY_MS 100

size_t outlet_unsent(const struct outlet *outlet)
{
	return outlet->queue.len - outlet->sent;
}

static void forget_sent(struct outlet *outlet)
{
	AUTO(buf) struct buf old = TAKE(outlet->queue);

	if (outlet->sent < old.len)
		buf_add_span(&outlet->queue, span_after(buf_span(&old), outlet->sent));
	outlet->sent = 0;
}

/* A writable pipe has room for PIPE_BUF bytes. Whole lines do not mix with another process's. */
static struct span next_piece(const struct outlet *outlet)
{
	struct span piece =
		span_first(span_after(buf_span(&outlet->queue), outlet->sent), PIPE_BUF);
	const char *end = piece.len == PIPE_BUF ? memrchr(piece.data, '\n', piece.len) : NULL;

	return end ? span_first(piece, (size_t)(end + 1 - piece.data)) : piece;
}

static void write_what_fits(struct outlet *outlet)
{
	while (outlet_unsent(outlet) && poll(&(struct pollfd){ outlet->fd, POLLOUT }, 1, 0) > 0) {
		struct span piece = next_piece(outlet);
		ssize_t written = io_write_some(outlet->fd, piece);

		if (written < 0 && (errno == EINTR || errno == EAGAIN))
			break;
		if (written < 0)
			outlet->failure = errno;
		outlet->sent = written < 0 ? outlet->queue.len : outlet->sent + (size_t)written;
		outlet->read_at_ms = monotonic_ms();
	}
	if (outlet->sent > outlet->queue.len / 2)
		forget_sent(outlet);
}

static void write_the_rest(void *arg)
{
	struct outlet *outlet = arg;

	while (outlet_unsent(outlet)) {
		task_suspend((struct wait){ &outlet->queue, &(struct pollfd){ outlet->fd, POLLOUT },
					    1 });
		write_what_fits(outlet);
		task_announce(outlet);
	}
	outlet->has_writer = false;
	task_announce(outlet);
}

void outlet_add(struct outlet *outlet, struct span bytes)
{
	if (!outlet_unsent(outlet))
		outlet->read_at_ms = monotonic_ms();
	buf_add_span(&outlet->queue, bytes);
	write_what_fits(outlet);
	if (outlet->has_writer) {
		task_announce(&outlet->queue);
	} else if (outlet_unsent(outlet)) {
		outlet->has_writer = true;
		task_start_detached(write_the_rest, outlet);
	}
}

bool outlet_is_stalled(struct outlet *outlet, int64_t patience_ms)
{
	int in_pipe;

	/* A slow reader takes many bytes before a pipe has room again. */
	if (ioctl(outlet->fd, FIONREAD, &in_pipe) == 0 && in_pipe != outlet->in_pipe) {
		outlet->in_pipe = in_pipe;
		outlet->read_at_ms = monotonic_ms();
	}
	return outlet_unsent(outlet) && monotonic_ms() >= outlet->read_at_ms + patience_ms;
}

bool outlet_drain(struct outlet *outlet, size_t max_unsent, struct error *err)
{
	while (outlet_unsent(outlet) > max_unsent)
		if (!task_wait((struct wait){ .topic = outlet }, err))
			return false;
	return true;
}

bool outlet_close(struct outlet *outlet, int64_t patience_ms)
{
	AUTO(error) struct error cancellation = { 0 };
	bool was_cancelled = !task_check(&cancellation);

	while (outlet_unsent(outlet) && !outlet_is_stalled(outlet, patience_ms) &&
	       (was_cancelled || task_check(&cancellation)))
		task_suspend(
			(struct wait){ outlet, .deadline_ms = monotonic_ms() + LOOK_EVERY_MS });

	bool is_whole = !outlet_unsent(outlet);

	outlet->sent = outlet->queue.len;
	forget_sent(outlet);
	task_announce(&outlet->queue);
	while (outlet->has_writer)
		task_suspend((struct wait){ .topic = outlet });
	return is_whole;
}
