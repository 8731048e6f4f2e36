/* What the files that read an OpenDocument's text, tables and drawings share. */
#pragma once

#include "extract/documents/common/cell_grid.h"
#include "extract/documents/odf/styles.h"

struct odf {
	struct transcript *t;
	struct package *package;
	struct odf_styles styles;
	struct span_map counts_by_id; /* of lists that another may continue */
	bool is_in_object;	      /* within which no other is opened */
	bool is_in_margin;
	struct buf scratch;
};

/* Where blocks go. */
struct odf_text {
	struct odf *odf;
	struct flow flow;
	struct run run;
	struct node *floating; /* takes frames; if NULL, each follows its paragraph */
	bool is_title;
};

struct odf_table {
	struct odf *odf;
	struct cell_grid grid;
	int64_t row;
	bool is_hidden;
	struct node *floating;
	struct buf hidden_columns; /* a byte for each, up to the last that is */
};

void odf_add_blocks(struct odf_text *text, const struct node *parent);

/* Adds the blocks in `element` as a text of their own. */
void odf_add_text(struct odf *odf, struct node *parent, const struct node *element);

/* Adds the marker of an office:annotation to `parent`. */
void odf_add_comment(struct odf *odf, struct node *parent, const struct node *annotation);

/* Adds a frame or shape: a formula or a picture's description to `line`, and the rest to `blocks`.
 */
void odf_add_drawn(struct odf *odf, struct node *line, struct node *blocks,
		   const struct node *shape);

void odf_table_read_columns(struct odf_table *table, const struct node *element);
void odf_table_read_row(struct odf_table *table, const struct node *row);
void odf_table_finish(struct odf_table *table, struct node *parent);
void odf_add_table(struct odf *odf, struct node *parent, const struct node *element);
