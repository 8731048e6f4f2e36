/*
 * A frame is a 4-byte big-endian length, that much JSON, and then the bytes of the message's bulk
 * fields. The JSON is one object: "type", "id" and the fields.
 */
#pragma once

#include "ipc/record.h"

#define FRAME_HEADER_BYTES 4
#define FRAME_MAX_JSON_BYTES (2 * MIB)

/* A frame that has passed its decoder. */
struct message {
	const struct record_type *type;
	int64_t id; /* a reply repeats its request's */
	void *record;
};

void message_release(struct message *message);
DEFINE_AUTO_RELEASE(message)

/* Moves the record into a struct of its type. */
void message_take(struct message *message, void *record);

/* Adds the length and the JSON, and lists what must follow them. */
void frame_encode(struct buf *out, struct bulk *bulk, const struct record_type *type, int64_t id,
		  const void *record);

size_t frame_json_size(const char header[FRAME_HEADER_BYTES]);

/*
 * Decodes a frame's JSON as one of the accepted types, a list ended by NULL. The caller releases
 * the message even on failure.
 */
MUST_CHECK bool frame_decode(struct span json, const struct record_type *const *accepted,
			     struct message *message, struct bulk *bulk, struct error *err);
