#include "ketch/providers/readers/segments.h"

#include "base/uri.h"
#include "base/utf8.h"

static bool is_safe(struct span piece)
{
	for (size_t i = 0; i < piece.len; i++)
		if ((unsigned char)piece.data[i] < ' ')
			return false;
	return piece.len && !span_equals(piece, ".") && !span_equals(piece, "..") &&
	       utf8_is_valid(piece);
}

struct strlist segments_of(const struct url *url)
{
	AUTO(strlist) struct strlist segments = { 0 };
	AUTO(buf) struct buf path = { 0 };

	if (url->credentials || url->port != (url->secure ? 443 : 80))
		return TAKE(segments);
	/* First, so that an escaped slash cannot hide dots, which a server might then follow. */
	uri_add_unescaped(&path, span_of(url->path + 1));
	for (struct span rest = buf_span(&path); rest.len;) {
		struct span piece = span_cut(&rest, '/');

		if (!is_safe(piece))
			return (struct strlist){ 0 };
		strlist_add_span(&segments, piece);
	}
	return TAKE(segments);
}

struct strlist segments_at(const struct url *url, const char *host)
{
	const char *bare = host_without_www(url->host);

	return strcmp(bare, host) == 0 ? segments_of(url) : (struct strlist){ 0 };
}

const char *segment(const struct strlist *segments, size_t index)
{
	return index < segments->count ? segments->items[index] : "";
}

bool segment_is(const struct strlist *segments, size_t index, const char *words)
{
	return span_is_among(span_of(segment(segments, index)), words);
}

bool segment_is_number(const struct strlist *segments, size_t index)
{
	const char *text = segment(segments, index);

	return *text && !text[strspn(text, "0123456789")];
}

char *segments_join(const struct strlist *segments, size_t first, size_t end)
{
	struct buf text = { 0 };

	for (size_t i = first; i < end; i++)
		buf_addf(&text, "%s%s", i > first ? "/" : "", segment(segments, i));
	return buf_detach(&text);
}

void path_add_segment(struct buf *path, const char *text)
{
	buf_add_char(path, '/');
	uri_add_escaped(path, span_of(text));
}

void path_add_segments(struct buf *path, const struct strlist *segments, size_t first)
{
	for (size_t i = first; i < segments->count; i++)
		path_add_segment(path, segments->items[i]);
}

bool is_plain_name(const char *text, const char *others)
{
	for (const char *c = text; *c; c++)
		if (!ascii_is_alnum(*c) && !strchr(others, *c))
			return false;
	return *text && *text != '.';
}
