#include "ketch/ops/pages/extractors.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/loop/task.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/pages/reading.h"

struct chain {
	struct client *client;
	const struct page_request *request;
	const struct web_response *response;
	struct page *page;
	struct error own_failure;
	struct strlist skipped;
};

static void chain_release(struct chain *chain)
{
	error_release(&chain->own_failure);
	strlist_release(&chain->skipped);
}
DEFINE_AUTO_RELEASE(chain)

static bool has_remote_extractor(const struct config *config)
{
	return json_length(config_value(config, "extractors")) >
	       config_lists(config, "extractors", OWN_EXTRACTOR);
}

char *extractors_key_part(const struct config *config)
{
	if (!has_remote_extractor(config))
		return NULL;
	return xasprintf("%s %" PRId64, json_compact(config_value(config, "extractors")).data,
			 config_number(config, "extractor_min_chars"));
}

static bool is_enough(const struct config *config, const struct document *doc, struct error *err)
{
	int64_t wanted = config_number(config, "extractor_min_chars");
	struct span text = buf_span(&doc->markdown);

	return utf8_first(text, (size_t)wanted - 1).len < text.len ||
	       fail(err, ERROR_UPSTREAM,
		    "it gave fewer than %" PRId64 " characters (config extractor_min_chars)",
		    wanted);
}

static bool try_own(const struct chain *chain, struct error *err)
{
	if (chain->own_failure.kind)
		return fail_as(err, &chain->own_failure);
	return is_enough(chain->client->config, &chain->page->doc, err);
}

static bool try_remote(const struct chain *chain, const struct provider *extractor,
		       struct error *err)
{
	const struct page_request *request = chain->request;
	struct page *page = chain->page;
	AUTO(answer) struct answer answer = { 0 };
	AUTO(document) struct document doc = { 0 };

	if (!third_party_may_know(chain->client, request->url, &chain->response->hops, err) ||
	    !third_party_ask(chain->client, extractor, request->url, &answer, err) ||
	    !third_party_convert(chain->client, request, &answer, &doc, err) ||
	    !is_enough(chain->client->config, &doc, err))
		return false;
	if (!doc.title && !chain->own_failure.kind)
		doc.title = TAKE(page->doc.title);
	page_release(page);
	page->doc = TAKE(doc);
	page->via = xstrdup(extractor->id);
	return true;
}

static bool find_text(struct chain *chain)
{
	json_object *names = config_value(chain->client->config, "extractors");

	for (size_t i = 0; i < json_length(names); i++) {
		AUTO_FREE char *id = span_dup_lower(span_of(json_string_at(names, i)));
		const struct provider *remote = provider_find(PROVIDES_EXTRACTION, id);
		AUTO(error) struct error why = { 0 };

		if (remote ? try_remote(chain, remote, &why) : try_own(chain, &why))
			return true;
		if (why.kind == ERROR_CANCELLED)
			break;
		strlist_addf(&chain->skipped, "skipped the extractor %s: %s", id, why.message);
	}
	return false;
}

/* Any other status may be the site's way of refusing. */
static bool is_servers_fault(const struct fetch_reply *reply, const struct error *err)
{
	return !err->refusal &&
	       (reply->status == 500 || reply->status == 502 || reply->status == 504);
}

bool extractors_read(struct client *client, const struct page_request *request,
		     struct web_response *response, struct page *page, struct error *err)
{
	bool was_read = read_response(client, request, response, page, err);

	if (!has_remote_extractor(client->config) || client->is_crawling)
		return was_read;
	if (!third_party_may_give(client, request)) {
		page->occasion = OCCASION_OWN_EXTRACTOR;
		return was_read;
	}
	/* A second attempt means that the first was refused, whatever a browser got then. */
	if (response->attempts > 1 || page->profile ||
	    !(was_read ? page->doc.is_html : is_servers_fault(&response->reply, err)))
		return was_read;

	AUTO(chain) struct chain chain = { client, request, response, page };

	if (!was_read)
		chain.own_failure = error_copy(err);
	was_read |= find_text(&chain);
	if (!task_check(err))
		return false;
	for (size_t i = 0; i < chain.skipped.count; i++)
		if (was_read)
			convert_warn(&page->doc, "%s", chain.skipped.items[i]);
		else if (!strstr(chain.skipped.items[i], chain.own_failure.message))
			error_add_cause(err, "%s", chain.skipped.items[i]);
	return was_read;
}
