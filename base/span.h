/* A borrowed run of bytes, which need not end in NUL. Case and white space here are ASCII's. */
#pragma once

#include "base/common.h"

struct span {
	const char *data;
	size_t len;
};

#define SPAN(literal) ((struct span){ "" literal, sizeof(literal) - 1 })
/* The arguments for a "%.*s" conversion. */
#define SPAN_ARGS(span) (int)(span).len, (span).data

static inline bool ascii_is_space(int c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool ascii_is_digit(int c)
{
	return c >= '0' && c <= '9';
}

static inline bool ascii_is_alpha(int c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool ascii_is_alnum(int c)
{
	return ascii_is_alpha(c) || ascii_is_digit(c);
}

static inline char ascii_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? (char)(c + ('a' - 'A')) : c;
}

static inline char ascii_upper(char c)
{
	return c >= 'a' && c <= 'z' ? (char)(c - ('a' - 'A')) : c;
}

/* NULL gives the empty span. */
static inline struct span span_of(const char *text)
{
	return text ? (struct span){ text, strlen(text) } : SPAN("");
}

/* What follows the first `count` bytes. */
static inline struct span span_after(struct span text, size_t count)
{
	count = MIN(count, text.len);
	return (struct span){ count ? text.data + count : text.data, text.len - count };
}

static inline struct span span_first(struct span text, size_t count)
{
	return (struct span){ text.data, MIN(count, text.len) };
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
}

/* Returns the first `count` bytes, and moves *rest past them. */
static inline struct span span_take(struct span *rest, size_t count)
{
	struct span taken = span_first(*rest, count);

	*rest = span_after(*rest, count);
	return taken;
}

static inline bool span_same(struct span a, struct span b)
{
	return a.len == b.len && (!a.len || memcmp(a.data, b.data, a.len) == 0);
}

/* These two are inline so that the length of a literal is known when it is compiled. */
static inline bool span_starts(struct span text, const char *prefix)
{
	size_t len = strlen(prefix);

	return len == 0 || (text.len >= len && memcmp(text.data, prefix, len) == 0);
}

static inline bool span_equals(struct span text, const char *other)
{
	return text.len == strlen(other) && span_starts(text, other);
}

bool span_equals_nocase(struct span text, const char *other);
bool span_starts_nocase(struct span text, const char *prefix);
bool span_ends(struct span text, const char *suffix);
bool span_ends_nocase(struct span text, const char *suffix);
bool span_is_among(struct span text, const char *words); /* with one space between them */
bool span_is_among_nocase(struct span text, const char *words);
const char *span_find(struct span text, const char *needle);
struct span span_trim(struct span text);
struct span span_without_prefix(struct span text, const char *prefix);
struct span span_without_suffix(struct span text, const char *suffix);

/* Returns what precedes the next separator, and moves *rest past both. */
struct span span_cut(struct span *rest, char separator);

/* Takes the next line, which LF, CRLF or CR ends. False once *rest is used up. */
bool span_next_line(struct span *rest, struct span *line);

/* Reads a whole span as a decimal integer with an optional sign. */
MUST_CHECK bool span_to_int(struct span text, int64_t *value);

/* Reads true, t, yes, on or 1, or their opposites, in any case. */
MUST_CHECK bool span_to_bool(struct span text, bool *value);

/* Owned copies, ended by NUL. */
char *span_dup(struct span text);
char *span_dup_lower(struct span text);
char *span_dup_upper(struct span text);
