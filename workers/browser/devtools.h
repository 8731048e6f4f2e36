/* The DevTools protocol over its pipes: JSON messages, each ended by NUL. */
#pragma once

#include <poll.h>

#include "base/buf.h"
#include "base/json.h"

void devtools_open(int commands, int replies);

/* What to wait for. */
void devtools_watch(struct pollfd fds[2]);

/* Takes over the parameters. Both they and the session may be NULL. Returns the command's id. */
int64_t devtools_send(const char *session, const char *method, json_object *parameters);

/* Parameters that so far have one member. */
json_object *with_string(const char *key, const char *text);
json_object *with_bool(const char *key, bool truth);
/* Those of Target.attachToTarget. */
json_object *attaching_to(const char *target);
/* Those of Browser.setDownloadBehavior, for a context or, with NULL, for the default one. */
json_object *denying_downloads(const char *context);

/* Whether the browser has given a thing its name yet, and it is this one. */
static inline bool is_named(const char *name, const char *given)
{
	return name && strcmp(name, given) == 0;
}

/* Writes what is queued, and hands over each whole message. False if the browser is gone. */
MUST_CHECK bool devtools_exchange(void (*take)(json_object *message));
