/* From cells to the parts of a page. Nothing here is Markdown yet, so nothing needs escaping. */
#pragma once

#include "ipc/draft.h"

/* Returns the part, which the next addition may move. */
struct draft_part *draft_add(struct draft *draft, enum draft_kind kind, const char *text);
void draft_addf(struct draft *draft, enum draft_kind kind, const char *format, ...) PRINTF(3, 4);
struct draft_part *draft_add_code(struct draft *draft, const char *language, const char *code);

/* Items of a list, which are left out if the cell is empty. A label may be NULL. */
void draft_add_item(struct draft *draft, const char *label, const char *cell);
void draft_add_list(struct draft *draft, const char *label, const char *cell); /* of its lines */

/* Shows the URL if `text` is NULL, and links it only if it is http(s). */
void draft_add_link(struct draft *draft, const char *label, const char *text, const char *url);

/* Moves all the parts of `more` to the end of `draft`. */
void draft_join(struct draft *draft, struct draft *more);

int64_t draft_size(const struct draft *draft);
