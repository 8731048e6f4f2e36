#include "extract/common/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/quantity.h"

#define GZIP_WINDOW (16 + MAX_WBITS)
#define INFLATE_STEP_BYTES (256 * KIB)

static bool is_gzip(struct span bytes)
{
	return span_starts(bytes, "\x1F\x8B");
}

static bool gunzip(struct span packed, size_t max_bytes, struct buf *out, struct error *err)
{
	z_stream stream = { .next_in = (const Bytef *)packed.data, .avail_in = (uInt)packed.len };
	int status = inflateInit2(&stream, GZIP_WINDOW);

	while (status == Z_OK && out->len <= max_bytes) {
		stream.next_out = (Bytef *)buf_reserve(out, INFLATE_STEP_BYTES);
		stream.avail_out = INFLATE_STEP_BYTES;
		status = inflate(&stream, Z_NO_FLUSH);
		buf_set_len(out, out->len + INFLATE_STEP_BYTES - stream.avail_out);
		/* Streams may follow one another. Anything else after one is ignored. */
		if (status == Z_STREAM_END &&
		    is_gzip(span_after(packed, packed.len - stream.avail_in)))
			status = inflateReset(&stream);
	}
	inflateEnd(&stream);
	if (out->len > max_bytes) {
		AUTO_FREE char *limit = size_text((int64_t)max_bytes);

		return fail(err, ERROR_UPSTREAM, "it unpacks to more than the limit of %s", limit);
	}
	return status == Z_STREAM_END ||
	       fail(err, ERROR_UPSTREAM, "its gzip is damaged or cut off");
}

bool gzip_unpack(struct span *body, size_t max_bytes, struct buf *storage, struct error *err)
{
	if (!is_gzip(*body))
		return true;
	if (!gunzip(*body, max_bytes, storage, err))
		return false;
	*body = buf_span(storage);
	return true;
}

void gzip_peek(struct span body, struct buf *start)
{
	AUTO(error) struct error passed_the_limit = { 0 };

	if (is_gzip(body))
		gunzip(body, 0, start, &passed_the_limit);
}
