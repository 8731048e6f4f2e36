/* What readers, the archive and remote extractors share: a provider that stands in for a site. */
#pragma once

#include "ketch/ops/api/api.h"
#include "ketch/ops/pages/page.h"

/* Whether a reader's or an extractor's text will do, in place of the site's own HTML. */
bool third_party_may_give(const struct client *client, const struct page_request *request);

/* Fails, saying why, if no third party may learn of a URL, whose request took these hops. */
MUST_CHECK bool third_party_may_know(const struct client *client, const struct url *url,
				     const struct records *hops, struct error *err);

/* The two steps of getting a page from a provider. The caller has had the gate judge its URL. */
MUST_CHECK bool third_party_ask(struct client *client, const struct provider *provider,
				const struct url *url, struct answer *answer, struct error *err);
MUST_CHECK bool third_party_convert(const struct client *client, const struct page_request *request,
				    struct answer *answer, struct document *doc, struct error *err);

void third_party_add_hop(struct page *page, const struct url *url);

/* Notes who gave a page that was not fetched from its site, and caches it. */
MUST_CHECK bool third_party_keep(const struct client *client, const struct page_request *request,
				 const struct provider *provider, struct page *page,
				 struct page_outcome *outcome, struct error *err);
