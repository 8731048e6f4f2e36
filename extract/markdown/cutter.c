#include "extract/markdown/cutter.h"

#include "base/buf.h"
#include "base/utf8.h"
#include "extract/markdown/blocks.h"
#include "extract/markdown/fences.h"

/* With less room between a header or fences, they would be most of the output. */
#define ROOM_MIN_BYTES 8
#define ROOM_MIN_SHARE 8

/* The piece in hand. Each function that gives pieces returns false once no more are wanted. */
struct piece {
	const struct cutter *cutter;
	const char *start;
	bool is_nested;
	struct buf opening, closing; /* that stand around its source */
};

static void piece_release(struct piece *piece)
{
	buf_release(&piece->opening);
	buf_release(&piece->closing);
}
DEFINE_AUTO_RELEASE(piece)

static const char *end_of(struct span text)
{
	return text.data + text.len;
}

/* Out of its list, the indentation of an item's blocks would make code of them. */
static void add_unindented(struct buf *out, struct span text)
{
	for (size_t depth = text.len; text.len;) {
		size_t left = text.len;
		struct span line = span_cut(&text, '\n');
		size_t spaces = span_starts(line, " ") ? run_length(line, 0) : 0;

		depth = spaces < line.len ? MIN(depth, spaces) : depth;
		buf_add_span(out, span_after(line, depth));
		buf_add_repeated(out, '\n', line.len < left);
	}
}

static bool give(struct piece *piece, const char *end)
{
	struct span source = span_between(piece->start, end);
	AUTO(buf) struct buf text = { 0 }, unindented = { 0 };

	buf_add_span(&text, buf_span(&piece->opening));
	buf_add_span(&text, source);
	buf_add_span(&text, buf_span(&piece->closing));
	if (piece->is_nested)
		add_unindented(&unindented, buf_span(&text));
	return !span_trim(buf_span(&text)).len ||
	       piece->cutter->take(piece->cutter->arg, source,
				   buf_span(piece->is_nested ? &unindented : &text));
}

/* For the bytes from `at` on. */
static size_t room_at(const struct piece *piece, const char *at)
{
	size_t used = piece->opening.len + (size_t)(at - piece->start) + piece->closing.len;

	return piece->cutter->max_bytes - MIN(used, piece->cutter->max_bytes);
}

static bool has_room_beside(const struct cutter *cutter, size_t repeated)
{
	return repeated + MAX(ROOM_MIN_BYTES, cutter->max_bytes / ROOM_MIN_SHARE) <=
	       cutter->max_bytes;
}

/* What follows the pair that opens at `at`, with those inside it. NULL if it does not close. */
static const char *after_pair(const char *at, const char *end, const char *pair)
{
	for (int depth = 0; at < end; at += 1 + (*at == '\\' && at + 1 < end)) {
		depth += (*at == pair[0]) - (*at == pair[1]);
		if (!depth)
			return at + 1;
	}
	return NULL;
}

/* A label may hold brackets and parentheses, as a signature does. */
static size_t before_open_link(struct span text)
{
	const char *end = end_of(text), *at = text.data + MIN(text.len / 4 + 2, text.len);

	for (const char *start; (start = memchr(at, '[', (size_t)(end - at)));) {
		at = start[-1] == '\\' ? start + 1 : after_pair(start, end, "[]");
		if (at && at < end && *at == '(' && at[-1] == ']')
			at = after_pair(at, end, "()");
		if (!at)
			return (size_t)(start - text.data) - (start[-1] == '!');
	}
	return text.len;
}

/* At the end of a line, a cell, a sentence or a word, and at worst of a character. */
static size_t break_length(struct span text, size_t room)
{
	static const char *const ends[] = { "\n", " | ", "<br>", ". ", "。", " " };

	if (text.len <= room)
		return text.len;
	FOR_EACH(end, ends)
		for (size_t len = room; len > room / 2; len--)
			if (span_ends(span_first(text, len), *end))
				return end == ends ? len : before_open_link(span_first(text, len));
	while (room && ((text.data[room] & 0xC0) == 0x80 || text.data[room - 1] == '\\'))
		room--;
	return room ? before_open_link(span_first(text, room)) : utf8_first(text, 1).len;
}

static bool split_prose(struct piece *piece, struct span rest)
{
	buf_set_len(&piece->opening, 0);
	buf_set_len(&piece->closing, 0);
	while (rest.len) {
		struct span part = span_first(rest, break_length(rest, room_at(piece, rest.data)));

		rest = span_after(rest, part.len);
		while (part.len && ascii_is_space(part.data[part.len - 1]))
			part.len--;
		if (!give(piece, end_of(part)))
			return false;
		piece->start = rest.data;
	}
	return true;
}

/* What starts the later lines of a block: its quote marks, and spaces for its list markers. */
static void add_margin(struct buf *out, struct span block)
{
	size_t len = line_prefix_length(block);

	for (size_t i = 0; i < len; i++)
		buf_add_char(out, strchr(">\t", block.data[i]) ? block.data[i] : ' ');
}

static void reopen(struct piece *piece, const struct markdown_block *block, const char *start)
{
	buf_set_len(&piece->opening, 0);
	add_margin(&piece->opening, block->text);
	buf_add_span(&piece->opening,
		     span_between(block->text.data + piece->opening.len, block->body.data));
	piece->start = start;
	piece->is_nested = true;
}

static void set_closing(struct piece *piece, const struct markdown_block *block)
{
	struct span rest = block->text, line = span_cut(&rest, '\n');

	buf_set_len(&piece->closing, 0);
	if (block->kind != BLOCK_CODE)
		return;
	buf_add_char(&piece->closing, '\n');
	add_margin(&piece->closing, line);
	buf_add_span(&piece->closing, fence_of(span_after(line, line_prefix_length(line))));
}

static size_t count_borders(struct span row)
{
	size_t count = 0;

	for (size_t i = 0; i < row.len; i++) {
		count += row.data[i] == '|';
		i += row.data[i] == '\\';
	}
	return count;
}

static void add_borders(struct buf *out, const char *border, size_t count)
{
	while (count--)
		buf_add_string(out, border);
}

/* One line that is too long. The parts of a row keep their columns, between empty cells. */
static bool split_line(struct piece *piece, const struct markdown_block *block, struct span line)
{
	bool is_row = block->kind == BLOCK_TABLE;
	size_t borders = is_row ? count_borders(line) : 0, passed = 0;
	size_t unwritten = is_row && !span_starts(span_after(line, line_prefix_length(line)), "|");
	size_t repeated = span_between(block->text.data, block->body.data).len +
			  line_prefix_length(block->text) + piece->closing.len;

	if (!has_room_beside(piece->cutter, repeated + 2 * (borders + unwritten)))
		return split_prose(piece, span_between(piece->start, end_of(line)));
	while (line.len) {
		size_t room = room_at(piece, line.data) - 2 * (borders - passed);
		struct span part = span_first(line, break_length(line, room));

		line = span_after(line, part.len);
		passed += is_row ? MIN(count_borders(part), borders - passed) : 0;
		add_borders(&piece->closing, " |", borders - passed);
		if (!give(piece, end_of(part)))
			return false;
		set_closing(piece, block);
		reopen(piece, block, line.data);
		add_margin(&piece->opening, block->text);
		add_borders(&piece->opening, "| ", passed + unwritten);
	}
	return true;
}

/* Takes the lines that fit, and returns where the last one ends, or NULL if none does. */
static const char *take_lines(struct span *rest, size_t room, size_t enough)
{
	const char *start = rest->data, *end = NULL;

	for (struct span after = *rest; after.len && !(enough && rest->data >= start + enough);) {
		struct span line = span_cut(&after, '\n');

		if ((size_t)(end_of(line) - start) > room)
			break;
		end = end_of(line);
		*rest = after;
	}
	return end;
}

static bool give_lead(struct piece *piece, const struct markdown_block *block)
{
	struct span lead = span_between(piece->start, block->text.data);
	AUTO(piece) struct piece alone = { piece->cutter, piece->start, piece->is_nested };

	piece->start = block->text.data;
	piece->is_nested = block->is_nested;
	return give(&alone, end_of(span_trim(lead)));
}

/* The piece may start with a few words that bring the block in. */
static bool split_block(struct piece *piece, const struct markdown_block *block)
{
	size_t enough = block->kind == BLOCK_TABLE ? piece->cutter->short_bytes : 0;

	set_closing(piece, block);
	if (!block->body.len ||
	    !has_room_beside(piece->cutter,
			     (size_t)(block->body.data - block->text.data) + piece->closing.len))
		return split_prose(piece, block->text);
	for (struct span rest = block->body; rest.len;) {
		size_t room = room_at(piece, rest.data);
		const char *end = room ? take_lines(&rest, room, enough) : NULL;

		if (!end && piece->start < block->text.data) {
			if (!give_lead(piece, block))
				return false;
			continue;
		}
		if (!(end ? give(piece, end) : split_line(piece, block, span_cut(&rest, '\n'))))
			return false;
		set_closing(piece, block);
		reopen(piece, block, rest.data);
	}
	return true;
}

/* A place between two blocks. */
struct gap {
	const char *end; /* of the first; NULL for no such place */
	struct markdown_blocks after;
};

enum gap_rank { GAP_ANY, GAP_AFTER_WHOLE, GAP_AT_TOP, GAP_RANKS };

static bool introduces(const struct markdown_block *block)
{
	return block->kind == BLOCK_HEADING ||
	       (block->kind == BLOCK_PROSE &&
		(span_ends(block->text, ":") ||
		 (span_starts(block->text, "**") && span_ends(block->text, "**"))));
}

static enum gap_rank rank_gap(const struct markdown_block *last, const struct markdown_block *next)
{
	if (introduces(last))
		return GAP_ANY;
	return span_starts(next->text, " ") ? GAP_AFTER_WHOLE : GAP_AT_TOP;
}

/* The latest gap of each rank or better is given. A scrap is worse than a worse gap. */
static const struct gap *choose_gap(const struct piece *piece, const struct gap *gaps)
{
	for (int rank = GAP_RANKS - 1; rank > GAP_ANY; rank--)
		if (gaps[rank].end &&
		    span_between(piece->start, gaps[rank].end).len >=
			    (rank == GAP_AT_TOP ? piece->cutter->max_bytes / 4 : 0))
			return &gaps[rank];
	return &gaps[GAP_ANY];
}

static bool is_too_large(const struct cutter *cutter, const struct markdown_block *block)
{
	bool has_own_limit = block->kind == BLOCK_TABLE && cutter->long_bytes;

	return block->text.len > (has_own_limit ? cutter->long_bytes : cutter->max_bytes);
}

/* Whether a block that does not fit is to be split, and to start within the piece in hand. */
static bool splits_here(const struct piece *piece, const struct markdown_block *last,
			const struct markdown_block *block)
{
	size_t lead = span_between(piece->start, block->text.data).len,
	       max = piece->cutter->max_bytes;
	bool is_paragraph = block->kind == BLOCK_PROSE && !span_find(block->text, "\n");

	if (lead && lead + ROOM_MIN_BYTES > max)
		return false;
	if (is_too_large(piece->cutter, block))
		return lead <= max / (introduces(last) ? 2 : 4);
	return is_paragraph && last->kind == BLOCK_HEADING && last->text.data == piece->start &&
	       lead <= max / 2;
}

static bool ends_early(const struct piece *piece, const struct markdown_block *last,
		       const struct markdown_block *next, struct span rest)
{
	const char *line = memrchr(last->text.data, '\n', last->text.len);

	return piece->cutter->ends_between && next->follows_gap &&
	       piece->cutter->ends_between(
		       span_between(piece->start, next->text.data).len,
		       span_between(line ? line + 1 : last->text.data, end_of(last->text)),
		       span_between(next->text.data, end_of(rest)));
}

static bool end_at(struct piece *piece, const struct gap *gap, struct markdown_blocks *blocks)
{
	*blocks = gap->after;
	return give(piece, gap->end);
}

static bool cut_piece(const struct cutter *cutter, struct markdown_blocks *blocks)
{
	struct gap gaps[GAP_RANKS] = { 0 }, between_items = { 0 };
	struct markdown_block last, block;

	if (!markdown_next_block(blocks, &last))
		return false;

	AUTO(piece) struct piece piece = { cutter, last.text.data, last.is_nested };

	if (is_too_large(cutter, &last))
		return split_block(&piece, &last);
	for (;; last = block) {
		struct gap gap = { end_of(last.text), *blocks };

		if (!markdown_next_block(blocks, &block) ||
		    ends_early(&piece, &last, &block, blocks->rest))
			return end_at(&piece, &gap, blocks);

		size_t len = span_between(piece.start, end_of(block.text)).len;

		for (int rank = rank_gap(&last, &block); rank >= GAP_ANY; rank--)
			gaps[rank] = gap;
		if (!between_items.end && cutter->long_bytes && block.starts_item &&
		    span_between(piece.start, gap.end).len >= cutter->short_bytes)
			between_items = gap;
		if (between_items.end && len >= cutter->long_bytes)
			return end_at(&piece, &between_items, blocks);
		if (len > cutter->max_bytes || is_too_large(cutter, &block))
			return splits_here(&piece, &last, &block)
				       ? split_block(&piece, &block)
				       : end_at(&piece, choose_gap(&piece, gaps), blocks);
	}
}

void cutter_run(const struct cutter *cutter, struct span text)
{
	struct markdown_blocks blocks = { text };

	while (cut_piece(cutter, &blocks))
		continue;
}
