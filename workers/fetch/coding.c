#include "workers/fetch/coding.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/utf8.h"

#define LAYERS_MAX 5
#define STEP_BYTES (64 * KIB)

/* Fewer bytes of a packed stream could pass for text by chance. */
#define TEXT_MIN_BYTES 8

#define GZIP_MAGIC "\x1f\x8b"
#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"

/* In zlib's data_type: the last block, and the end of a block. */
#define AT_END_OF_DATA (64 | 128)

/* Every other transfer waits meanwhile, and empty blocks can cost any time for no output. */
#define SPARE_MS SECOND_MS
#define SLOWEST_BYTES_PER_MS (20 * KIB)

struct bounds {
	size_t max_bytes;
	int64_t deadline_ms; /* which output puts off */
};

static bool is_within(const struct bounds *bounds, const struct buf *plain)
{
	return plain->len <= bounds->max_bytes &&
	       monotonic_ms() < bounds->deadline_ms + (int64_t)plain->len / SLOWEST_BYTES_PER_MS;
}

/* Unpacks one stream from the start of *packed, and moves past it. */
typedef enum unpacking unpacker(struct span *packed, const struct bounds *bounds,
				struct buf *plain);

static int window_bits_of(struct span packed)
{
	const uint8_t *bytes = (const uint8_t *)packed.data;
	bool has_zlib_header = packed.len >= 2 && (bytes[0] & 0x8f) == Z_DEFLATED &&
			       (bytes[0] << 8 | bytes[1]) % 31 == 0;

	if (span_starts(packed, GZIP_MAGIC))
		return MAX_WBITS + 16;
	return has_zlib_header ? MAX_WBITS : -MAX_WBITS;
}

/* Servers mix up gzip, zlib and bare deflate, so the bytes decide. */
static enum unpacking unpack_deflate(struct span *packed, const struct bounds *bounds,
				     struct buf *plain)
{
	z_stream stream = { .next_in = (const Bytef *)packed->data, .avail_in = (uInt)packed->len };
	bool has_all_data = false;
	int status = inflateInit2(&stream, window_bits_of(*packed));

	while (status == Z_OK && is_within(bounds, plain)) {
		stream.next_out = (Bytef *)buf_reserve(plain, STEP_BYTES);
		stream.avail_out = STEP_BYTES;
		status = inflate(&stream, has_all_data ? Z_NO_FLUSH : Z_BLOCK);
		buf_set_len(plain, plain->len + STEP_BYTES - stream.avail_out);
		has_all_data |= (stream.data_type & AT_END_OF_DATA) == AT_END_OF_DATA;
	}
	*packed = span_after(*packed, packed->len - stream.avail_in);
	inflateEnd(&stream);
	if (status == Z_MEM_ERROR)
		out_of_memory();
	/* Some servers leave out the checksum that follows the data. */
	if (status == Z_BUF_ERROR)
		return has_all_data ? UNPACKED : UNPACKING_CUT_SHORT;
	return status == Z_STREAM_END ? UNPACKED : UNPACKING_DAMAGED;
}

static enum unpacking unpack_brotli(struct span *packed, const struct bounds *bounds,
				    struct buf *plain)
{
	BrotliDecoderState *state = allocated(BrotliDecoderCreateInstance(NULL, NULL, NULL));
	BrotliDecoderResult result = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;

	while ((result == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT ||
		(result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT && packed->len)) &&
	       is_within(bounds, plain)) {
		const uint8_t *in = (const uint8_t *)packed->data;
		uint8_t *out = (uint8_t *)buf_reserve(plain, STEP_BYTES);
		size_t in_left = MIN(packed->len, STEP_BYTES), out_left = STEP_BYTES;

		result = BrotliDecoderDecompressStream(state, &in_left, &in, &out_left, &out, NULL);
		buf_set_len(plain, plain->len + STEP_BYTES - out_left);
		*packed = span_after(*packed, (size_t)((const char *)in - packed->data));
	}
	BrotliDecoderDestroyInstance(state);
	if (result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT)
		return UNPACKING_CUT_SHORT;
	return result == BROTLI_DECODER_RESULT_SUCCESS ? UNPACKED : UNPACKING_DAMAGED;
}

static enum unpacking unpack_zstd(struct span *packed, const struct bounds *bounds,
				  struct buf *plain)
{
	static ZSTD_DCtx *context; /* kept, since it is costly to make for each frame */
	ZSTD_inBuffer in = { packed->data, packed->len };
	ZSTD_outBuffer out;
	size_t wanted;

	context = context ?: allocated(ZSTD_createDCtx());
	ZSTD_DCtx_reset(context, ZSTD_reset_session_only);
	do {
		out = (ZSTD_outBuffer){ buf_reserve(plain, STEP_BYTES), STEP_BYTES };
		wanted = ZSTD_decompressStream(context, &out, &in);
		buf_set_len(plain, plain->len + out.pos);
	} while (wanted && !ZSTD_isError(wanted) && is_within(bounds, plain) &&
		 (in.pos < in.size || out.pos == out.size));
	*packed = span_after(*packed, in.pos);
	if (ZSTD_sizeof_DCtx(context) > SMALL_BODY_BYTES)
		ZSTD_freeDCtx(TAKE(context));
	if (ZSTD_isError(wanted))
		return UNPACKING_DAMAGED;
	return wanted ? UNPACKING_CUT_SHORT : UNPACKED;
}

/* Also if the bytes end within the magic number. */
static bool begins_as(struct span rest, const char *magic)
{
	return rest.len && memcmp(rest.data, magic, MIN(rest.len, strlen(magic))) == 0;
}

static bool is_gzip_member(struct span rest)
{
	return begins_as(rest, GZIP_MAGIC);
}

static bool is_zstd_frame(struct span rest)
{
	bool is_skippable = rest.len >= 4 && (rest.data[0] & 0xf0) == 0x50 &&
			    span_starts(span_after(rest, 1), "\x2a\x4d\x18");

	return begins_as(rest, ZSTD_MAGIC) || is_skippable;
}

static const struct coding {
	const char *name;
	unpacker *unpack;
	bool (*goes_on)(struct span rest); /* with another stream; other bytes are ignored */
} codings[] = {
	{ "gzip", unpack_deflate, is_gzip_member },    { "x-gzip", unpack_deflate, is_gzip_member },
	{ "deflate", unpack_deflate, is_gzip_member }, { "br", unpack_brotli },
	{ "zstd", unpack_zstd, is_zstd_frame },
};

/* In the order in which the server applied them. `count` may pass LAYERS_MAX. */
struct layers {
	const struct coding *items[LAYERS_MAX];
	size_t count;
};

static void add_layer(struct layers *layers, struct span name)
{
	FOR_EACH(coding, codings)
		if (span_equals_nocase(name, coding->name) && layers->count++ < LAYERS_MAX)
			layers->items[layers->count - 1] = coding;
}

static struct layers layers_of(const struct fetch_reply *reply)
{
	struct layers layers = { 0 };

	for (size_t i = 0; i < reply->headers.count; i++) {
		struct span names = span_of(reply->headers.items[i]);

		if (span_equals(span_cut(&names, ':'), "content-encoding"))
			while (names.len)
				add_layer(&layers, span_trim(span_cut(&names, ',')));
	}
	return layers;
}

bool coding_is_declared(const struct fetch_reply *reply)
{
	return layers_of(reply).count > 0;
}

/* As when a proxy has unpacked a body and left its label, or two servers have each labelled it. */
static bool is_plain(const struct fetch_reply *reply, struct span body)
{
	if (format_has_signature(body))
		return true;
	return body.len >= TEXT_MIN_BYTES && body_is_text(body) &&
	       (span_starts(span_trim(body), "<") ||
		(fetch_reply_header(reply, "content-type") && utf8_is_valid(body)));
}

static enum unpacking unpack_layer(const struct coding *coding, struct span packed,
				   const struct bounds *bounds, struct buf *plain)
{
	bool is_labelled_gzip = strstr(coding->name, "gzip");
	enum unpacking result;

	/* Read as bare deflate, any bytes might seem to be a stream, or the start of one. */
	if (is_labelled_gzip && window_bits_of(packed) < 0)
		return is_gzip_member(packed) ? UNPACKING_CUT_SHORT : UNPACKING_DAMAGED;
	do
		result = coding->unpack(&packed, bounds, plain);
	while (result == UNPACKED && is_within(bounds, plain) && coding->goes_on &&
	       coding->goes_on(packed) && packed.len > 1);
	if (plain->len > bounds->max_bytes)
		return UNPACKING_TOO_LARGE;
	if ((result != UNPACKED || (coding->goes_on && coding->goes_on(packed))) &&
	    !is_within(bounds, plain))
		return UNPACKING_TOO_SLOW;
	return result == UNPACKED && coding->goes_on && coding->goes_on(packed)
		       ? UNPACKING_CUT_SHORT
		       : result;
}

enum unpacking coding_unpack(const struct fetch_reply *reply, size_t max_bytes, struct buf *plain)
{
	struct bounds bounds = { max_bytes, monotonic_ms() + SPARE_MS };
	struct layers layers = layers_of(reply);
	struct span packed = buf_span(&reply->body);

	if (layers.count > LAYERS_MAX)
		return UNPACKING_DAMAGED;
	while (layers.count && packed.len && !is_plain(reply, packed)) {
		AUTO(buf) struct buf outer = TAKE(*plain); /* which `packed` may point into */
		enum unpacking result =
			unpack_layer(layers.items[--layers.count], packed, &bounds, plain);

		if (result != UNPACKED)
			return result;
		packed = buf_span(plain);
	}
	if (packed.data == reply->body.data)
		buf_add_span(plain, packed);
	return UNPACKED;
}
