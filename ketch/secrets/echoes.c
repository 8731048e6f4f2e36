#include "ketch/secrets/echoes.h"

#include <ctype.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/loop/task.h"

/* After a longer near miss the search skips ahead, or a text full of them would be quadratic. */
#define RETRACED_MAX_BYTES 64

struct echo_node {
	uint32_t child, sibling; /* 0, which is the root, for none */
	char byte;
	bool is_end;
};

static size_t number_at(struct span text, size_t start, size_t max_digits, int base, long *value)
{
	char digits[8] = { 0 };
	size_t count = 0;

	for (; count < max_digits && start + count < text.len; count++) {
		unsigned char c = (unsigned char)text.data[start + count];

		if (!(base == 16 ? isxdigit(c) : isdigit(c)))
			break;
		digits[count] = (char)c;
	}
	*value = strtol(digits, NULL, base);
	return count;
}

static size_t entity_at(struct span text, long *value)
{
	static const char *const names[] = { "&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;" };
	bool is_hex = span_starts_nocase(text, "&#x");
	size_t end = is_hex ? 3 : 2;

	if (span_starts(text, "&#")) {
		end += number_at(text, end, 7, is_hex ? 16 : 10, value);
		return *value && *value < 0x80 && span_starts(span_after(text, end), ";") ? end + 1
											  : 0;
	}
	FOR_EACH(name, names)
		if (span_starts(text, *name + 1)) {
			*value = (unsigned char)**name;
			return strlen(*name + 1);
		}
	return 0;
}

/* Reads one byte as a URL, HTML, JSON or Markdown may spell it, and returns its spelling's length.
 */
static size_t byte_at(struct span text, char *byte)
{
	long value = 0;
	size_t len = 0;

	if (text.data[0] == '%') {
		len = number_at(text, 1, 2, 16, &value) == 2 ? 3 : 0;
	} else if (text.data[0] == '&') {
		len = entity_at(text, &value);
	} else if (text.data[0] == '\\' && text.len > 1 && text.data[1] == 'u') {
		len = number_at(text, 2, 4, 16, &value) == 4 && value < 0x80 ? 6 : 0;
	} else if (text.data[0] == '\\' && text.len > 1 && ispunct((unsigned char)text.data[1])) {
		value = (unsigned char)text.data[1];
		len = 2;
	}
	*byte = (char)(len ? value : text.data[0]);
	return len ?: 1;
}

static struct buf unescape(struct span text)
{
	struct buf plain = { 0 };
	char *out = buf_reserve(&plain, text.len);
	size_t len = 0;

	for (size_t i = 0; i < text.len; len++) {
		task_give_way_at(len);
		if (text.data[i] == '%' || text.data[i] == '&' || text.data[i] == '\\')
			i += byte_at(span_after(text, i), &out[len]);
		else
			out[len] = text.data[i++];
	}
	buf_set_len(&plain, len);
	return plain;
}

static uint32_t filter_bit(const char *start)
{
	uint64_t word;

	memcpy(&word, start, ECHO_MIN_BYTES);
	return (uint32_t)(word * 0x9E3779B97F4A7C15 >> (64 - ECHO_FILTER_BITS));
}

static uint32_t child_of(const struct echoes *echoes, uint32_t parent, char byte)
{
	uint32_t node = echoes->nodes[parent].child;

	while (node && echoes->nodes[node].byte != byte)
		node = echoes->nodes[node].sibling;
	return node;
}

static uint32_t add_node(struct echoes *echoes, struct echo_node node)
{
	echoes->nodes = xgrow(echoes->nodes, &echoes->capacity, echoes->count, sizeof(node));
	echoes->nodes[echoes->count] = node;
	return (uint32_t)echoes->count++;
}

static void add_form(struct echoes *echoes, struct span form, size_t min_bytes)
{
	/* Cutting half a character out of a page would spoil its UTF-8. */
	if (form.len < MAX(min_bytes, ECHO_MIN_BYTES) || !utf8_is_valid(form))
		return;

	uint32_t node = echoes->count ? 0 : add_node(echoes, (struct echo_node){ 0 });
	uint32_t bit = filter_bit(form.data);

	for (size_t i = 0; i < form.len; i++) {
		uint32_t next = child_of(echoes, node, form.data[i]);

		if (!next) {
			next = add_node(echoes,
					(struct echo_node){ .sibling = echoes->nodes[node].child,
							    .byte = form.data[i] });
			echoes->nodes[node].child = next;
		}
		node = next;
	}
	echoes->nodes[node].is_end = true;
	echoes->filter[bit / 8] |= 1 << bit % 8;
}

void echoes_release(struct echoes *echoes)
{
	free(echoes->nodes);
	*echoes = (struct echoes){ 0 };
}

void echoes_add(struct echoes *echoes, struct span text, size_t min_bytes)
{
	AUTO(buf) struct buf plain = unescape(text);

	add_form(echoes, text, min_bytes);
	add_form(echoes, buf_span(&plain), min_bytes);
}

/* Moves *at to the next echo and returns its length, or 0. Of two that start there, the longer. */
static size_t find(const struct echoes *echoes, struct span text, size_t *at)
{
	for (size_t start = *at; start + ECHO_MIN_BYTES <= text.len; start++) {
		uint32_t bit = filter_bit(text.data + start), node = 0;
		size_t depth = 0, len = 0;

		task_give_way_at(start);
		if (!(echoes->filter[bit / 8] & 1 << bit % 8))
			continue;
		while (start + depth < text.len &&
		       (node = child_of(echoes, node, text.data[start + depth]))) {
			depth++;
			len = echoes->nodes[node].is_end ? depth : len;
		}
		if (len) {
			*at = start;
			return len;
		}
		start += depth - MIN(depth, RETRACED_MAX_BYTES);
	}
	return 0;
}

/* Takes from *source what spells so many bytes. */
static struct span take(struct span *source, size_t count, bool is_escaped)
{
	size_t len = is_escaped ? 0 : count;
	struct span taken = *source;
	char ignored;

	while (is_escaped && count--)
		len += byte_at(span_after(taken, len), &ignored);
	*source = span_after(taken, len);
	return span_first(taken, len);
}

/* `view` is the text itself, or what it unescapes to. */
static void replace_by(const struct echoes *echoes, struct buf *text, struct span view,
		       const char *replacement)
{
	struct span source = buf_span(text);
	bool is_escaped = view.len < source.len;
	struct buf clean = { 0 };
	size_t done = 0;

	for (size_t at = 0, len; (len = find(echoes, view, &at)); done = at += len) {
		buf_add_span(&clean, take(&source, at - done, is_escaped));
		buf_add_string(&clean, replacement);
		take(&source, len, is_escaped);
	}
	if (!done)
		return;
	buf_add_span(&clean, source);
	buf_release(text);
	*text = clean;
}

void echoes_replace(const struct echoes *echoes, struct buf *text, const char *replacement)
{
	if (!echoes->count || text->len < ECHO_MIN_BYTES)
		return;
	replace_by(echoes, text, buf_span(text), replacement);

	AUTO(buf) struct buf plain = unescape(buf_span(text));

	if (plain.len < text->len)
		replace_by(echoes, text, buf_span(&plain), replacement);
}
