#include "base/base64.h"

#include <resolv.h>

void base64_add(struct buf *out, struct span bytes)
{
	size_t len = (bytes.len + 2) / 3 * 4;
	char *room = buf_reserve(out, len);

	if (room && b64_ntop((const unsigned char *)bytes.data, bytes.len, room, len + 1) > 0)
		buf_set_len(out, out->len + len);
}

bool base64_add_decoded(struct buf *out, const char *text)
{
	size_t most = strlen(text);
	char *room = buf_reserve(out, most);
	int len = room ? b64_pton(text, (unsigned char *)room, most) : -1;

	buf_set_len(out, out->len + (size_t)MAX(len, 0));
	return len >= 0;
}
