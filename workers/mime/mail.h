/* An e-mail: its headers, its text, the messages that it forwards and the names of its files. */
#pragma once

#include "base/error.h"
#include "ipc/parse.h"

/* Call it before the sandbox. */
void mail_init(void);

MUST_CHECK bool mail_read(const struct convert_request *request, struct document *doc,
			  struct error *err);
