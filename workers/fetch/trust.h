/* The certificate authorities that the fetcher trusts, and why it refused a certificate. */
#pragma once

#include <curl/curl.h>

#include "ipc/fetch.h"
#include "sandbox/landlock.h"

/* Comes before the sandbox, and returns what that must admit. `argument` may be NULL. */
const struct path_rule *trust_prepare(const char *argument);

MUST_CHECK bool trust_apply(CURL *handle);

/* For a handle whose peer failed verification. */
enum fetch_outcome trust_outcome(CURL *handle);
