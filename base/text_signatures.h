/* Tells the formats that are text, and have no fixed first bytes. */
#pragma once

#include "base/span.h"

bool mail_recognise(struct span body, bool is_declared);
bool notebook_recognise(struct span body, bool is_declared);

/* A saved page starts with headers as an e-mail does. */
bool mhtml_recognise(struct span body, bool is_declared);
