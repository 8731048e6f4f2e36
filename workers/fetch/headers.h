/* Gathers a reply's headers, as browsers read them. */
#pragma once

#include "ipc/fetch.h"

struct header_reader {
	bool keeps_cookies;
	char **last; /* which a folded line continues; NULL if it was not kept */
	size_t bytes, lines;
};

/* Takes any line before the body. False once the headers pass a limit. */
MUST_CHECK bool headers_add_line(struct header_reader *reader, struct fetch_reply *reply,
				 struct span line);

/* Whether the body is declared to be an image, a film or an archive. */
bool headers_declare_media(const struct fetch_reply *reply, const char *url);
