/* The pages of one document as they are read, and what went wrong with which. */
#pragma once

#include "base/document.h"
#include "base/error.h"
#include "extract/pdf/book.h"
#include "extract/pdf/page/canvas.h"

struct page_list {
	struct buf text; /* "2,5,6" */
	size_t count;
};

struct reading {
	struct pdf_canvas canvas;
	struct pdf_book book;
	struct span recognised; /* what is left of it */
	struct page_list damaged, unread, by_ocr, doubtful, pictured;
	size_t with_text, unknown_glyphs, hidden_chars;
};

void reading_release(struct reading *reading);
DEFINE_AUTO_RELEASE(reading)

/* Each adds a page: the one that is on the canvas, or the next of those that OCR has read. */
void reading_add_drawn(struct reading *reading, int number, bool is_whole, bool is_wanted);
void reading_add_recognised(struct reading *reading, bool is_wanted);

/* Writes the text and the warnings. With `awaits_ocr`, to have no text yet is no failure. */
MUST_CHECK bool reading_finish(struct reading *reading, const char *url, bool awaits_ocr,
			       struct document *doc, struct error *err);
