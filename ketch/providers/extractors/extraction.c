#include "ketch/providers/extractors/extraction.h"

#include "ketch/providers/cells.h"
#include "ketch/providers/drafting.h"

void extraction_put_url(const struct exchange *exchange, json_object *body)
{
	json_put_string(body, "url", exchange->query->url->text);
}

void extraction_put_urls(const struct exchange *exchange, json_object *body)
{
	json_put(body, "urls", json_new_list_of(exchange->query->url->text));
}

int extraction_judge(struct exchange *exchange)
{
	if (exchange->status != 200 || *exchange_cell(exchange, EXTRACTED_TEXT) ||
	    *exchange_fact(exchange, FACT_ERROR) || !*exchange_fact(exchange, FACT_NOTE))
		return 0;
	exchange->cause = exchange_fact(exchange, FACT_NOTE);
	return strcasestr(exchange->cause, "MCP rate limit") ? 429 : 502;
}

bool extraction_read(struct exchange *exchange, struct error *err)
{
	int64_t status = cell_number(exchange_cell(exchange, EXTRACTED_STATUS));

	if (status >= 400)
		return fail(err, ERROR_UPSTREAM, "the site answered it with HTTP %d", (int)status);
	if (*exchange_cell(exchange, EXTRACTED_CUT))
		exchange_warn(exchange, WARN_PARTIAL_RESULTS, "the extractor cut the text short");
	draft_add(&exchange->draft, DRAFT_TITLE, exchange_cell(exchange, EXTRACTED_TITLE));
	draft_add(&exchange->draft, DRAFT_WHOLE, exchange_cell(exchange, EXTRACTED_TEXT));
	return true;
}
