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

struct hop_request {
	struct fetcher *fetcher;
	const struct url *url;
	const char *method;
	struct strlist headers;
	struct buf body;
	bool to_instance; /* the operator configured it, so it may be private in any mode */
	int64_t deadline_ms;
	int64_t allowed_ms; /* the whole of which the deadline is the end, for messages */
};

/* Succeeds for any HTTP status. Echoed secrets are gone from the reply. */
MUST_CHECK bool hop_fetch(struct client *client, const struct hop_request *request,
			  struct fetch_reply *reply, struct error *err);
