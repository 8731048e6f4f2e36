/* How a language writes dates, from ICU's data. A language is a tag such as "de-AT", or NULL. */
#pragma once

#include "base/span.h"

enum date_order { ORDER_UNKNOWN, ORDER_DAY_FIRST, ORDER_MONTH_FIRST };

/* From 1 to 12, or 0. Pages often misstate their language, so some common ones are tried too. */
int locale_month(struct span word, const char *language);

/* Of a date such as 03/04/2024. Unknown for English, unless it has a region. */
enum date_order locale_date_order(const char *language);
