#include "ketch/ops/pages/readers.h"

#include "ketch/config/keys.h"
#include "ketch/ops/net/gate.h"
#include "ketch/providers/readers/github/reader.h"

static bool is_in_use(const struct config *config, const struct provider *reader)
{
	AUTO_FREE char *setting = provider_url_setting(reader);

	return config_lists(config, "readers", reader->id) &&
	       gate_allows_backend(config, reader->id) && config_string(config, setting);
}

const struct provider *reader_for(const struct client *client, const struct page_request *request)
{
	if (request->no_readers || !third_party_may_give(client, request))
		return NULL;
	for (const struct provider *const *reader = providers; *reader; reader++)
		if ((*reader)->claims && (*reader)->claims(request->url))
			return is_in_use(client->config, *reader) ? *reader : NULL;
	return NULL;
}

struct digest reader_key_part(const struct config *config, const struct url *url)
{
	if (!config_bool(config, "github_private") || !github_reader.claims(url))
		return (struct digest){ "" };

	const char *source;
	AUTO_FREE char *token = github_token(config, &source);

	return digest_of(span_of(token));
}

bool reader_read(struct client *client, const struct provider *reader,
		 const struct page_request *request, struct page *page,
		 struct page_outcome *outcome, struct error *err)
{
	AUTO(answer) struct answer answer = { 0 };

	if (!third_party_ask(client, reader, request->url, &answer, err) ||
	    !third_party_convert(client, request, &answer, &page->doc, err))
		return false;
	page->basis = answer.is_private ? BASIS_PRIVATE : BASIS_REPLY;
	third_party_add_hop(page, request->url);
	return third_party_keep(client, request, reader, page, outcome, err);
}
