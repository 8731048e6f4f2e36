/* A spreadsheet's number as its format code shows it, with English separators and names. */
#pragma once

#include "base/buf.h"

/* An empty code is "General", which gives all the fifteen figures that a spreadsheet keeps. */
void number_format_add(struct buf *out, struct span code, double number, bool counts_from_1904);

/* Reads "2026-03-04T12:30:00", with or without its time, as days from the end of 1899. */
bool date_read_iso(struct span text, double *days);
