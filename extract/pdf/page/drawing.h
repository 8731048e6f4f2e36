/*
 * What a PDF library tells us as it draws a page. Places are in points from the page's top left
 * corner, and may be anything, even NaN. This header is also read as C++.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pdf_canvas;
struct pdf_font;

struct pdf_point {
	double x, y;
};

struct pdf_box {
	double left, top, right, bottom;
};

/* A colour is 0xRRGGBB, or this for a picture, a pattern or a blend. */
#define PDF_ANY_COLOR 0x1000000U

struct pdf_paint {
	uint32_t color;
	double opacity;
	struct pdf_box clip;
	bool is_solid; /* it hides all that lies under it within `clip` */
};

/* What a tagged file says of some text. Each number tells one element from the others, or is 0. */
struct pdf_tag {
	int table, row, cell;
	uint8_t heading; /* its level */
	bool is_artifact, is_watermark;
};

struct pdf_glyph {
	const uint32_t *text; /* none, if the font does not say */
	size_t length;
	struct pdf_point origin, advance;
	struct pdf_point direction; /* of its line; of any length */
	double size;
	struct pdf_font *font;
	struct pdf_paint paint;
	struct pdf_tag tag;
	bool is_painted, is_outlined;
};

struct pdf_path {
	const struct pdf_point *points;
	size_t count;
	bool is_curved, is_filled;
	double line_width;
	struct pdf_paint paint;
};

/* The font lives as long as the canvas. The flags are what its descriptor claims. */
struct pdf_font *pdf_canvas_font(struct pdf_canvas *canvas, const char *name, bool is_bold,
				 bool is_italic);

void pdf_canvas_begin_page(struct pdf_canvas *canvas, double width, double height);
void pdf_draw_glyph(struct pdf_canvas *canvas, const struct pdf_glyph *glyph);
void pdf_draw_path(struct pdf_canvas *canvas, const struct pdf_path *path);
void pdf_draw_picture(struct pdf_canvas *canvas, struct pdf_box box);
void pdf_draw_check_box(struct pdf_canvas *canvas, struct pdf_box box, bool is_checked);

/* Links come before the text that they cover. */
void pdf_draw_link(struct pdf_canvas *canvas, struct pdf_box box, const char *url, size_t len);

/* Whether the points are the corners of an upright rectangle. */
bool pdf_is_rectangle(const struct pdf_point *points, size_t count);
