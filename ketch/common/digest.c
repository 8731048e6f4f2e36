#include "ketch/common/digest.h"

#include <sha2.h>

#include "base/buf.h"
#include "ketch/loop/task.h"

/* A key or a URL fits in one step, and so is never interrupted. */
#define STEP_BYTES (16 * KIB)

struct digest digest_of(struct span bytes)
{
	struct digest digest;
	SHA2_CTX state;

	SHA256Init(&state);
	for (size_t at = 0; at < bytes.len; at += STEP_BYTES) {
		if (at)
			task_give_way();
		SHA256Update(&state, (const uint8_t *)bytes.data + at,
			     MIN(bytes.len - at, STEP_BYTES));
	}
	SHA256End(&state, digest.hex);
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
