#include "tests/unit/unit.h"

#include <fcntl.h>

#include "ipc/channel.h"
#include "ipc/pages.h"

static const struct record_type *const accepted[] = { &page_type, NULL };

static struct channel looped_channel(void)
{
	int ends[2];

	assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
	return (struct channel){ .in = ends[0], .out = ends[1] };
}

static struct page random_page(unsigned *seed)
{
	struct page page = { .fetched_at_ms = rand_r(seed),
			     .basis = rand_r(seed) % (BASIS_NOTHING + 1) };

	for (int hops = rand_r(seed) % 5; hops >= 0; hops--)
		((struct hop *)records_add(&page.hops, sizeof(struct hop)))->url =
			xasprintf("é\"\n%d", rand_r(seed));
	buf_add_repeated(&page.doc.markdown, 'm', (size_t)rand_r(seed) % 200000);
	buf_add_repeated(&page.doc.links, 'l', (size_t)rand_r(seed) % 3);
	return page;
}

static void queued_messages_arrive_whole_and_in_order(void **state)
{
	AUTO(channel) struct channel channel = looped_channel();
	AUTO(error) struct error err = { 0 };
	unsigned sending = 1, receiving = 1;

	for (int id = 0; id < 50; id++) {
		AUTO(page) struct page page = random_page(&sending);

		channel_send(&channel, &page_type, id, &page);
	}
	for (int id = 0; id < 50; id++) {
		AUTO(page) struct page sent = random_page(&receiving);
		AUTO(message) struct message message = { 0 };
		enum channel_status status;

		while ((status = channel_receive(&channel, accepted, &message, &err)) ==
		       CHANNEL_AGAIN)
			channel_flush(&channel);
		assert_int_equal(status, CHANNEL_MESSAGE);

		const struct page *got = message.record;

		assert_int_equal(message.id, id);
		assert_int_equal(got->fetched_at_ms, sent.fetched_at_ms);
		assert_int_equal(got->basis, sent.basis);
		assert_string_equal(page_final_url(got), page_final_url(&sent));
		assert_string_equal(buf_string(&got->doc.markdown), buf_string(&sent.doc.markdown));
		assert_string_equal(buf_string(&got->doc.links), buf_string(&sent.doc.links));
	}
}

/* Feeds a frame one byte at a time. */
static enum channel_status receive(const char *fields)
{
	AUTO_FREE char *json = xasprintf("{\"type\":\"page\",\"id\":1,%s}", fields);
	AUTO(channel) struct channel channel = looped_channel();
	AUTO(message) struct message message = { 0 };
	AUTO(error) struct error err = { 0 };
	AUTO(buf) struct buf frame = { 0 };
	enum channel_status status = CHANNEL_AGAIN;

	buf_add(&frame, (char[]){ 0, 0, 0, (char)strlen(json) }, FRAME_HEADER_BYTES);
	buf_add_string(&frame, json);
	for (size_t i = 0; i < frame.len; i++) {
		assert_int_equal(status, CHANNEL_AGAIN);
		assert_int_equal(write(channel.out, frame.data + i, 1), 1);
		status = channel_receive(&channel, accepted, &message, &err);
	}
	return status;
}

static void the_decoder_coerces_nothing(void **state)
{
	static const char *const spoilers[] = {
		"\"hops\":[]",
		"\"hops\":[{}]",
		"\"hops\":[null]",
		"\"hops\":{}",
		"\"doc\":[]",
		"\"doc\":{\"x\":1}",
		"\"etag\":5",
		"\"etag\":null",
		"\"etag\":\"a\\u0000b\"",
		"\"etag\":\"\xff\"",
		"\"absent\":1",
		"\"fetched_at_ms\":1.0",
		"\"fetched_at_ms\":-1",
		"\"fetched_at_ms\":99999999999999999999",
		"\"id\":\"1\"",
		"\"type\":\"hop\"",
	};

	assert_int_equal(receive("\"hops\":[{\"url\":\"u\"}],\"doc\":{}"), CHANNEL_MESSAGE);
	assert_int_equal(receive("\"doc\":{}"), CHANNEL_BROKEN);
	FOR_EACH(spoiler, spoilers) {
		AUTO_FREE char *fields =
			xasprintf("\"hops\":[{\"url\":\"u\"}],\"doc\":{},%s", *spoiler);

		if (receive(fields) != CHANNEL_BROKEN)
			fail_msg("%s was accepted", *spoiler);
	}
}

UNIT_TESTS(cmocka_unit_test(queued_messages_arrive_whole_and_in_order),
	   cmocka_unit_test(the_decoder_coerces_nothing))
