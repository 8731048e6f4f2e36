#include "ketch/ops/pages/third_party.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/ops/pages/refusal.h"
#include "ketch/ops/pages/storing.h"

bool third_party_may_give(const struct client *client, const struct page_request *request)
{
	return !client->is_crawling && !page_has_selectors(request) && !request->want_source &&
	       !request->force_browser;
}

/* Behind a proxy, and for a host that is gone, the name is all that there is to judge by. */
static bool has_inside_name(const char *host)
{
	static const char *const endings[] = { "local",	   "localdomain", "internal",
					       "intranet", "corp",	  "lan",
					       "home",	   "home.arpa",	  "onion" };

	FOR_EACH(ending, endings)
		if (host_is_within(host, *ending))
			return true;
	return !strpbrk(host, ".:");
}

static bool check_place(const struct client *client, const struct url *url, const char *address,
			struct error *err)
{
	AUTO_FREE char *cookies =
		cookie_jar_header(&client->jar, NULL, url, wall_clock_ms() / SECOND_MS);
	struct address parsed;

	if (has_inside_name(url->host) || reach_is_inside(&client->reach, url) ||
	    (address &&
	     (!address_parse(&parsed, address) || address_classify(&parsed) != ADDRESS_PUBLIC)))
		return fail(err, ERROR_PRECONDITION, "%s is a private host", url->host);
	return (!cookies && !url->credentials && !page_headers_for(&client->headers, url)) ||
	       fail(err, ERROR_PRECONDITION, "the page is fetched with cookies or credentials");
}

bool third_party_may_know(const struct client *client, const struct url *url,
			  const struct records *hops, struct error *err)
{
	for (size_t i = 0; i < hops->count; i++) {
		const struct hop *hop = (const struct hop *)hops->items + i;
		AUTO(url) struct url place = { 0 };

		if (!url_parse(&place, hop->url, err) ||
		    !check_place(client, &place, hop->address, err))
			return false;
	}
	return check_place(client, url, NULL, err);
}

bool third_party_ask(struct client *client, const struct provider *provider, const struct url *url,
		     struct answer *answer, struct error *err)
{
	struct query query = { .url = url,
			       .may_be_private = config_bool(client->config, "github_private") };

	return api_ask(client, &(struct api_call){ provider, .named = true }, &query, answer, err);
}

/* The provider passed on a site's page as it was, which may be a bot check. */
static bool convert_reply(const struct client *client, const struct page_request *request,
			  const struct fetch_reply *reply, struct document *doc, struct error *err)
{
	struct conversion conversion = {
		.url = request->url->text,
		.content_type = fetch_reply_header(reply, "content-type"),
		.selector = request->selector,
		.drop = request->drop,
		.pages = request->pages,
		.type = request->type,
		.want_source = request->want_source,
		.want_links = true,
		.want_verdict = !request->selector,
	};

	if (!convert_body(client->config, &conversion, &reply->body, doc, err))
		return false;
	return !refusal_of(request->url, reply, doc) ||
	       fail(err, ERROR_UPSTREAM,
		    "it gave a bot check or a login wall in place of the page");
}

bool third_party_convert(const struct client *client, const struct page_request *request,
			 struct answer *answer, struct document *doc, struct error *err)
{
	answer->draft.url = xstrdup(request->url->text);
	if (answer->draft.parts.count ? !convert_draft(&answer->draft, doc, err)
				      : !convert_reply(client, request, &answer->http, doc, err))
		return false;
	for (size_t i = 0; i < answer->warnings.count; i++)
		convert_warn(doc, "%s", answer->warnings.items[i].message);
	return true;
}

void third_party_add_hop(struct page *page, const struct url *url)
{
	AUTO_FREE char *subject = handle_subject(url);

	hops_add(&page->hops, subject, NULL);
}

bool third_party_keep(const struct client *client, const struct page_request *request,
		      const struct provider *provider, struct page *page,
		      struct page_outcome *outcome, struct error *err)
{
	*outcome = (struct page_outcome){ page_key(client, request) };
	page->via = xstrdup(provider->id);
	page->fetched_at_ms = wall_clock_ms();
	page->extractor_version = EXTRACTOR_VERSION;
	page->extras |= EXTRA_LINKS;
	return page_store(client, request, page, outcome, err);
}
