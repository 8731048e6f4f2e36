#include "ketch/common/shard.h"

#include "ketch/common/digest.h"

bool shard_parse(struct shard *shard, const char *text, struct error *err)
{
	struct span count = span_trim(span_of(text)), number = span_cut(&count, '/');

	*shard = (struct shard){ 0 };
	return !text ||
	       (span_to_int(number, &shard->number) && span_to_int(count, &shard->count) &&
		shard->number >= 1 && shard->number <= shard->count) ||
	       fail(err, ERROR_VALIDATION,
		    "invalid value \"%s\": a shard must be K/N, with K from 1 to N, such as 2/4",
		    text);
}

bool shard_holds(const struct shard *shard, const char *url)
{
	if (!shard->count)
		return true;

	struct digest digest = digest_short(span_of(url));

	return strtoull(digest.hex, NULL, 16) % (uint64_t)shard->count ==
	       (uint64_t)shard->number - 1;
}
