/* Has tesseract read the pictures of pages, confined as a converter is. */
#pragma once

#include "ketch/config/config.h"
#include "ketch/supervisor/parser.h"

#define OCR_PROGRAM "tesseract"

bool ocr_is_on(const struct config *config);

/*
 * Each adds what convert_request.recognised is to hold: for the pages of a PDF that a comma list
 * names, as far as OCR_PAGES_MAX, or for an image that image_recognise() has passed.
 */
MUST_CHECK bool ocr_read_pages(const struct config *config, struct parser *parser,
			       const struct buf *pdf, const char *pages, struct buf *recognised,
			       struct error *err);
MUST_CHECK bool ocr_read_image(const struct config *config, const struct buf *image, int64_t dpi,
			       struct buf *recognised, struct error *err);
