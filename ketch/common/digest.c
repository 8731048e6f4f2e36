#include "ketch/common/digest.h"

#include <sha2.h>

#include "base/buf.h"

struct digest digest_of(struct span bytes)
{
	struct digest digest;

	SHA256Data((const uint8_t *)bytes.data, bytes.len, digest.hex);
	return digest;
}

struct digest digest_short(struct span bytes)
{
	struct digest digest = digest_of(bytes);

	digest.hex[DIGEST_SHORT_DIGITS] = '\0';
	return digest;
}

struct digest digest_of_parts(const char *const *parts, size_t count)
{
	AUTO(buf) struct buf joined = { 0 };

	for (size_t i = 0; i < count; i++) {
		buf_add_span(&joined, span_of(parts[i]));
		buf_add_char(&joined, '\0');
	}
	return digest_of(buf_span(&joined));
}
