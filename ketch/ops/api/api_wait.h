/* How long a provider that has limited us asks to be left alone. */
#pragma once

#include "ketch/providers/exchange.h"

/* The longest wait that the last reply's headers or body name, or -1 if they name none. */
int64_t api_wait_ms(const struct exchange *exchange);
