/* What the first words of a line say that it is. */
#pragma once

#include "base/span.h"

enum pdf_marker_kind {
	PDF_UNMARKED,
	PDF_BULLET,
	PDF_NUMBER,   /* "1." or "1)", as Markdown has them */
	PDF_LABEL,    /* "(a)", "iv." and the like, which stay in the text */
	PDF_TASK,     /* a check box */
	PDF_CITATION, /* "[12]" */
};

struct pdf_marker {
	enum pdf_marker_kind kind;
	size_t len;
};

struct pdf_marker pdf_marker_of(struct span line);

/* Each is asked of one whole word. */
bool pdf_is_bullet(struct span word);
bool pdf_is_marker(struct span word);

/* How many parts the number of a section has, as "2.1 Scope" has two. 0 if there is none. */
int pdf_section_depth(struct span line);

/* As "Table 3: Fares" is. */
bool pdf_is_caption(struct span line);

bool pdf_ends_sentence(struct span text);

/* True for a row of dots, as in a table of contents. */
bool pdf_has_leader(struct span text);
