/* poppler, for C. Its stable bindings tell neither of lines nor of tags, so this uses its core. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "extract/pdf/page/drawing.h"

struct reader;

struct reader_text {
	const uint32_t *code_points; /* valid until the next call */
	size_t length;
};

/* Loads what poppler would otherwise load on first use. */
void reader_init(void (*out_of_memory)(void));

/* The bytes must outlive the reader. One that is damaged or locked can only be closed. */
struct reader *reader_open(const char *bytes, size_t len);
void reader_close(struct reader *reader);
bool reader_is_locked(const struct reader *reader);
bool reader_is_damaged(const struct reader *reader);

int reader_page_count(const struct reader *reader);

/* An entry of the Info dictionary. */
struct reader_text reader_info(struct reader *reader, const char *key);

/* Gives each bookmark. Levels and pages count from 1. */
void reader_read_outline(struct reader *reader,
			 void (*take)(void *arg, struct reader_text title, int level, int page),
			 void *arg);

/* A reader draws on one canvas only. False if the page is damaged. */
bool reader_draw_page(struct reader *reader, int number, struct pdf_canvas *canvas);

/* Gives a page's rows of grey pixels, at `dpi` or as near as the limit allows. Returns that, or 0.
 */
int reader_paint_page(struct reader *reader, int number, int dpi, double pixels_max,
		      void (*take)(void *arg, const unsigned char *row, size_t width), void *arg);

#ifdef __cplusplus
}
#endif
