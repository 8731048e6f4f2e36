/* Finds the site that holds a package's docs, by asking npm, PyPI and crates.io. */
#pragma once

#include "ketch/ops/search/findings.h"

struct package_docs {
	char *name; /* NAME or NAME@VERSION, as it was given */
	char *url;  /* a stranger's */
};

void package_docs_release(struct package_docs *docs);

/* `spec` is [REGISTRY:]NAME[@VERSION]. If registries name different sites, that is
 * ERROR_VALIDATION. */
MUST_CHECK bool package_docs_find(struct client *client, const char *spec,
				  struct package_docs *docs, struct warnings *warnings,
				  struct error *err);
