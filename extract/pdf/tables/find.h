/*
 * Finds the tables of a page, strongest evidence first. Each takes its words, and leaves in their
 * place some that point to it, so that it has a turn in the reading order.
 */
#pragma once

#include "extract/pdf/tables/table.h"

/* Each adds to the front of the list. */
void pdf_find_tagged_tables(struct pdf_page *page, struct pdf_table **tables);
void pdf_find_grids(struct pdf_page *page, struct pdf_table **tables);
void pdf_find_tables_between_rules(struct pdf_page *page, struct pdf_table **tables);

/* The first `count` words are in reading order. */
void pdf_find_unruled_tables(struct pdf_page *page, size_t count, struct pdf_table **tables);
