/* Frames on a channel, and the decoder of every record. An input is a line of JSON, then bulk. */
#include <endian.h>

#include "ipc/channel.h"
#include "tests/fuzz/fuzz.h"

#define RECORD(tag) extern const struct record_type tag##_type;
#include "records.def"
#undef RECORD

static const struct record_type *const types[] = {
#define RECORD(tag) &tag##_type,
#include "records.def"
	NULL
};

static struct buf encode(const struct message *message)
{
	AUTO(bulk) struct bulk bulk = { 0 };
	struct buf bytes = { 0 };

	frame_encode(&bytes, &bulk, message->type, message->id, message->record);
	for (size_t i = 0; i < bulk.count; i++)
		buf_add_span(&bytes, buf_span(bulk.items[i].buf));
	return bytes;
}

static void check_round_trip(const struct message *message)
{
	AUTO(buf) struct buf first = encode(message);
	AUTO(channel) struct channel channel = { .in = file_of(buf_span(&first)), .out = -1 };
	AUTO(message) struct message again = { 0 };
	AUTO(error) struct error err = { 0 };
	enum channel_status status = channel_receive(&channel, types, &again, &err);

	assert(status == CHANNEL_MESSAGE);

	AUTO(buf) struct buf second = encode(&again);

	assert(first.len == second.len && memcmp(first.data, second.data, first.len) == 0);
}

static void receive_all(struct span bytes)
{
	AUTO(channel) struct channel channel = { .in = file_of(bytes), .out = -1 };
	AUTO(error) struct error err = { 0 };

	for (struct message message;
	     channel_receive(&channel, types, &message, &err) == CHANNEL_MESSAGE;) {
		check_round_trip(&message);
		message_release(&message);
	}
}

static void decode_as(const struct record_type *type, json_object *object)
{
	AUTO(message) struct message message = { type, .record = xcalloc(1, MAX(type->size, 1)) };
	AUTO(bulk) struct bulk bulk = { 0 };
	AUTO(error) struct error err = { 0 };

	if (record_decode(type, message.record, object, &bulk, &err) && !bulk.count)
		check_message(type, message.record);
}

void fuzz(struct span input)
{
	struct span bulk = input, json = span_cut(&bulk, '\n');
	uint32_t size = htobe32((uint32_t)json.len);
	AUTO(buf) struct buf framed = { 0 };
	AUTO(json) json_object *object = NULL;
	AUTO(error) struct error err = { 0 };

	receive_all(input);
	/* Mutations seldom keep a length right. */
	buf_add(&framed, &size, sizeof(size));
	buf_add_span(&framed, json);
	buf_add_span(&framed, bulk);
	receive_all(buf_span(&framed));
	if (json_parse(json, &object, &err))
		for (size_t i = 0; types[i]; i++)
			decode_as(types[i], object);
}
