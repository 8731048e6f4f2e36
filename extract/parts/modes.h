/* The ways to take a part, and what they share. */
#pragma once

#include "base/packed.h"
#include "base/strlist.h"
#include "extract/markdown/sections.h"
#include "extract/parts/parts.h"

/* A text with its sections. */
struct contents {
	const struct part_request *request;
	struct span text;
	struct sections sections;
	struct strlist headings; /* one for each section, as plain text */
};

/* Each returns false with no error if nothing matches. */
bool take_focus(const struct contents *contents, struct part *part, struct error *err);
bool take_section(const struct contents *contents, struct part *part, struct error *err);
bool take_outline(const struct contents *contents, struct part *part, struct error *err);
bool take_matches(const struct contents *contents, struct part *part, struct error *err);
bool take_numbered_page(const struct contents *contents, struct part *part, struct error *err);
bool take_links(const struct contents *contents, struct part *part, struct error *err);

/* Adds a string to part->rows. */
void part_add_cell(struct part *part, struct span text);

/* Adds Markdown, trimmed if the request says so. */
void contents_add(const struct contents *contents, struct buf *out, struct span markdown);

static inline struct span contents_range(const struct contents *contents, size_t start, size_t end)
{
	return span_after(span_first(contents->text, end), start);
}
