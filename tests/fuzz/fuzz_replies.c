/*
 * A provider's replies, cut into rows and read into results or a page. An input is a line
 * "PROVIDER STATUS [URL]", and then the body for each request, with NUL between them.
 */
#include "ketch/ops/api/api_reply.h"
#include "ketch/providers/hits.h"
#include "tests/fuzz/fuzz.h"

struct server {
	const struct provider *provider;
	int64_t status;
	struct span bodies;
};

static bool answer(struct exchange *exchange, struct error *err)
{
	struct server *server = exchange->sender;

	fetch_reply_release(&exchange->http);
	exchange->http.status = server->status;
	buf_add_span(&exchange->http.body, span_cut(&server->bodies, '\0'));
	return api_reply_examine(server->provider, exchange, err);
}

static void ask(struct server server, const struct query *query)
{
	const struct provider *provider = server.provider;
	AUTO(document) struct document doc = { 0 };
	AUTO(error) struct error err = { 0 };
	AUTO(exchange)
	struct exchange exchange = {
		.query = query,
		.key = "key",
		.endpoint = "https://example.com",
		.send = answer,
		.sender = &server,
	};

	if (provider->build)
		provider->build(&exchange);
	if ((provider->build && !answer(&exchange, &err)) ||
	    !(provider->read ?: hits_read)(&exchange, &err)) {
		assert(err.kind > ERROR_INTERNAL);
		return;
	}

	AUTO(json) json_object *results = results_json(&exchange.results);
	AUTO(json) json_object *warnings = warnings_json(&exchange.warnings);

	check_json(results);
	check_json(warnings);
	check_message(&draft_type, &exchange.draft);
	if (ask_extract(&draft_type, &exchange.draft, &doc, &err))
		check_document(&doc);
}

void fuzz(struct span input)
{
	struct span head = span_cut(&input, '\n'), name = span_cut(&head, ' ');
	struct server server = { .bodies = input };
	AUTO(url) struct url url = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!span_to_int(span_cut(&head, ' '), &server.status) || server.status < 100 ||
	    server.status > 599)
		return;

	AUTO_FREE char *page = span_dup(head);
	bool has_page = url_parse(&url, page, &err);
	struct query query = { "tide", .limit = 5, .tokens = 100, .url = has_page ? &url : NULL };

	for (size_t i = 0; (server.provider = providers[i]); i++) {
		if (!span_equals(name, providers[i]->id) ||
		    has_page != (providers[i]->kind >= PROVIDES_READING) ||
		    (providers[i]->claims && !providers[i]->claims(&url)))
			continue;
		query.library = NULL;
		ask(server, &query);
		query.library = "/sea/tides";
		if (providers[i]->kind == PROVIDES_DOCS)
			ask(server, &query);
	}
}
