/*
 * The values that must never be printed, cached or shown to a parser, even if a server echoes them.
 * The operator's keys are secrets everywhere. What is sent to one site is a secret only within the
 * scope of the page that sent it, so that it can never change another's text.
 */
#pragma once

#include "base/buf.h"
#include "ketch/loop/task.h"

/* Shorter values are not looked for: a cookie whose value is "en" must not mangle a page. */
#define SECRET_MIN_BYTES 12
#define REDACTED "[redacted]"

void secrets_add(struct span secret);

/* The password of a URL's "user:password", which may be NULL, and the header that they make. */
void secrets_add_credentials(const char *credentials);

/* It covers the task that opens it, and that task's children. All zeros is closed. */
struct secrets_scope {
	struct task_binding binding;
	struct echoes *echoes; /* NULL while there are none */
};

void secrets_scope_open(struct secrets_scope *scope);
void secrets_scope_release(struct secrets_scope *scope);
DEFINE_AUTO_RELEASE(secrets_scope)

/* As the two above, for the calling task's scope. Outside any, they hold everywhere. */
void secrets_add_own(struct span secret);
void secrets_add_own_credentials(const char *credentials);

/* Replaces each secret with REDACTED. */
void secrets_redact(struct buf *text);

/* The same for an owned string, which may be NULL. */
void secrets_redact_string(char **text);

/* Replaces one secret, which may be short but not empty. */
void secrets_remove(struct buf *text, const char *secret);
