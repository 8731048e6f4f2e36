/* Words that may be a table, as they are cut into phrases, columns and rows. */
#pragma once

#include "extract/pdf/tables/table.h"

/* Neighbouring words that belong to one cell. */
struct phrase {
	const struct pdf_word *words;
	size_t count;
	struct pdf_box box;
	size_t first, last; /* columns */
	bool is_figure;
};

struct draft_line {
	struct phrase *phrases;
	size_t count;
	struct pdf_box box;
	size_t row;
	bool is_under_rule; /* of any length */
	bool starts_band;   /* under one that runs across most of the table */
};

/* What parts two columns: a rule, or the strip that their text leaves clear. */
struct cut {
	double from, to;
	bool is_ruled;
};

struct draft {
	struct pdf_words words;
	struct pdf_box box;
	struct pdf_rules level, upright;
	double size; /* of its usual type */
	bool is_tagged;

	struct phrase *phrases;
	size_t phrase_count;
	struct draft_line *lines;
	size_t line_count;

	struct cut *cuts;
	size_t columns;		/* one more than there are cuts */
	struct pdf_box *places; /* for each column, the box around the phrases that it has alone */
	bool is_grid;		/* rules part its columns */

	size_t rows, header_rows;
};

#define DRAFT_COLUMNS_MAX 128

void draft_release(struct draft *draft);
DEFINE_AUTO_RELEASE(draft)

/* Copies the words that lie in a box; with `takes_turned`, also those that run another way. */
void draft_gather(struct draft *draft, const struct pdf_page *page, struct pdf_box box,
		  bool takes_turned);

/* Finds phrases, columns and rows. False if there is only one column, or there are too many. */
bool draft_arrange(struct draft *draft, const struct pdf_page *page);

/* The steps of that. */
void draft_cut_phrases(struct draft *draft);
void draft_find_columns(struct draft *draft);
void draft_find_rows(struct draft *draft);

/* Adds it to the front of the list. NULL if its cells would be out of proportion to its words. */
struct pdf_table *draft_to_table(const struct draft *draft, struct pdf_table **tables);

/* Makes the table, and has it take the place of the words that were gathered. */
bool draft_accept(const struct draft *draft, struct pdf_page *page, struct pdf_table **tables);

struct phrase phrase_of(const struct pdf_word *words, size_t count);

/* How many words the phrase has that starts at `words`, in a row with `count` left. */
size_t phrase_length(const struct pdf_word *words, size_t count, double least_gap);

/* The narrowest gap that parts two phrases of this row, in ems. */
double phrase_gap_of(const struct pdf_word *row, size_t count);
size_t count_phrases(const struct pdf_word *row, size_t count);

bool word_is_figure(const struct pdf_word *word);
bool words_are_figure(const struct pdf_word *words, size_t count);
bool words_start_caption(const struct pdf_word *words, size_t count);
bool phrase_starts_in_lower_case(const struct phrase *phrase);
bool line_has_figures(const struct draft_line *line);
bool line_is_bold(const struct draft_line *line);

size_t count_art_in(const struct pdf_page *page, const struct pdf_box *box);
bool draft_is_listing(const struct draft *draft, const struct pdf_page *page);
bool draft_is_sparse(const struct draft *draft);
bool draft_is_formula(const struct draft *draft);
bool draft_is_contents(const struct draft *draft);

/* Of the phrases past the first column, how many line up with the one over them. */
double draft_share_in_line(const struct draft *draft);

#define FOR_EACH_PHRASE(phrase, line)                                                              \
	for (struct phrase * (phrase) = (line)->phrases;                                           \
	     (phrase) < (line)->phrases + (line)->count; (phrase)++)
#define FOR_EACH_LINE(line, draft)                                                                 \
	for (struct draft_line * (line) = (draft)->lines;                                          \
	     (line) < (draft)->lines + (draft)->line_count; (line)++)
