/* Small frames over a SOCK_SEQPACKET socket, which can carry a pair of pipes with them. */
#pragma once

#include "ipc/frame.h"

/* `pipes` is borrowed, and may be NULL. Never blocks. */
MUST_CHECK bool packet_send(int socket, const struct record_type *type, int64_t id,
			    const void *record, const int pipes[2]);

/* Sets `pipes` only if some came. False when the peer is gone or the frame is bad. */
MUST_CHECK bool packet_receive(int socket, const struct record_type *const *accepted,
			       struct message *message, int pipes[2]);
