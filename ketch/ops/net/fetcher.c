#include "ketch/ops/net/fetcher.h"

#include <sys/stat.h>

#include "base/clock.h"

/* The fetcher keeps the deadline itself, so one that misses it by this much has stalled. */
#define FETCHER_GRACE_MS (2 * SECOND_MS)

static const struct record_type *const fetcher_replies[] = { &fetch_reply_type, &failure_type,
							     NULL };

struct fetcher web_fetcher = { { "ketch-fetch", fetcher_replies, .takes_cancel = true } };

struct fetcher provider_fetcher = { { "ketch-fetch", fetcher_replies, .takes_cancel = true } };

/* Landlock ties a fetcher to the file that was there at its start, and a new network replaces it.
 */
static void prepare(struct fetcher *fetcher, const struct client *client)
{
	struct stat resolver = { 0 };

	if (stat("/etc/resolv.conf", &resolver) == 0 && resolver.st_ino != fetcher->resolver_inode)
		service_retire(&fetcher->service);
	fetcher->resolver_inode = resolver.st_ino;
	service_set_argument(&fetcher->service, client->ca_bundle);
}

void fetcher_warm(struct fetcher *fetcher, const struct client *client)
{
	prepare(fetcher, client);
	service_warm(&fetcher->service);
}

bool fetcher_call(struct fetcher *fetcher, const struct client *client,
		  const struct fetch_request *sent, struct fetch_reply *reply, struct error *err)
{
	struct request call = { &fetch_request_type, sent, &fetch_reply_type,
				sent->timeout_ms + FETCHER_GRACE_MS };

	prepare(fetcher, client);
	if (service_call(&fetcher->service, &call, reply, err))
		return true;
	/* Another fetcher may do better, unless it is the settings that keep it from starting. */
	if (err->kind != ERROR_CANCELLED && err->kind != ERROR_PRECONDITION)
		err->trouble = TROUBLE_LOCAL;
	return false;
}
