/* A page that was got in pieces. The front lists them, and a parser makes one document of them. */
#pragma once

#include "base/buf.h"

enum draft_kind {
	/* Facts of the document. */
	DRAFT_TITLE,
	DRAFT_AUTHOR,
	DRAFT_PUBLISHED,
	DRAFT_UPDATED,

	/* Plain text. */
	DRAFT_HEADING,
	DRAFT_PARAGRAPH,
	DRAFT_ITEM, /* of a list, as "label: text", linked if there is a link */
	DRAFT_CODE, /* the label is its language */

	/* Markup, which stays below the last heading. Its links resolve against `link`, if set. */
	DRAFT_HTML,
	DRAFT_MARKDOWN,
	DRAFT_COMMENT, /* Markdown in which each line end is a break */

	DRAFT_WHOLE, /* all of a page's Markdown, less its invisible characters */
};

struct draft_part {
	int64_t kind; /* enum draft_kind */
	struct buf text, label, link;
	bool is_base64;
	int64_t first_line, last_line; /* of code; 0 for all of it */
};
