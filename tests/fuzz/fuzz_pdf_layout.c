/*
 * What poppler draws, into Markdown. A line is "KIND X Y WIDTH HEIGHT STYLE TEXT", where the kind
 * is t for text, f or s for a filled or stroked box, i for an image, l for a link, c for a check
 * box, b for a bookmark and p for the end of a page. The same input is then read as tesseract's.
 */
#include "extract/pdf/book.h"
#include "extract/pdf/page/canvas.h"
#include "extract/pdf/page/recognised.h"
#include "tests/fuzz/fuzz.h"

static const char *const font_names[] = { "Times",  "Times-Bold", "Courier",
					  "CMMI10", "Wingdings",  "" };

struct drawing {
	struct pdf_canvas canvas;
	struct pdf_book book;
	struct pdf_font *fonts[LENGTH(font_names)];
};

static int64_t take_number(struct span *line)
{
	int64_t number;

	return span_to_int(span_cut(line, ' '), &number) ? number : 0;
}

static struct pdf_paint paint_of(uint64_t style)
{
	return (struct pdf_paint){ style & 8 ? 0xFFFFFF : 0, 1, { 0, 0, 600, 800 }, true };
}

static void draw_text(struct drawing *drawing, struct pdf_box box, uint64_t style, struct span text)
{
	static const struct pdf_point ways[] = { { 1, 0 }, { 0, -1 }, { 1, 1 }, { 0, 0 } };
	struct pdf_point way = ways[style >> 4 & 3];
	double width = pdf_width(&box);
	uint32_t character;
	struct pdf_glyph glyph = {
		&character,
		1,
		{ box.left, box.top },
		{ width * way.x, width * way.y },
		way,
		box.bottom - box.top,
		drawing->fonts[(style & 7) % LENGTH(font_names)],
		paint_of(style),
		{ (int)(style >> 6 & 1), (int)(style >> 7 & 3), (int)(style >> 9 & 7),
		  style >> 12 & 3 },
		!(style >> 14 & 1),
	};

	while (text.len) {
		character = utf8_next(&text);
		pdf_draw_glyph(&drawing->canvas, &glyph);
		glyph.origin.x += glyph.advance.x;
		glyph.origin.y += glyph.advance.y;
	}
}

static void end_page(struct drawing *drawing)
{
	struct pdf_page page = pdf_canvas_end_page(&drawing->canvas);

	page.number = (int)drawing->book.count + 1;
	pdf_book_add(&drawing->book, &page, page.number != 3);
	pdf_canvas_begin_page(&drawing->canvas, 600, 800);
}

static void draw(struct drawing *drawing, struct span line)
{
	struct span kind = span_cut(&line, ' ');
	double x = (double)take_number(&line), y = (double)take_number(&line);
	double right = x + (double)take_number(&line), bottom = y + (double)take_number(&line);
	uint64_t style = (uint64_t)take_number(&line);
	struct pdf_box box = { x, y, right, bottom };
	struct pdf_point corners[] = {
		{ x, y }, { right, y }, { right, bottom }, { x, bottom }, { x, y }
	};

	if (span_equals(kind, "t"))
		draw_text(drawing, box, style, line);
	else if (span_is_among(kind, "f s"))
		pdf_draw_path(&drawing->canvas,
			      &(struct pdf_path){ corners, LENGTH(corners), style & 1,
						  kind.data[0] == 'f', 1, paint_of(style) });
	else if (span_equals(kind, "i"))
		pdf_draw_picture(&drawing->canvas, box);
	else if (span_equals(kind, "l"))
		pdf_draw_link(&drawing->canvas, box, line.data, line.len);
	else if (span_equals(kind, "c"))
		pdf_draw_check_box(&drawing->canvas, box, style & 1);
	else if (span_equals(kind, "b") && utf8_is_valid(line))
		pdf_outline_add(&drawing->book.outline, line, 1 + (int)(style & 7),
				(int)(style >> 3 & 7));
	else if (span_equals(kind, "p"))
		end_page(drawing);
}

void fuzz(struct span input)
{
	struct drawing drawing = { 0 };
	struct span whole = input;
	AUTO(buf) struct buf markdown = { 0 };

	for (size_t i = 0; i < LENGTH(font_names); i++)
		drawing.fonts[i] = pdf_canvas_font(&drawing.canvas, font_names[i], false, false);
	pdf_canvas_begin_page(&drawing.canvas, 600, 800);
	for (struct span line; span_next_line(&input, &line);)
		draw(&drawing, line);
	end_page(&drawing);
	for (double confidence; pdf_recognised_number(whole);) {
		struct pdf_page page = pdf_recognised_take(&whole, &confidence);

		page.number = (int)drawing.book.count + 1;
		pdf_book_add(&drawing.book, &page, true);
	}
	pdf_book_write(&drawing.book, &drawing.canvas.urls, &(struct uri){ 0 }, &markdown);
	assert(utf8_is_valid(buf_span(&markdown)) && strlen(buf_string(&markdown)) == markdown.len);
	pdf_book_release(&drawing.book);
	pdf_canvas_release(&drawing.canvas);
}
