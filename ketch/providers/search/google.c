/*
 * Google's page of results, and its AI Mode. Its robots.txt forbids crawlers, so each query is the
 * person's own: they approve it, and it runs in a browser that they can see.
 */
#include "ketch/providers/filters.h"
#include "ketch/providers/hits.h"
#include "ketch/providers/provider.h"

#define ENDPOINT "https://www.google.com"

static void build(struct exchange *exchange)
{
	AUTO_FREE char *text = take_few_sites_as_operators(exchange, ENGINE_SITES_MAX);

	take_page(exchange, 10, 0);
	exchange_get(exchange, "/search", NULL);
	exchange_parameter(exchange, "q", text);
	exchange_parameter_number(exchange, "num", 10);
	exchange_parameter(exchange, "hl", take_google_language(exchange));
	exchange_parameter(exchange, "gl", take_country_in_lower_case(exchange).text);
	exchange_parameter(exchange, "tbs",
			   take_freshness(exchange, WORDS("qdr:d", "qdr:w", "qdr:m", "qdr:y")));
}

static void build_ai_mode(struct exchange *exchange)
{
	build(exchange);
	exchange_parameter(exchange, "udm", "50");
}

/* A search that the person sent from the home page has only what that page's form kept. */
static void withdraw_lost_filters(struct exchange *exchange)
{
	static const struct {
		const char *parameter;
		enum filter filter;
	} filters[] = { { "hl", FILTER_LANGUAGE },
			{ "gl", FILTER_COUNTRY },
			{ "tbs", FILTER_FRESHNESS } };

	FOR_EACH(row, filters) {
		AUTO_FREE char *value = url_form_field(exchange->final_url, row->parameter);

		if (!value)
			exchange->applied &= ~(unsigned)row->filter;
	}
}

static bool is_unrecognised(const struct results_page *page)
{
	return page->parsed == PARSED_PAGE && !page->is_empty;
}

/* The plain list has simpler markup, and no generated answer. If it fails, the first page stands.
 */
static bool try_plain_list(struct exchange *exchange, struct error *err)
{
	AUTO(results_page) struct results_page first = TAKE(exchange->page);
	struct results_page *plain = &exchange->page;

	exchange_parameter(exchange, "udm", "14");
	if (!exchange->send(exchange, err) || is_unrecognised(plain)) {
		results_page_release(plain);
		*plain = TAKE(first);
	} else if (!plain->answer_label) {
		plain->answer_label = TAKE(first.answer_label);
		buf_add_span(&plain->answer, buf_span(&first.answer));
		buf_add_span(&plain->sources, buf_span(&first.sources));
	}
	if (err->kind == ERROR_CANCELLED)
		return false;
	error_release(err);
	return true;
}

static bool read_results(struct exchange *exchange, struct error *err)
{
	withdraw_lost_filters(exchange);
	if (exchange->page.awaits_answer)
		exchange_warn(exchange, WARN_PARTIAL_RESULTS,
			      "google had not finished its generated answer, which is left out");
	return (!is_unrecognised(&exchange->page) || try_plain_list(exchange, err)) &&
	       hits_read_page(exchange, err);
}

static bool read_ai_mode(struct exchange *exchange, struct error *err)
{
	if (exchange->page.answer_label)
		return hits_read_page(exchange, err);
	return fail(err, ERROR_UPSTREAM, "%s",
		    exchange->page.awaits_answer
			    ? "it did not finish its answer within config browser_timeout"
			    : "its page holds no generated answer that ketch can find");
}

const struct provider google_provider = {
	.id = "google",
	.endpoint = ENDPOINT,
	.layout = LAYOUT_GOOGLE,
	.gap_ms = ENGINE_GAP_MS,
	.needs_browser = true,
	.needs_approval = true,
	.has_search_box = true,
	.build = build,
	.read = read_results,
};

const struct provider google_ai_provider = {
	.id = "google_ai",
	.endpoint = ENDPOINT,
	.url_setting = "google_url",
	.layout = LAYOUT_GOOGLE_AI,
	.gap_ms = ENGINE_GAP_MS,
	.needs_browser = true,
	.needs_approval = true,
	.prefers_incognito = true,
	.build = build_ai_mode,
	.read = read_ai_mode,
};
