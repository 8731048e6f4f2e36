#include "ketch/providers/search/markets.h"

const char *take_market_country(struct exchange *exchange)
{
	static const char countries[] = "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN "
					"IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW US ZA";

	return span_is_among(span_of(exchange->query->filters.country), countries)
		       ? take_country(exchange)
		       : "";
}

const char *take_market_language(struct exchange *exchange, const char *extra)
{
	static const char languages[] =
		"ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is "
		"it kn ko lt lv ml mr ms nb nl pa pl ro ru sk sl sr sv ta te "
		"th tr uk vi";
	static const char *const spellings[][2] = {
		{ "en-GB", "en-gb" },	{ "pt-BR", "pt-br" },	  { "zh-TW", "zh-hant" },
		{ "zh-HK", "zh-hant" }, { "zh-Hant", "zh-hant" }, { "pt", "pt-pt" },
		{ "zh", "zh-hans" },	{ "ja", "jp" },		  { "jp", "jp" },
		{ "no", "nb" },
	};
	const struct filters *filters = &exchange->query->filters;

	FOR_EACH(pair, spellings)
		if (strcasecmp((*pair)[0], filters->locale) == 0 ||
		    strcmp((*pair)[0], filters->language) == 0) {
			take_language(exchange);
			return (*pair)[1];
		}
	return span_is_among(span_of(filters->language), languages) ||
			       span_is_among(span_of(filters->language), extra)
		       ? take_language(exchange)
		       : "";
}
