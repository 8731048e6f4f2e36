#include "base/span.h"

#include "base/alloc.h"
#include "base/scan.h"

bool span_starts_nocase(struct span text, const char *prefix)
{
	for (size_t i = 0; prefix[i]; i++)
		if (i == text.len || ascii_lower(text.data[i]) != ascii_lower(prefix[i]))
			return false;
	return true;
}

bool span_equals_nocase(struct span text, const char *other)
{
	return text.len == strlen(other) && span_starts_nocase(text, other);
}

static struct span span_last(struct span text, size_t count)
{
	return span_after(text, text.len - MIN(count, text.len));
}

bool span_ends(struct span text, const char *suffix)
{
	return span_equals(span_last(text, strlen(suffix)), suffix);
}

bool span_ends_nocase(struct span text, const char *suffix)
{
	return span_equals_nocase(span_last(text, strlen(suffix)), suffix);
}

/* Only words that start with `first` are compared. */
static bool is_among(struct span text, const char *words, char first,
		     int (*compare)(const char *, const char *, size_t))
{
	for (const char *at = words; first && first != ' ' && (at = strchr(at, first)); at++)
		if ((at == words || at[-1] == ' ') &&
		    (size_t)(strchrnul(at, ' ') - at) == text.len &&
		    compare(at, text.data, text.len) == 0)
			return true;
	return false;
}

bool span_is_among(struct span text, const char *words)
{
	return text.len && words && is_among(text, words, text.data[0], strncmp);
}

bool span_is_among_nocase(struct span text, const char *words)
{
	if (!text.len || !words)
		return false;

	char lower = ascii_lower(text.data[0]), upper = ascii_upper(lower);

	return is_among(text, words, lower, strncasecmp) ||
	       (upper != lower && is_among(text, words, upper, strncasecmp));
}

const char *span_find(struct span text, const char *needle)
{
	/* memchr() is many times as fast, and the first byte is often missing. */
	const char *first = text.len && *needle ? memchr(text.data, *needle, text.len) : text.data;

	return text.len && first ? memmem(first, text.len - (size_t)(first - text.data), needle,
					  strlen(needle))
				 : NULL;
}

struct span span_without_prefix(struct span text, const char *prefix)
{
	return span_after(text, span_starts(text, prefix) ? strlen(prefix) : 0);
}

struct span span_without_suffix(struct span text, const char *suffix)
{
	return span_first(text, text.len - (span_ends(text, suffix) ? strlen(suffix) : 0));
}

struct span span_trim(struct span text)
{
	if (!text.len)
		return text;

	/* Between tags, most text is a long indent and nothing else. */
	const char *start =
		SCAN(text.data, text.data + text.len, (c != ' ') & ((c < '\t') | (c > '\r')));

	text = span_after(text, (size_t)(start - text.data));
	while (text.len && ascii_is_space(text.data[text.len - 1]))
		text.len--;
	return text;
}

struct span span_cut(struct span *rest, char separator)
{
	const char *end = rest->len ? memchr(rest->data, separator, rest->len) : NULL;
	struct span piece = { rest->data, end ? (size_t)(end - rest->data) : rest->len };

	*rest = span_after(*rest, piece.len + 1);
	return piece;
}

bool span_next_line(struct span *rest, struct span *line)
{
	size_t len = 0;

	if (rest->len == 0)
		return false;
	while (len < rest->len && rest->data[len] != '\n' && rest->data[len] != '\r')
		len++;
	*line = span_first(*rest, len);
	*rest = span_after(*rest, len);
	*rest = span_after(*rest, span_starts(*rest, "\r\n") ? 2 : 1);
	return true;
}

bool span_to_int(struct span text, int64_t *value)
{
	bool negative = span_starts(text, "-");
	int64_t sum = 0;

	if (negative || span_starts(text, "+"))
		text = span_after(text, 1);
	for (size_t i = 0; i < text.len; i++)
		if (!ascii_is_digit(text.data[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, text.data[i] - '0', &sum))
			return false;
	*value = negative ? -sum : sum;
	return text.len > 0;
}

bool span_to_bool(struct span text, bool *value)
{
	static const char *const words[] = { "false", "true", "f",  "t", "no",
					     "yes",   "off",  "on", "0", "1" };

	for (size_t i = 0; i < LENGTH(words); i++)
		if (span_equals_nocase(text, words[i])) {
			*value = i % 2 == 1;
			return true;
		}
	return false;
}

char *span_dup(struct span text)
{
	return xstrndup(text.data, text.len);
}

char *span_dup_lower(struct span text)
{
	char *copy = span_dup(text);

	for (char *c = copy; *c; c++)
		*c = ascii_lower(*c);
	return copy;
}

char *span_dup_upper(struct span text)
{
	char *copy = span_dup(text);

	for (char *c = copy; *c; c++)
		*c = ascii_upper(*c);
	return copy;
}
