#include "ketch/common/shard.h"

#include "base/url.h"
#include "ketch/common/digest.h"

const char *const shard_units[] = { "url", "host", NULL };

bool shard_parse(struct shard *shard, const char *text, const char *unit, struct error *err)
{
	struct span count = span_trim(span_of(text)), number = span_cut(&count, '/');

	*shard = (struct shard){ .is_by_host = span_equals_nocase(span_of(unit), shard_units[1]) };
	if (unit && !text)
		return fail(err, ERROR_VALIDATION,
			    "you chose what to shard by, but no shard; also give one, such as 2/4");
	return !text ||
	       (span_to_int(number, &shard->number) && span_to_int(count, &shard->count) &&
		shard->number >= 1 && shard->number <= shard->count) ||
	       fail(err, ERROR_VALIDATION,
		    "invalid value \"%s\": a shard must be K/N, with K from 1 to N, such as 2/4",
		    text);
}

static bool holds(const struct shard *shard, const char *name)
{
	if (!shard->count)
		return true;

	struct digest digest = digest_short(span_of(name));

	return strtoull(digest.hex, NULL, 16) % (uint64_t)shard->count ==
	       (uint64_t)shard->number - 1;
}

bool shard_holds_host(const struct shard *shard, const char *host)
{
	return holds(shard, host_without_www(host));
}

/* What is no URL still goes to one shard, which reports it. */
bool shard_holds(const struct shard *shard, const char *url)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url parsed = { 0 };

	return shard->is_by_host && url_parse(&parsed, url, &ignored)
		       ? shard_holds_host(shard, parsed.host)
		       : holds(shard, url);
}
