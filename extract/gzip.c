#include "extract/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/limits.h"

#define GZIP_WINDOW (16 + MAX_WBITS)
#define INFLATE_STEP_BYTES (256 * KIB)

static bool gunzip(struct span packed, struct buf *out, struct error *err)
{
	z_stream stream = { .next_in = (const Bytef *)packed.data, .avail_in = (uInt)packed.len };
	int status = inflateInit2(&stream, GZIP_WINDOW);

	while (status == Z_OK && out->len <= SITEMAP_MAX_BYTES) {
		stream.next_out = (Bytef *)buf_reserve(out, INFLATE_STEP_BYTES);
		stream.avail_out = INFLATE_STEP_BYTES;
		status = inflate(&stream, Z_NO_FLUSH);
		buf_set_len(out, stream.total_out);
	}
	inflateEnd(&stream);
	if (out->len > SITEMAP_MAX_BYTES)
		return fail(err, ERROR_UPSTREAM, "it unpacks to more than the limit of 50 MiB");
	return status == Z_STREAM_END ||
	       fail(err, ERROR_UPSTREAM, "its gzip is damaged or cut off");
}

bool gzip_unpack(struct span *body, struct buf *storage, struct error *err)
{
	if (!span_starts(*body, "\x1F\x8B"))
		return true;
	if (!gunzip(*body, storage, err))
		return false;
	*body = buf_span(storage);
	return true;
}
