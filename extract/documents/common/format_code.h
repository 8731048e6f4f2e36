/* One section of a format code, cut into its pieces. */
#pragma once

#include "base/buf.h"

#define FORMAT_CODE_MAX_BYTES 255

enum piece_kind {
	PIECE_TEXT,
	PIECE_DIGIT, /* 0, # or ? */
	PIECE_SIGN,  /* . , % or / */
	PIECE_EXPONENT,
	PIECE_GENERAL,
	PIECE_DATE, /* a run of one of the letters y, m, d, h and s */
	PIECE_ELAPSED,
	PIECE_HALF_DAY,
};

struct format_section {
	struct format_piece {
		enum piece_kind kind;
		struct span text;
	} pieces[FORMAT_CODE_MAX_BYTES];
	size_t count;
	struct span condition; /* such as ">=100" */
	bool is_date;
};

/* Reads up to the next semicolon, and moves *code past it. */
void format_section_read(struct format_section *section, struct span *code);

static inline bool piece_is_sign(const struct format_piece *piece, char sign)
{
	return piece->kind == PIECE_SIGN && piece->text.data[0] == sign;
}

/* False, with nothing added, for a number that is no date. */
bool date_format_add(struct buf *out, const struct format_section *section, double days,
		     bool counts_from_1904);
