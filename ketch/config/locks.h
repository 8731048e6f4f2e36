/* The policy files, whose keys nobody else can loosen: the system's, and then that of KETCH_POLICY.
 */
#pragma once

#include "ketch/config/setting.h"

#define SYSTEM_POLICY POLICY_FOLDER "/policy.json"

struct locks {
	json_object *values; /* by key; null for one that is locked to having no value */
	json_object *files;  /* by key, the policy that locked it last */
	struct strlist paths;
};

/* Fails with ERROR_PRECONDITION. `defaults` are what frozen keys are held to. */
MUST_CHECK bool locks_load(struct locks *locks, json_object *defaults, struct error *err);
void locks_release(struct locks *locks);

/* NULL unless the key is locked. */
const char *locks_file_of(const struct locks *locks, const char *name);

/* The policies' own value, before any user made it stricter. Borrowed; NULL if there is none. */
json_object *locks_value_of(const struct locks *locks, const char *name);

/* Whether the policies' own list for that key covers the item. */
bool locks_list(const struct locks *locks, const char *name, const char *item);

/* Whether a policy, and not just the user, keeps that switch on. */
bool locks_keep_on(const struct locks *locks, const char *name);

/* Whether a value, which may be NULL, is looser than the lock on its key. */
bool locks_forbid(const struct locks *locks, const struct setting *setting, json_object *value);

/* The value that is in force once the lock has had its say: a new reference, or NULL. */
json_object *locks_apply(const struct locks *locks, const struct setting *setting,
			 json_object *value);
