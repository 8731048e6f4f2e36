/* What a search of any kind yields. */
#pragma once

#include "ketch/ops/api/api.h"

/* All zeros is empty. */
struct findings {
	struct strlist backends; /* those that answered */
	bool is_fused;
	bool cached;
	int64_t filtered; /* results that the domain lists left out */
	int64_t off_site; /* and those that the site filters did */
	json_object *results;
	json_object *errors;   /* by provider, of those that failed */
	json_object *warnings; /* of {backend, code, message} */
};

void findings_release(struct findings *findings);
DEFINE_AUTO_RELEASE(findings)

/* Notes that a provider answered, and takes its warnings. */
void findings_add_backend(struct findings *findings, const char *backend,
			  const struct answer *answer);
void findings_add_error(struct findings *findings, const char *backend, const struct error *err);
void findings_warn(struct findings *findings, const char *backend, const char *code,
		   const char *format, ...) PRINTF(4, 5);

/* The message of the last warning with that code, or NULL. */
const char *findings_last_warning(const struct findings *findings, const char *code);
void findings_withdraw_warnings(struct findings *findings, const char *code);

bool result_is_allowed(json_object *result, const struct domains *domains);

/* Leaves out the results whose URLs the domain lists refuse, and warns of their number. */
void findings_keep_allowed(struct findings *findings, const struct domains *domains, int64_t limit);

/* Adds `warnings`, as lines that start with their kind, if there are any. */
void findings_put_warnings(const struct findings *findings, json_object *object);

/* {query, backend or backends, result_count, results, cached?, filtered?, off_site?, errors?,
 * warnings?} */
json_object *findings_json(const struct findings *findings, const char *query);

/* Fails with ERROR_VALIDATION. */
MUST_CHECK bool query_check(const struct query *query, struct error *err);

/* Asks the one provider that was named. */
MUST_CHECK bool findings_ask(struct client *client, const struct provider *provider,
			     const struct query *query, struct findings *findings,
			     struct error *err);
