/* A provider's reply, cut into rows and read. An input is a line "PROVIDER STATUS", then the body.
 */
#include "ketch/ops/api_reply.h"
#include "ketch/providers/hits.h"
#include "tests/fuzz/fuzz.h"

struct answering {
	const struct provider *provider;
	struct fetch_reply reply;
};

static bool answer(struct exchange *exchange, struct error *err)
{
	const struct answering *answering = exchange->sender;

	return api_reply_examine(answering->provider, exchange, &answering->reply, err);
}

static void ask(struct answering *answering, const struct query *query)
{
	const struct provider *provider = answering->provider;
	AUTO(error) struct error err = { 0 };
	AUTO(exchange)
	struct exchange exchange = {
		.query = query,
		.key = "key",
		.endpoint = "https://example.com",
		.results = json_new_array(),
		.warnings = json_new_array(),
		.send = answer,
		.sender = answering,
	};

	provider->build(&exchange);
	if (answer(&exchange, &err) && (provider->read ?: hits_read)(&exchange, &err)) {
		check_json(exchange.results);
		check_json(exchange.warnings);
	} else {
		assert(err.kind > ERROR_INTERNAL);
	}
}

void fuzz(struct span input)
{
	struct span status = span_cut(&input, '\n'), name = span_cut(&status, ' ');
	struct answering answering = { .reply.body = { (char *)input.data, input.len } };
	struct query query = { .text = "tide", .limit = 5, .tokens = 100 };

	if (!span_to_int(status, &answering.reply.status) || answering.reply.status < 100 ||
	    answering.reply.status > 599)
		return;
	for (size_t i = 0; providers[i]; i++) {
		if (!span_equals(name, providers[i]->id))
			continue;
		answering.provider = providers[i];
		query.library = NULL;
		ask(&answering, &query);
		query.library = "/sea/tides";
		if (providers[i]->kind == PROVIDES_DOCS)
			ask(&answering, &query);
	}
}
