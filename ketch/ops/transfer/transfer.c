#include "ketch/ops/transfer/transfer.h"

#include "base/alloc.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/pages/page.h"

#define WARNINGS_SHOWN_MAX 10

void transfer_release(struct transfer *transfer)
{
	strset_release(&transfer->libraries);
}

void transfer_warn(struct transfer *transfer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO_FREE char *message = xvasprintf(format, args);
	va_end(args);
	if (++transfer->troubles <= WARNINGS_SHOWN_MAX)
		transfer->warn(message);
	else if (transfer->troubles == WARNINGS_SHOWN_MAX + 1)
		transfer->warn("more are only counted");
}

static void trust_hosts(struct client *client, const struct records *hops)
{
	for (size_t i = 0; i < hops->count; i++)
		client_trust_host_of(client, ((const struct hop *)hops->items)[i].url);
}

/* Whoever reads the page later is judged again, with the hosts that they have named. */
bool transfer_admits(struct transfer *transfer, struct page *page)
{
	struct client *client = transfer->client;
	AUTO(error) struct error refusal = { 0 };
	AUTO(url) struct url asked = { 0 };

	trust_hosts(client, &page->hops);
	trust_hosts(client, &page->sources);
	/* That its address is unknown, since it came through a proxy, is for then too. */
	if ((page->url && !(url_parse(&asked, page->url, &refusal) &&
			    domains_check(&client->domains, &asked, &refusal))) ||
	    (!page_check_reach(client, page, &refusal) && refusal.kind != ERROR_NOT_FOUND)) {
		transfer->refused++;
		transfer_warn(transfer, "%s", refusal.message);
		return false;
	}
	convert_redact(&page->doc);
	return true;
}
