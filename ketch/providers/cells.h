/* From the cells of a reply to the fields of a result. */
#pragma once

#include "base/strlist.h"

/* Text on one line, with one space for each run of white space. */
char *cell_line(const char *cell);

/* Its lines, with commas between them. */
char *cell_joined(const char *cell);

/* The first line that is not blank, trimmed. */
struct span cell_first_line(struct span cell);

/* 0 if the cell is not an integer. */
int64_t cell_number(const char *cell);

/* A URL that can be shown and fetched, or NULL unless it is http(s). */
char *cell_url(const char *cell);

/* An ISO date or time as it is; another absolute date as YYYY-MM-DD; else NULL. */
char *cell_date(const char *cell);
