#include "ketch/digest.h"

#include <sha2.h>

struct digest digest_of(struct span bytes)
{
	struct digest digest;

	SHA256Data((const uint8_t *)bytes.data, bytes.len, digest.hex);
	return digest;
}
