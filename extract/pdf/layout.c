#include "extract/pdf/layout.h"

#include <math.h>

#include "base/alloc.h"

#define INDENT_MAX 80
#define LIST_DEPTH_MAX 8

/* In ems. */
#define SAME_PLACE 0.6
#define NESTING_MAX 8

struct layout {
	struct writer writer;
	struct pdf_norms norms;
	const struct pdf_context *context;
	const struct pdf_line *items[LIST_DEPTH_MAX]; /* the first lines of those that are open */
	size_t depth;

	const struct pdf_block *next, *end;
	const struct pdf_page_note *page, *last_page;
};

struct pdf_text pdf_block_text(const struct pdf_block *block)
{
	struct pdf_text text = { 0 };

	for (size_t i = 0; i < block->count; i++)
		pdf_text_add_text(&text, &block->lines[i].text);
	return text;
}

static double left_of(const struct pdf_block *block)
{
	double left = block->lines->box.left;

	for (size_t i = 1; i < block->count; i++)
		left = MIN(left, block->lines[i].box.left);
	return left;
}

static void add_code(struct layout *layout, const struct pdf_block *block)
{
	AUTO(buf) struct buf code = { 0 };
	double left = left_of(block), least_step = HUGE_VAL;

	for (size_t i = 1; i < block->count; i++)
		least_step = MIN(least_step,
				 block->lines[i].box.bottom - block->lines[i - 1].box.bottom);
	least_step = MIN(least_step, layout->norms.leading * layout->norms.size);
	for (size_t i = 0; i < block->count; i++) {
		const struct pdf_line *line = &block->lines[i];
		double indent = (line->box.left - left) / block->lines->pitch;

		buf_add_repeated(&code, '\n',
				 (i > 0) + (i > 0 && line->box.bottom - line[-1].box.bottom >
							     1.6 * least_step));
		buf_add_repeated(&code, ' ', (size_t)lround(MIN(indent, INDENT_MAX)));
		buf_add_span(&code, pdf_line_span(line));
	}
	writer_add_code(&layout->writer, SPAN(""), buf_span(&code));
}

static void close_items(struct layout *layout, size_t depth)
{
	for (; layout->depth > depth; layout->depth--)
		writer_close(&layout->writer);
}

/* How many of the open items hold text that starts at this place. */
static size_t count_items_around(const struct layout *layout, double left, double size)
{
	size_t depth = layout->depth;

	while (depth && (left < layout->items[depth - 1]->text_left - SAME_PLACE * size ||
			 left > layout->items[depth - 1]->text_left + NESTING_MAX * size))
		depth--;
	return depth;
}

/* Numbers may be aligned on the right, so either the markers or the texts of two items line up. */
static size_t depth_of_item(const struct layout *layout, const struct pdf_line *line)
{
	double slack = SAME_PLACE * line->size;

	for (size_t depth = layout->depth; depth-- > 0;) {
		const struct pdf_line *open = layout->items[depth];
		double shift = line->box.left - open->box.left;

		if (fabs(shift) < slack || fabs(line->text_left - open->text_left) < slack)
			return depth;
		if (shift > 0 && shift < NESTING_MAX * line->size)
			return MIN(depth + 1, LIST_DEPTH_MAX - 1);
	}
	return 0;
}

/* Returns where the item's text starts. */
static size_t open_item(struct layout *layout, const struct pdf_line *line)
{
	struct span marker = span_first(pdf_line_span(line), line->marker.len);
	size_t depth = depth_of_item(layout, line);
	bool is_number = line->marker.kind == PDF_NUMBER;
	bool follows_its_like = depth < layout->depth &&
				is_number == (layout->items[depth]->marker.kind == PDF_NUMBER);
	struct container item = { .item = follows_its_like ? LATER_ITEM : FIRST_ITEM };

	item.indent = (uint8_t)snprintf(item.marker, sizeof(item.marker), "%.*s ",
					SPAN_ARGS(is_number ? marker : SPAN("-")));
	close_items(layout, depth);
	writer_open(&layout->writer, &item);
	layout->items[layout->depth++] = line;
	if (line->marker.kind == PDF_TASK)
		layout->writer.text.lead =
			span_is_among(marker, "[x] ☑ ☒") ? SPAN("[x] ") : SPAN("[ ] ");
	return line->marker.kind == PDF_LABEL ? 0 : marker.len;
}

static void add_text(struct layout *layout, const struct pdf_block *block)
{
	AUTO(pdf_text) struct pdf_text text = pdf_block_text(block);
	const struct pdf_line *line = block->lines;
	bool is_code = !block->level && pdf_line_is_code(line, &layout->norms);
	size_t from = 0;

	if (!block->level && !is_code && line->marker.kind && line->marker.kind != PDF_CITATION)
		from = open_item(layout, line);
	else
		close_items(layout,
			    block->level ? 0
					 : count_items_around(layout, left_of(block), line->size));
	if (is_code) {
		add_code(layout, block);
		return;
	}
	pdf_text_write(&text, from,
		       block->level ? PDF_BOLD | (line->look & (PDF_ITALIC | PDF_MONO)) : 0,
		       layout->context, &layout->writer.text);
	if (block->level)
		writer_end_heading(&layout->writer, block->level);
	else
		writer_end_block(&layout->writer);
	layout->writer.text.lead = SPAN("");
}

static char *marker_of(const struct pdf_page_note *page)
{
	return xasprintf("<!-- page %d -->%s", page->number,
			 page->is_recognised ? "<!-- read by OCR -->" : "");
}

/* A table that goes on over pages is one, and their markers stand in its first column. */
static void add_table(struct layout *layout, const struct pdf_table *first)
{
	AUTO(buf) struct buf markdown = { .ceiling = layout->writer.out->ceiling };

	close_items(layout, 0);
	pdf_table_write(first, layout->context, &markdown);
	while (layout->next < layout->end && layout->page < layout->last_page) {
		const struct pdf_line *line = layout->next->lines;

		if (!line->table || line->page != layout->page->number + 1 ||
		    line->page != layout->page[1].number || !pdf_table_goes_on(first, line->table))
			break;

		AUTO_FREE char *marker = marker_of(++layout->page);

		pdf_table_write_on(first, line->table, marker, layout->context, &markdown);
		layout->next++;
	}
	writer_add_block(&layout->writer, buf_span(&markdown));
	layout->writer.out->overflowed |= markdown.overflowed;
}

static void add_page(struct layout *layout)
{
	AUTO_FREE char *marker = marker_of(layout->page);

	close_items(layout, 0);
	writer_add_block(&layout->writer, span_of(marker));
	while (layout->next < layout->end && layout->next->lines->page <= layout->page->number) {
		const struct pdf_block *block = layout->next++;

		if (block->lines->page < layout->page->number)
			continue;
		if (block->lines->table)
			add_table(layout, block->lines->table);
		else
			add_text(layout, block);
	}
}

static struct pdf_blocks blocks_of(const struct pdf_lines *lines, const struct pdf_norms *norms)
{
	struct pdf_blocks blocks = { 0 };

	for (size_t first = 0, end; first < lines->count; first = end) {
		for (end = first + 1;
		     end < lines->count && pdf_line_joins(lines, norms, first, end);)
			end++;
		blocks.items =
			xgrow(blocks.items, &blocks.capacity, blocks.count, sizeof(*blocks.items));
		blocks.items[blocks.count++] =
			(struct pdf_block){ &lines->items[first], end - first };
	}
	return blocks;
}

void pdf_layout(const struct pdf_lines *lines, const struct pdf_page_note *pages, size_t page_count,
		const struct pdf_outline *outline, struct pdf_context *context,
		struct buf *markdown)
{
	struct layout layout = { writer_start(markdown), pdf_norms_of(lines), context };
	struct pdf_blocks blocks = blocks_of(lines, &layout.norms);

	pdf_find_headings(&blocks, &layout.norms, outline);
	for (size_t i = 0; i < lines->count; i++)
		pdf_note_compounds(context, pdf_line_span(&lines->items[i]));
	context->muted = layout.norms.look;
	layout.next = blocks.items;
	layout.end = blocks.count ? blocks.items + blocks.count : NULL;
	layout.last_page = pages + page_count - 1;
	for (layout.page = pages; layout.page <= layout.last_page; layout.page++)
		add_page(&layout);
	writer_release(&layout.writer);
	free(blocks.items);
}
