/* Says what was probably meant by a key or a variable that ketch does not read. */
#pragma once

/* Such as: unknown key "deny_domain" (did you mean "deny_domains"?) */
char *describe_unknown_key(const char *key);

/*
 * The variable that was meant, or NULL. Scripts, Kubernetes and other programs called ketch have
 * KETCH_ variables of their own, so only a very near miss counts.
 */
char *variable_meant_by(const char *name);
