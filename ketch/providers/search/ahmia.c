/* Ahmia's index of onion services. It has no API, and its form holds a pair that changes. */
#include "ketch/providers/hits.h"

#include "base/alloc.h"
#include "base/uri.h"
#include "ketch/secrets/secrets.h"

static const struct reply_shape home = {
	.format = REPLY_HTML,
	.tables = { { "form:has(input[name=q]) input[type=hidden]", { "@name", "@value" } } },
};

static const struct reply_shape results = {
	.format = REPLY_HTML,
	.empty_table = 1,
	.tables = { { "li.result", { "a@href", "a", "p" } },
		    { "#noResults, ol.searchResults", { "@id" } } },
};

static const char *take_days(struct exchange *exchange)
{
	return take_freshness(exchange, WORDS("1", "7", "30", NULL));
}

static void build(struct exchange *exchange)
{
	/* Here, since a rehearsal goes no further. All of its hits come on one page. */
	take_days(exchange);
	take_count(exchange, ROWS_MAX);
	exchange_get(exchange, "/", &home);
}

/* A search whose pair is out of date is sent back to the home page. */
static bool was_sent_home(const struct exchange *exchange)
{
	AUTO_FREE char *search = xasprintf("%s/search", exchange->endpoint);

	return exchange->request.shape == &results && exchange->status == 200 &&
	       exchange->was_redirected && !span_starts(span_of(exchange->final_url), search);
}

static int judge(struct exchange *exchange)
{
	return was_sent_home(exchange) ? STATUS_FOR_READER : 0;
}

/* The last reply is the home page. */
static bool search(struct exchange *exchange, struct error *err)
{
	AUTO(buf) struct buf name = { 0 };

	uri_add_escaped(&name, span_of(exchange_cell(exchange, 0)));
	exchange_get(exchange, "/search/", &results);
	exchange_parameter(exchange, "q", exchange->query->text);
	exchange_parameter(exchange, "d", take_days(exchange));
	exchange_parameter(exchange, buf_string(&name), exchange_cell(exchange, 1));
	return exchange->send(exchange, err);
}

/* Where a link that leads through Ahmia ends, or NULL. */
static char *target_of(const char *link)
{
	struct buf target = { 0 };
	struct span value;

	if (!url_find_parameter(link, "redirect_url", &value))
		return NULL;
	/* Ahmia leaves the address as it is, with any query of its own, and puts it last. */
	if (span_find(value, "://"))
		buf_add_string(&target, value.data);
	else
		uri_add_unescaped(&target, value);
	secrets_redact(&target); /* the escapes may have hidden an echo */
	return target.len ? buf_detach(&target) : NULL;
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	if (!search(exchange, err))
		return false;
	if (was_sent_home(exchange)) {
		build(exchange);
		if (!exchange->send(exchange, err) || !search(exchange, err))
			return false;
	}
	if (was_sent_home(exchange))
		return fail(err, ERROR_UPSTREAM, "it refused the token of its own form, twice");
	FOR_EACH_ROW(row, exchange, 0) {
		struct result hit = hit_of(row);
		AUTO_FREE char *target = target_of(hit.url);

		hit.url = target ?: hit.url;
		hits_add(exchange, hit);
	}
	return true;
}

const struct provider ahmia_provider = {
	.id = "ahmia",
	.kind = PROVIDES_ONIONS,
	.endpoint = "https://ahmia.fi",
	.build = build,
	.judge = judge,
	.read = read_reply,
};
