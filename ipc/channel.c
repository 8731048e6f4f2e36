#include "ipc/channel.h"

#include <limits.h>
#include <sys/uio.h>

#include "base/alloc.h"

#define READ_AHEAD_BYTES 4096

void channel_release(struct channel *channel)
{
	descriptor_cleanup(&channel->in);
	descriptor_cleanup(&channel->out);
	buf_release(&channel->unsent);
	buf_release(&channel->input);
	message_release(&channel->partial);
	bulk_release(&channel->bulk);
}

/* Returns how many bytes need no more writing. */
static size_t write_some(int fd, const struct iovec *pieces, size_t count)
{
	ssize_t written = writev(fd, pieces, (int)MIN(count, IOV_MAX));

	if (written >= 0)
		return (size_t)written;
	return errno == EAGAIN || errno == EINTR ? 0 : SIZE_MAX;
}

void channel_flush(struct channel *channel)
{
	while (channel_has_unsent(channel)) {
		struct span rest = span_after(buf_span(&channel->unsent), channel->unsent_from);
		size_t done =
			write_some(channel->out, &(struct iovec){ (char *)rest.data, rest.len }, 1);

		if (done == 0)
			return;
		channel->unsent_from += MIN(done, rest.len);
		if (channel->unsent_from == channel->unsent.len) {
			buf_release(&channel->unsent);
			channel->unsent_from = 0;
		}
	}
}

size_t channel_send(struct channel *channel, const struct record_type *type, int64_t id,
		    const void *record)
{
	AUTO(buf) struct buf head = { 0 };
	AUTO(bulk) struct bulk bulk = { 0 };

	frame_encode(&head, &bulk, type, id, record);

	/* Bodies go straight from their owner to the pipe; only what does not fit is copied. */
	size_t count = 1 + bulk.count;
	AUTO_FREE struct iovec *pieces = xcalloc(count, sizeof(*pieces));

	pieces[0] = (struct iovec){ head.data, head.len };
	for (size_t i = 0; i < bulk.count; i++)
		pieces[1 + i] = (struct iovec){ bulk.items[i].buf->data, bulk.items[i].size };

	size_t done = channel_has_unsent(channel) ? 0 : write_some(channel->out, pieces, count);

	for (size_t i = 0; i < count; i++) {
		struct span piece = { pieces[i].iov_base, pieces[i].iov_len };

		buf_add_span(&channel->unsent, span_after(piece, done));
		done -= MIN(done, piece.len);
	}
	channel_flush(channel);
	return head.len + bulk.total_size;
}

/* CHANNEL_MESSAGE here means only that some bytes came. */
static enum channel_status read_some(int fd, struct buf *into, size_t count)
{
	ssize_t got = read(fd, buf_reserve(into, count), count);

	if (got < 0 && (errno == EAGAIN || errno == EINTR))
		return CHANNEL_AGAIN;
	if (got <= 0)
		return CHANNEL_CLOSED;
	buf_set_len(into, into->len + (size_t)got);
	return CHANNEL_MESSAGE;
}

static struct span unread(const struct channel *channel)
{
	return span_after(buf_span(&channel->input), channel->input_from);
}

static enum channel_status await_input(struct channel *channel, size_t count)
{
	enum channel_status status = CHANNEL_MESSAGE;

	while (status == CHANNEL_MESSAGE && unread(channel).len < count) {
		struct span kept = unread(channel);

		if (channel->input_from) {
			memmove(channel->input.data, kept.data, kept.len);
			buf_set_len(&channel->input, kept.len);
			channel->input_from = 0;
		}
		status = read_some(channel->in, &channel->input,
				   MAX(count - kept.len, READ_AHEAD_BYTES));
	}
	return status;
}

enum channel_status channel_peek(struct channel *channel, const struct record_type *const *accepted,
				 struct error *err)
{
	if (channel->partial.type)
		return CHANNEL_MESSAGE;

	enum channel_status status = await_input(channel, FRAME_HEADER_BYTES);

	if (status != CHANNEL_MESSAGE)
		return status;

	size_t size = frame_json_size(unread(channel).data);

	if (size > FRAME_MAX_JSON_BYTES) {
		error_set(err, ERROR_INTERNAL, "an oversized frame of %zu bytes", size);
		return CHANNEL_BROKEN;
	}
	status = await_input(channel, FRAME_HEADER_BYTES + size);
	if (status != CHANNEL_MESSAGE)
		return status;

	struct span json = { unread(channel).data + FRAME_HEADER_BYTES, size };

	channel->input_from += FRAME_HEADER_BYTES + size;
	return frame_decode(json, accepted, &channel->partial, &channel->bulk, err)
		       ? CHANNEL_MESSAGE
		       : CHANNEL_BROKEN;
}

static enum channel_status receive_bulk(struct channel *channel, const struct bulk_item *item)
{
	struct span early = span_first(unread(channel), item->size - item->buf->len);
	enum channel_status status = CHANNEL_MESSAGE;

	buf_reserve(item->buf, item->size - item->buf->len);
	buf_add_span(item->buf, early);
	channel->input_from += early.len;
	while (status == CHANNEL_MESSAGE && item->buf->len < item->size)
		status = read_some(channel->in, item->buf, item->size - item->buf->len);
	return status;
}

enum channel_status channel_receive(struct channel *channel,
				    const struct record_type *const *accepted,
				    struct message *message, struct error *err)
{
	enum channel_status status = channel_peek(channel, accepted, err);

	while (status == CHANNEL_MESSAGE && channel->bulk_done < channel->bulk.count) {
		status = receive_bulk(channel, &channel->bulk.items[channel->bulk_done]);
		channel->bulk_done += status == CHANNEL_MESSAGE;
	}
	if (status != CHANNEL_MESSAGE)
		return status;
	if (!bulk_check(&channel->bulk, err))
		return CHANNEL_BROKEN;
	*message = TAKE(channel->partial);
	bulk_release(&channel->bulk);
	channel->bulk_done = 0;
	return CHANNEL_MESSAGE;
}
