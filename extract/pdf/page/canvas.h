/* Gathers what is drawn into pages. Its files are glyphs.c, shapes.c and sight.c. */
#pragma once

#include "base/buf.h"
#include "base/strlist.h"
#include "extract/pdf/page/page.h"

#define PDF_PAPER 0xFFFFFF /* its colour */

/* Where paint has been put. */
struct pdf_area {
	struct pdf_box box;
	uint32_t color, sequence;
	bool is_rectangle, is_solid;
};

struct pdf_areas {
	struct pdf_area *items;
	size_t count, capacity;
};

/* All zeros is an empty canvas. */
struct pdf_canvas {
	struct pdf_page page;
	struct strlist urls; /* of the links of all pages */
	struct arena fonts;
	uint32_t sequence;

	struct pdf_link {
		struct pdf_box box;
		uint32_t number;
	} * links;
	size_t link_count, link_capacity;
	struct pdf_areas areas;
	struct pdf_areas panels; /* those that are rectangles, and too thick to be rules */
	struct pdf_areas dots;	 /* those that may be bullets */
	size_t work;		 /* spent on telling what lies under and over words */

	/* The word that is being drawn, with its box turned upright. */
	struct pdf_word word;
	struct buf text;
	struct pdf_point along; /* its direction */
	struct pdf_box last_box;
	uint32_t last; /* the character of the last glyph */
};

void pdf_canvas_release(struct pdf_canvas *canvas);
DEFINE_AUTO_RELEASE(pdf_canvas)

/* The caller owns the page. Its words are in rows, and only those that a reader sees are left. */
struct pdf_page pdf_canvas_end_page(struct pdf_canvas *canvas);

/* Puts the corners in order. False if the box is not finite. */
bool pdf_box_tidy(struct pdf_box *box);

void pdf_end_word(struct pdf_canvas *canvas);
void pdf_add_sign(struct pdf_canvas *canvas, struct pdf_box box, struct span sign);

bool pdf_colors_match(uint32_t a, uint32_t b);
void pdf_drop_unseen(struct pdf_canvas *canvas);
void pdf_add_panel_edges(struct pdf_canvas *canvas);
void pdf_add_bullets(struct pdf_canvas *canvas);
