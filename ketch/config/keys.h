/* Where a provider's keys come from. Every key that is found becomes a secret. */
#pragma once

#include "ketch/config/config.h"
#include "ketch/providers/provider.h"

/*
 * A variable such as BRAVE_API_KEY may be meant for another program, so it counts only if the user
 * `named` this provider, and only if nothing else sets a key.
 */
struct strlist provider_keys(const struct config *config, const struct provider *provider,
			     bool named);

/* NULL if there is none. Sets *source to env, config, gh-cli or none. May wait 2 s for gh. */
char *github_token(const struct config *config, const char **source);

/* Notes every string in the value of a secret setting as a secret and, if `are_keys`, for the
 * guard. */
void keys_note_secrets(json_object *value, bool are_keys);

/* Notes the conventional variables too, which a page could ask for whether or not we use them. */
void keys_note_variables(void);

/* A plain header is no secret: to redact "application/json" would spoil every reply. */
bool header_is_plain(const char *name);

/* Of the others, one that holds a team's name, say, is redacted but is no key. */
bool header_holds_key(const char *name);
