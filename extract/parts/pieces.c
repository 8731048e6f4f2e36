#include "extract/parts/pieces.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "extract/parts/modes.h"

static size_t length_within_line(struct span text, size_t max_bytes)
{
	const char *space = memrchr(text.data, ' ', max_bytes);
	size_t len = max_bytes;

	if (space)
		return (size_t)(space + 1 - text.data);
	while (len && (text.data[len] & 0xC0) == 0x80)
		len--;
	return len ?: utf8_first(text, 1).len;
}

/* A place to cut, and the state in which the text after it starts. */
struct cut {
	size_t len;
	struct fences fences;
};

static struct cut best_cut(const struct pieces *pieces, size_t max_bytes)
{
	struct cut line = { 0, pieces->fences }, block = line;
	bool follows_heading = false;

	for (const char *end;
	     (end = memchr(pieces->rest.data + line.len, '\n', max_bytes - line.len));) {
		struct span text = { pieces->rest.data + line.len,
				     (size_t)(end - pieces->rest.data) - line.len };
		bool is_tail = line.len == 0 && pieces->is_within_line;
		bool is_code = is_tail || fences_take_line(&line.fences, text);

		line.len += text.len + 1;
		if (is_code || span_trim(text).len)
			follows_heading = !is_code && span_starts(text, "#");
		else if (!follows_heading)
			block = line;
	}
	return block.len ? block : line;
}

struct span pieces_next(struct pieces *pieces, size_t max_bytes)
{
	struct span whole = pieces->rest;
	struct cut cut =
		whole.len > max_bytes ? best_cut(pieces, max_bytes) : (struct cut){ whole.len };

	pieces->is_within_line = !cut.len;
	pieces->fences = cut.fences;
	pieces->rest = span_after(whole, cut.len
						 ?: whole.len ? length_within_line(whole, max_bytes)
							      : 0);
	return span_first(whole, whole.len - pieces->rest.len);
}

bool take_numbered_page(const struct part_request *request, const struct contents *contents,
			struct part *part, struct error *err)
{
	AUTO(buf) struct buf text = { 0 };

	part_add_markdown(request, &text, contents->text);

	struct pieces pages = { buf_span(&text) };

	do {
		struct span page = pieces_next(&pages, (size_t)request->size * BYTES_PER_TOKEN);

		if (++part->total == request->page)
			buf_add_span(&part->text, page);
	} while (pages.rest.len);
	return request->page <= part->total ||
	       fail(err, ERROR_NOT_FOUND, "there is no page %" PRId64 "; the last is %" PRId64,
		    request->page, part->total);
}
