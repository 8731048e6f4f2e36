#include "base/buf.h"

#include "base/alloc.h"

#define FIRST_CAPACITY 63

void buf_release(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){ .ceiling = buf->ceiling };
}

char *buf_reserve(struct buf *buf, size_t count)
{
	size_t ceiling = buf->ceiling ? buf->ceiling : SIZE_MAX / 4;

	if (buf->overflowed || count > ceiling - MIN(buf->len, ceiling)) {
		buf->overflowed = true;
		return NULL;
	}
	if (!buf->data || count > buf->capacity - buf->len) {
		size_t doubled = MIN(MAX(buf->capacity * 2, FIRST_CAPACITY), ceiling);

		buf->capacity = MAX(buf->len + count, doubled);
		buf->data = xreallocarray(buf->data, buf->capacity + 1, 1);
		buf->data[buf->len] = '\0';
	}
	return buf->data + buf->len;
}

void buf_set_len(struct buf *buf, size_t len)
{
	assert(len <= buf->capacity);
	buf->len = len;
	if (buf->data)
		buf->data[len] = '\0';
}

void buf_add(struct buf *buf, const void *data, size_t len)
{
	char *room = len ? buf_reserve(buf, len) : NULL;

	if (room) {
		memcpy(room, data, len);
		buf_set_len(buf, buf->len + len);
	}
}

void buf_add_repeated(struct buf *buf, char c, size_t count)
{
	char *room = count ? buf_reserve(buf, count) : NULL;

	if (room) {
		memset(room, c, count);
		buf_set_len(buf, buf->len + count);
	}
}

void buf_addf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO_FREE char *text = xvasprintf(format, args);
	va_end(args);
	buf_add_string(buf, text);
}

char *buf_detach(struct buf *buf)
{
	char *text = buf->data ? TAKE(buf->data) : xstrdup("");

	buf_release(buf);
	return text;
}
