/* Words as text that keeps their looks. A line feed stands where a line wrapped. */
#pragma once

#include "base/strlist.h"
#include "base/strset.h"
#include "base/uri.h"
#include "extract/markdown/inline.h"
#include "extract/pdf/page/page.h"

struct pdf_text {
	struct buf bytes;
	struct buf looks; /* a uint32_t for each byte */
};

/* What writing a text needs to know of the whole document. */
struct pdf_context {
	struct strset compounds; /* words that it writes with a hyphen within a line */
	const struct strlist *urls;
	const struct uri *base;
	uint32_t muted; /* looks that say nothing, since its body has them */
};

void pdf_text_release(struct pdf_text *text);
DEFINE_AUTO_RELEASE(pdf_text)

static inline struct span pdf_text_span(const struct pdf_text *text)
{
	return buf_span(&text->bytes);
}

/* Each adds to what the text has already, after a line feed. The words are those of one row. */
void pdf_text_add_words(struct pdf_text *text, const struct pdf_word *words, size_t count);
void pdf_text_add_text(struct pdf_text *text, const struct pdf_text *more);

/* Whether a space stands between a word and the one before it. */
bool pdf_is_spaced(const struct pdf_word *word);

void pdf_note_compounds(struct pdf_context *context, struct span text);

/* Writes all from byte `from` on, without the looks that are `muted`. */
void pdf_text_write(const struct pdf_text *text, size_t from, uint32_t muted,
		    const struct pdf_context *context, struct inline_text *out);

/* Of text that is not empty. */
uint32_t pdf_first_character(struct span text);
