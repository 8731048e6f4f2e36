/* The two ketch-fetch workers, as the front keeps them. */
#pragma once

#include "ipc/fetch.h"
#include "ketch/ops/net/client.h"
#include "ketch/supervisor/service.h"

struct fetcher {
	struct service service;
	ino_t resolver_inode;
};

/* Keys go only to the second, which talks only to the endpoints that the operator configured. */
extern struct fetcher web_fetcher, provider_fetcher;

/* Starts the worker early, so that it gets ready while something else happens. */
void fetcher_warm(struct fetcher *fetcher, const struct client *client);

/* Succeeds for any outcome that the worker reports. */
MUST_CHECK bool fetcher_call(struct fetcher *fetcher, const struct client *client,
			     const struct fetch_request *sent, struct fetch_reply *reply,
			     struct error *err);
