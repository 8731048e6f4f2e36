/* Tells a saved page, which starts with headers as an e-mail does. */
#pragma once

#include "base/span.h"

bool mhtml_recognise(struct span body, bool is_declared);
