/* The two ketch-fetch workers, as the front keeps them. */
#pragma once

#include "ipc/fetch.h"
#include "ketch/ops/net/client.h"
#include "ketch/supervisor/service.h"

struct fetcher {
	struct service service;
	ino_t resolver_inode;
	int64_t transfers; /* that may hold descriptors */
	int64_t sending;   /* of those, the ones whose request is with the worker */
	int64_t last_reply_ms, last_shortage_ms;
};

/* Keys go only to the second, which talks only to the endpoints that the operator configured. */
extern struct fetcher web_fetcher, provider_fetcher;

/* Starts the worker early, so that it gets ready while something else happens. */
void fetcher_warm(struct fetcher *fetcher, const struct client *client);

/* What a fetch may ask of its caller when it has had to wait for descriptors, threads or memory. */
struct fetch_caller {
	int64_t *deadline_ms; /* is put off by the time that it waited */
	/* A large body that could not be kept waiting is asked for once more, if this agrees. */
	bool (*admits_repeat)(void *arg, struct error *err);
	void *arg;
};

/* Succeeds for any outcome that the worker reports. */
MUST_CHECK bool fetcher_exchange(struct fetcher *fetcher, const struct client *client,
				 const struct fetch_request *sent,
				 const struct fetch_caller *caller, struct fetch_reply *reply,
				 struct error *err);
