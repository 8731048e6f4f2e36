#include "ketch/providers/packages/docs_site.h"

#include "ketch/providers/cells.h"

bool docs_site_is_repository(const char *url)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url parsed = { 0 };

	return url_parse(&parsed, url, &ignored) &&
	       span_is_among(span_of(parsed.host),
			     "bitbucket.org codeberg.org github.com gitlab.com www.github.com");
}

void docs_site_choose(struct exchange *exchange, const char *const *urls, size_t count)
{
	const char *best = NULL;

	for (size_t i = 0; i < count; i++) {
		AUTO_FREE char *url = cell_url(urls[i]);

		if (url &&
		    (!best || (docs_site_is_repository(best) && !docs_site_is_repository(url))))
			best = urls[i];
	}
	exchange_add(exchange, &package_hits, (struct result){ best ?: "" });
}
