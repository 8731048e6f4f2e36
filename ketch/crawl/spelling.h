/*
 * The many spellings of one URL. A crawl sends a link as it was written, less what only tracks the
 * visitor, and visits no two URLs that have one identity.
 */
#pragma once

#include "base/buf.h"
#include "base/url.h"

/* Drops utm_* parameters, and session ids that go by a name which can mean nothing else. */
void spelling_tidy(struct url *url);

/* The URL with one spelling for escapes, and its parameters sorted. NULL if that is the URL. */
char *spelling_identity(const char *url);

/* Whether a parameter such as sid has a value that looks random. Only the page's text can tell
 * more. */
bool spelling_suggests_session(const struct url *url);

/* The length of a path without a last part such as index.html. */
size_t spelling_folder_len(struct span path);

/*
 * Adds what the spellings share that are usually, but not always, of one page: all but the scheme,
 * "www.", an index file's name and anything like a session id. `url` starts after the "://".
 */
void spelling_add_likeness(struct buf *out, struct span url);
