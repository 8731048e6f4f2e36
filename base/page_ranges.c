#include "base/page_ranges.h"

#include "base/span.h"

static bool take_range(struct span *rest, int64_t *first, int64_t *last)
{
	struct span range = span_cut(rest, ',');
	bool is_single = !span_find(range, "-");

	if (!span_to_int(span_trim(span_cut(&range, '-')), first))
		return false;
	*last = is_single ? *first : INT64_MAX;
	range = span_trim(range);
	return (range.len == 0 || span_to_int(range, last)) && *first >= 1 && *first <= *last;
}

bool page_ranges_check(const char *ranges, struct error *err)
{
	struct span rest = span_of(ranges);
	bool valid = rest.len <= PAGE_RANGES_MAX_BYTES;
	int64_t first, last;

	while (valid && rest.len)
		valid = take_range(&rest, &first, &last);
	return valid ||
	       fail(err, ERROR_VALIDATION,
		    "the pages must be numbers from 1, as in 3, 3-7, 12- or 1,4-6, in at most 256 bytes");
}

bool page_ranges_contain(const char *ranges, int64_t page)
{
	int64_t first, last;

	for (struct span rest = span_of(ranges); rest.len && take_range(&rest, &first, &last);)
		if (page >= first && page <= last)
			return true;
	return !ranges;
}
