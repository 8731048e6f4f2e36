/* Straight lines, which a page often draws in many pieces. */
#pragma once

#include "extract/pdf/page/page.h"

/* In points: how far a rule may miss what it is meant to touch. */
#define PDF_RULE_SLACK 3.0

void pdf_rules_sort(struct pdf_rules *rules);

/* Joins the pieces, and sorts them. A map or a drawing has too many, and is left with none. */
void pdf_rules_merge(struct pdf_rules *rules);

/* The index of the first that is `at` or beyond. */
size_t pdf_rules_from(const struct pdf_rules *rules, double at);

/* One that is between `low` and `high` and reaches across `across`, or NULL. */
const struct pdf_rule *pdf_rule_between(const struct pdf_rules *rules, double low, double high,
					double across);
