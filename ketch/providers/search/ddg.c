/* DuckDuckGo's HTML page, for which there is no API and no contract. */
#include "ketch/providers/hits.h"
#include "ketch/providers/search/bangs.h"

#include "base/alloc.h"

static const struct reply_shape shape = {
	.format = REPLY_HTML,
	.proof = ".no-results, .result--no-result@class",
	.code = "#challenge-form@id",
	.tables = { { "div.result:not(.result--ad, .result--no-result)",
		      { "a.result__a@href", "a.result__a", ".result__snippet",
			[HIT_DATE] = ".result__extras__url span:not([class])" } } },
};

/* It knows only pairs of a country and a language. A language's first row is its home. */
static const char *region_of(const char *country, const char *language)
{
	static const struct {
		const char *country, *language, *region;
	} regions[] = {
		{ "US", "en", "us-en" },  { "GB", "en", "uk-en" }, { "AU", "en", "au-en" },
		{ "CA", "en", "ca-en" },  { "IN", "en", "in-en" }, { "IE", "en", "ie-en" },
		{ "NZ", "en", "nz-en" },  { "DE", "de", "de-de" }, { "AT", "de", "at-de" },
		{ "CH", "de", "ch-de" },  { "FR", "fr", "fr-fr" }, { "BE", "fr", "be-fr" },
		{ "CA", "fr", "ca-fr" },  { "CH", "fr", "ch-fr" }, { "ES", "es", "es-es" },
		{ "MX", "es", "mx-es" },  { "AR", "es", "ar-es" }, { "US", "es", "us-es" },
		{ "IT", "it", "it-it" },  { "NL", "nl", "nl-nl" }, { "BE", "nl", "be-nl" },
		{ "BR", "pt", "br-pt" },  { "PT", "pt", "pt-pt" }, { "PL", "pl", "pl-pl" },
		{ "RU", "ru", "ru-ru" },  { "SE", "sv", "se-sv" }, { "DK", "da", "dk-da" },
		{ "NO", "no", "no-no" },  { "FI", "fi", "fi-fi" }, { "CZ", "cs", "cz-cs" },
		{ "TR", "tr", "tr-tr" },  { "UA", "uk", "ua-uk" }, { "JP", "ja", "jp-jp" },
		{ "KR", "ko", "kr-kr" },  { "CN", "zh", "cn-zh" }, { "TW", "zh", "tw-tzh" },
		{ "HK", "zh", "hk-tzh" },
	};

	FOR_EACH(row, regions)
		if ((*country || *language) && (!*country || strcmp(country, row->country) == 0) &&
		    (!*language || strcmp(language, row->language) == 0))
			return row->region;
	return NULL;
}

/* Both filters if they make a pair, else the one that it knows. */
static const char *take_region(struct exchange *exchange)
{
	const struct filters *filters = &exchange->query->filters;
	const char *dash = strchr(filters->locale, '-');
	const char *country = *filters->country || !dash ? filters->country : dash + 1;
	const char *both = region_of(country, filters->language);
	const char *by_country = region_of(filters->country, "");
	const char *by_language = region_of("", filters->language);

	if (both || by_country)
		take_country(exchange);
	if (both || (!by_country && by_language))
		take_language(exchange);
	return both ?: by_country ?: by_language;
}

static void build(struct exchange *exchange)
{
	AUTO_FREE char *with_sites = take_sites_as_operators(exchange);
	AUTO_FREE char *text = bangs_quote(with_sites, "!");

	/* Asking for a later page without the first one's token gets an address blocked. */
	take_page(exchange, 10, 0);
	exchange_get(exchange, "/html/", &shape);
	exchange_header(exchange, "User-Agent",
			"Mozilla/5.0 (compatible; ketch/" KETCH_VERSION ")");
	exchange_parameter(exchange, "q", text);
	exchange_parameter(exchange, "df", take_freshness(exchange, WORDS("d", "w", "m", "y")));
	exchange_parameter(exchange, "kl", take_region(exchange));
	exchange_parameter(exchange, "kp", take_safesearch(exchange, WORDS("-2", "-1", "1")));
}

static int judge(struct exchange *exchange)
{
	if (!*exchange_fact(exchange, FACT_CODE) && exchange->status != 202 &&
	    exchange->status != 403)
		return 0;
	exchange->cause = "it showed a bot check, which can last an hour";
	return 429;
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	FOR_EACH_ROW(row, exchange, 0) {
		struct result hit = hit_of(row);
		struct span link = span_of(hit.url);
		bool is_wrapped = span_starts(link, "/l/?") ||
				  span_starts(link, "//duckduckgo.com/l/?") ||
				  span_starts(link, "https://duckduckgo.com/l/?");
		AUTO_FREE char *target =
			is_wrapped ? hit_url_parameter(hit.url, "uddg") : xstrdup(hit.url);
		AUTO_FREE char *day = span_dup(span_first(span_of(strpbrk(hit.web.published, "12")),
							  strlen("YYYY-MM-DD")));

		hit.url = target ?: "";
		hit.web.published = day;
		if (!span_starts(span_of(target), "https://duckduckgo.com/y.js")) /* an ad */
			hits_add(exchange, hit);
	}
	/* Hits of which none leads anywhere mean that it wraps its links in a new way. */
	return exchange->results.count > 0 || *exchange_fact(exchange, FACT_PROOF) ||
	       fail(err, ERROR_UPSTREAM, UNKNOWN_LAYOUT);
}

const struct provider ddg_provider = {
	.id = "ddg",
	.endpoint = "https://html.duckduckgo.com",
	.rank = 150,
	.build = build,
	.judge = judge,
	.read = read_reply,
};
