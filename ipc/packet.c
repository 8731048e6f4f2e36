#include "ipc/packet.h"

#include <sys/socket.h>

#define PACKET_MAX_BYTES 256
#define PIPES_BYTES sizeof(int[2])

union pipes_control {
	struct cmsghdr header;
	char room[CMSG_SPACE(PIPES_BYTES)];
};

bool packet_send(int socket, const struct record_type *type, int64_t id, const void *record,
		 const int pipes[2])
{
	AUTO(buf) struct buf frame = { 0 };
	AUTO(bulk) struct bulk bulk = { 0 };

	frame_encode(&frame, &bulk, type, id, record);
	assert(frame.len <= PACKET_MAX_BYTES && bulk.count == 0);

	union pipes_control control = { .room = { 0 } };
	struct iovec bytes = { frame.data, frame.len };
	struct msghdr packet = { .msg_iov = &bytes, .msg_iovlen = 1 };

	if (pipes) {
		control.header.cmsg_len = CMSG_LEN(PIPES_BYTES);
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), pipes, PIPES_BYTES);
		packet.msg_control = &control;
		packet.msg_controllen = sizeof(control);
	}
	return sendmsg(socket, &packet, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}

bool packet_receive(int socket, const struct record_type *const *accepted, struct message *message,
		    int pipes[2])
{
	AUTO(bulk) struct bulk bulk = { 0 };
	AUTO(error) struct error err = { 0 };
	union pipes_control control = { .room = { 0 } };
	char frame[PACKET_MAX_BYTES];
	struct iovec bytes = { frame, sizeof(frame) };
	struct msghdr packet = {
		.msg_iov = &bytes,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	ssize_t len = recvmsg(socket, &packet, 0);

	if (len < FRAME_HEADER_BYTES || packet.msg_flags & (MSG_TRUNC | MSG_CTRUNC))
		return false;
	if (control.header.cmsg_len == CMSG_LEN(PIPES_BYTES))
		memcpy(pipes, CMSG_DATA(&control.header), PIPES_BYTES);

	struct span json = span_after((struct span){ frame, (size_t)len }, FRAME_HEADER_BYTES);

	return json.len == frame_json_size(frame) &&
	       frame_decode(json, accepted, message, &bulk, &err);
}
