/* One HTTP exchange. Every request that ketch makes passes through here, and so through policy. */
#pragma once

#include "ipc/fetch.h"
#include "ketch/ops/client.h"
#include "ketch/supervisor/service.h"

struct fetcher {
	struct service service;
	ino_t resolver_inode;
};

/* Keys go only to the second, which talks only to the endpoints that the operator configured. */
extern struct fetcher web_fetcher, provider_fetcher;

/* Starts the worker early, so that it gets ready while something else happens. */
void fetcher_warm(struct fetcher *fetcher, const struct client *client);

enum purpose {
	PURPOSE_PAGE,
	PURPOSE_LLMS_TXT,
	PURPOSE_ROBOTS,
	PURPOSE_SITEMAP,
	PURPOSE_SUBRESOURCE,
	PURPOSE_DOWNLOAD,
	PURPOSE_PROVIDER,
	PURPOSE_PROBE,
};

/* The time for a request with all its hops. Waiting for a turn at a host does not use it up. */
struct allowance {
	int64_t whole_ms, deadline_ms;
};

/* Starts one of config request_timeout, or of `at_most_ms` if that is less and not 0. */
struct allowance allowance_start(const struct config *config, int64_t at_most_ms);

struct hop_request {
	struct fetcher *fetcher;
	enum purpose purpose;
	const struct url *url;
	const char *method;
	struct strlist headers;
	struct buf body;
	bool to_instance; /* the operator configured it, so it may be private in any mode */
	int64_t crawl_delay_ms;
	struct allowance *allowance;
};

/* Succeeds for any HTTP status. Echoed secrets are gone from the reply. */
MUST_CHECK bool hop_fetch(struct client *client, const struct hop_request *request,
			  struct fetch_reply *reply, struct error *err);
