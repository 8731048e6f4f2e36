/* What lies between two level rules. */
#pragma once

#include "extract/pdf/page/page.h"

enum band {
	BAND_OTHER, /* prose, a caption, a picture or blank paper */
	BAND_THIN,  /* the inside of a double rule */
	BAND_LABEL, /* a short line or two */
	BAND_CELLS,
};

enum band band_kind(const struct pdf_page *page, struct pdf_box box);

/* The nearest rule under (1) or over (-1) a box's edge that is as wide as the box, or NULL. */
const struct pdf_rule *band_next_rule(const struct pdf_page *page, const struct pdf_box *box,
				      int direction);

/* Grows a box over the rows of cells that follow on closely under (1) or over (-1) it. */
void band_take_rows(const struct pdf_page *page, struct pdf_box *box, int direction);

/* The box of a header of two columns that has only this rule under it, and of its rows. Else it has
 * no height. */
struct pdf_box band_under_header(const struct pdf_page *page, const struct pdf_rule *rule);
