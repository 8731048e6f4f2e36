/* Reddit, as the operator's Redlib instance shows it: the same paths, in plain HTML. */
#include "ketch/providers/provider.h"
#include "ketch/providers/readers/segments.h"

static bool is_short_link(const struct url *url)
{
	return strcmp(url->host, "redd.it") == 0;
}

/* Other paths, such as /settings, are the instance's own. */
static bool claims(const struct url *url)
{
	static const char hosts[] = "reddit.com www.reddit.com old.reddit.com new.reddit.com "
				    "np.reddit.com m.reddit.com";
	AUTO(strlist) struct strlist path = segments_of(url);

	if (span_is_among(span_of(url->host), hosts))
		return path.count > 1 && segment_is(&path, 0, "r u user comments");
	return is_short_link(url) && path.count == 1;
}

static bool read_page(struct exchange *exchange, struct error *err)
{
	const struct url *url = exchange->query->url;
	AUTO(strlist) struct strlist path = segments_of(url);

	exchange_get(exchange, is_short_link(url) ? "/comments" : "", NULL);
	exchange_header(exchange, "Accept", "text/html");
	path_add_segments(&exchange->request.target, &path, 0);
	if (url->query)
		buf_addf(&exchange->request.target, "?%s", url->query);
	return exchange->send(exchange, err);
}

const struct provider reddit_reader = {
	.id = "reddit",
	.kind = PROVIDES_READING,
	.self_hosted = true,
	.claims = claims,
	.read = read_page,
};
