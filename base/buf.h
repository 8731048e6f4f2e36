/*
 * An owned, growing run of bytes. All zeros is an empty buffer, and data, once it exists, is
 * followed by NUL. An append that would pass the ceiling is dropped and sets `overflowed` for
 * good, so callers append freely and check once.
 */
#pragma once

#include "base/span.h"

struct buf {
	char *data;
	size_t len;
	size_t capacity; /* not counting the NUL */
	size_t ceiling;	 /* 0 for none */
	bool overflowed;
};

void buf_release(struct buf *buf);
DEFINE_AUTO_RELEASE(buf)

/* Makes room for `count` more bytes and returns their place, or NULL past the ceiling. */
char *buf_reserve(struct buf *buf, size_t count);

/* Shortens the buffer, or lengthens it over bytes written into reserved room. */
void buf_set_len(struct buf *buf, size_t len);

void buf_add(struct buf *buf, const void *data, size_t len);
void buf_add_repeated(struct buf *buf, char c, size_t count);
void buf_addf(struct buf *buf, const char *format, ...) PRINTF(2, 3);

/* Returns the contents as an owned string, never NULL, and empties the buffer. */
char *buf_detach(struct buf *buf);

static inline void buf_add_span(struct buf *buf, struct span text)
{
	buf_add(buf, text.data, text.len);
}

static inline void buf_add_string(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

static inline void buf_add_char(struct buf *buf, char c)
{
	if (buf->len < buf->capacity && !buf->overflowed) {
		buf->data[buf->len++] = c;
		buf->data[buf->len] = '\0';
	} else {
		buf_add(buf, &c, 1);
	}
}

static inline const char *buf_string(const struct buf *buf)
{
	return buf->data ? buf->data : "";
}

static inline struct span buf_span(const struct buf *buf)
{
	return (struct span){ buf_string(buf), buf->len };
}
