/* Whether a route works, and where it comes out. Nothing here goes direct. */
#pragma once

#include "ketch/ops/net/client.h"

enum protection { PROTECTION_UNKNOWN, PROTECTION_PRESENT, PROTECTION_ABSENT };

struct exit_facts {
	bool proxy_answers;
	char *ip, *city, *country; /* each NULL if it was not learnt */
	enum protection protection;
	struct error trouble; /* why the proxy counts as silent, or else why there is no address */
};

void exit_facts_release(struct exit_facts *facts);

/* Makes at most one request, through the client's main proxy, of which it must have one. */
void exit_check(struct client *client, struct exit_facts *facts);

/* Asks a proxy only whether it answers. */
void exit_probe(struct client *client, const char *proxy, struct exit_facts *facts);

/* Fails with ERROR_PRECONDITION if the proxy is silent, or the exit is not what it should be. */
MUST_CHECK bool exit_facts_check(const struct exit_facts *facts, const struct proxies *proxies,
				 struct error *err);
