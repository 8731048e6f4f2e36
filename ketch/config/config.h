/*
 * The settings in force: a flag wins over a variable, a variable over the file, and the file over
 * the default, as far as the policies allow.
 */
#pragma once

#include "ketch/config/locks.h"
#include "ketch/config/settings.h"
#include "ketch/options/option.h"

struct config {
	char *path; /* NULL without a home */
	/* Each maps names to values in normal form. */
	json_object *defaults, *file, *variables, *flags;
	struct locks locks;
	json_object *ignored; /* maps each thing that was set in vain to its fix */
};

/* Fails with ERROR_VALIDATION, in a message that starts "invalid configuration:", or for a policy
 * with ERROR_PRECONDITION. */
MUST_CHECK bool config_load(struct config *config, struct error *err);

/* Loads only the defaults and the policies, so that a broken file or variable can be mended. */
MUST_CHECK bool config_load_policies(struct config *config, struct error *err);

void config_release(struct config *config);
DEFINE_AUTO_RELEASE(config)

/* Applies a flag. Empty text restores the default. */
MUST_CHECK bool config_override(struct config *config, const char *name, const char *text,
				struct error *err);

/* Applies each given option that stands for a key. */
MUST_CHECK bool config_apply(struct config *config, const struct given *given, struct error *err);

/* For an argument that stands in for a key, or NULL. A policy's refusal is ERROR_PRECONDITION. */
MUST_CHECK bool config_permits(const struct config *config, const char *name, const char *text,
			       struct error *err);

/* For a key that is checked at use. Fails with ERROR_PRECONDITION. */
MUST_CHECK bool config_check(const struct config *config, const char *name, struct error *err);

/* True unless the value in force is the default's own. */
bool config_is_chosen(const struct config *config, const char *name);

/* True even if it was set to that. */
bool config_is_set(const struct config *config, const char *name);

/* These abort on an unknown name. A key without a value gives NULL or an empty list. */
json_object *config_value(const struct config *config, const char *name);
const char *config_string(const struct config *config, const char *name);
bool config_bool(const struct config *config, const char *name);
int config_choice(const struct config *config, const char *name); /* its index */
struct strlist config_list(const struct config *config, const char *name);
bool config_lists(const struct config *config, const char *name, const char *word); /* any case */

/* An integer, a size in bytes, or a duration in milliseconds. */
int64_t config_number(const struct config *config, const char *name);

/* The pool of a key such as brave_api_key: itself and then its plural, without blanks or repeats.
 */
struct strlist config_keys(const struct config *config, const char *name);
