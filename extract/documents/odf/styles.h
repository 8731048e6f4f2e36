/* OpenDocument's styles, of text and of lists. */
#pragma once

#include "extract/documents/common/numbering.h"
#include "extract/documents/common/package.h"

enum style_family {
	FAMILY_PARAGRAPH,
	FAMILY_TEXT,
	FAMILY_CELL,
	FAMILY_TABLE,
	FAMILY_PAGE,
	FAMILIES
};

struct odf_list_style {
	struct list_level levels[LIST_LEVELS];
	struct list_count *last_count; /* of the latest list, which the next may continue */
};

struct odf_styles {
	struct transcript *t;
	struct xml xml;
	struct span_map by_name[FAMILIES], list_elements, lists;
	const struct node *outline;
	struct arena arena;
};

/* What a style says, over what the text around it has. */
struct odf_style {
	struct run run;
	struct paragraph_form form;
	bool is_unnumbered;
};

void odf_styles_read(struct odf_styles *styles, struct package *package);

/* Adds the automatic styles of the content, given its top element. */
void odf_styles_add(struct odf_styles *styles, const struct node *content);
void odf_styles_release(struct odf_styles *styles);

void odf_style_apply(const struct odf_styles *styles, enum style_family family, struct span name,
		     struct odf_style *style);

/* Each is kept with the styles. One that is unknown has bullets; headings then have nothing. */
struct odf_list_style *odf_list_style_named(struct odf_styles *styles, struct span name);
struct odf_list_style *odf_outline_style(struct odf_styles *styles);
struct list_count *odf_new_count(struct odf_styles *styles);
