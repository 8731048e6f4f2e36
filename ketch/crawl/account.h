/* A crawl's account of its URLs, for its summary, its status and its MCP result alike. */
#pragma once

#include "base/json.h"
#include "ketch/crawl/crawl.h"

/*
 * Puts `urls`, which is the sum of `pages_read`, `errors`, `skipped` and `unvisited`; the parts of
 * the first and the third; and `stopped`, once the crawl has ended short of the whole site.
 */
void account_put(json_object *object, const struct crawl *crawl);

/* Those keys, with a status's `queued`, as they are shown, and ended by NULL. */
extern const char *const account_keys[];

/* Gives a status of release 1.0 those that follow from its own. */
void account_complete(json_object *status);

/* A failure's message as it reads after "URL: ", and so without that URL. */
char *account_cause(const char *url, const char *message);

/* {url, error, linked_from}, for a failure as it happens. */
json_object *account_failure(const struct place *place, const struct error *cause);

/* An array of {url, error, kind, linked_from}. */
json_object *account_failures(struct ledger *ledger);
