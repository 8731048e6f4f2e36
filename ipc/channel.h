/* Frames over a pair of pipes, blocking or not. */
#pragma once

#include "ipc/frame.h"

struct channel {
	int in, out; /* owned; -1 once closed */

	struct buf unsent;
	size_t unsent_from;

	struct buf input;
	size_t input_from;
	struct message partial; /* decoded, and waiting for its bulk */
	struct bulk bulk;
	size_t bulk_done;
};

enum channel_status {
	CHANNEL_MESSAGE,
	CHANNEL_AGAIN,	/* poll for more */
	CHANNEL_CLOSED, /* by the peer, between frames or within one */
	CHANNEL_BROKEN, /* the error says what was wrong with the frame */
};

void channel_release(struct channel *channel);
DEFINE_AUTO_RELEASE(channel)

/*
 * Writes what the pipe takes and queues the rest. What a closed pipe refuses is dropped. Returns
 * the frame's size, with its bulk.
 */
size_t channel_send(struct channel *channel, const struct record_type *type, int64_t id,
		    const void *record);
void channel_flush(struct channel *channel);

static inline bool channel_has_unsent(const struct channel *channel)
{
	return channel->unsent.len > 0;
}

/*
 * Decodes the next frame's JSON into `partial` and `bulk`, so that the caller can refuse the bulk
 * before channel_receive() makes room for it.
 */
enum channel_status channel_peek(struct channel *channel, const struct record_type *const *accepted,
				 struct error *err);

/* Reads ahead, so call it until CHANNEL_AGAIN before polling. `accepted` is ended by NULL. */
enum channel_status channel_receive(struct channel *channel,
				    const struct record_type *const *accepted,
				    struct message *message, struct error *err);
