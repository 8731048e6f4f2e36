#include "ketch/common/suggest.h"

#include "base/alloc.h"

#define NAME_MAX_BYTES 63

/* Counts insertions, deletions, replacements and swaps of neighbours, whatever the case. */
static size_t edit_distance(struct span a, struct span b)
{
	uint8_t cost[NAME_MAX_BYTES + 1][NAME_MAX_BYTES + 1];

	for (size_t i = 0; i <= a.len; i++)
		for (size_t j = 0; j <= b.len; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = (uint8_t)(i + j);
				continue;
			}

			int best =
				cost[i - 1][j - 1] + (ascii_lower(a.data[i - 1]) != b.data[j - 1]);

			best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
			if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] &&
			    a.data[i - 2] == b.data[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (uint8_t)best;
		}
	return cost[a.len][b.len];
}

bool suggestion_matches(struct suggestion *suggestion, const char *candidate)
{
	struct span typed = suggestion->typed, name = span_of(candidate);

	if (span_equals(typed, candidate)) {
		*suggestion = (struct suggestion){ typed, candidate, 0 };
		return true;
	}
	if (typed.len < 2 || typed.len > NAME_MAX_BYTES || name.len > NAME_MAX_BYTES)
		return false;

	size_t distance = edit_distance(typed, name);
	bool near = distance <= (typed.len > 3 ? 2 : 1) ||
		    edit_distance(typed, span_first(name, typed.len)) == 0 ||
		    span_starts(typed, candidate);

	if (near && (!suggestion->best || distance < suggestion->distance))
		*suggestion = (struct suggestion){ typed, candidate, distance };
	return false;
}

char *suggest_among(const char *typed, const struct strlist *names)
{
	struct suggestion suggestion = { span_of(typed) };
	AUTO_FREE char *valid = strlist_join(names, ", ");

	for (size_t i = 0; i < names->count; i++)
		suggestion_matches(&suggestion, names->items[i]);
	if (suggestion.best)
		return xasprintf(" (did you mean \"%s\"?); the valid ones are %s", suggestion.best,
				 valid);
	return xasprintf("; the valid ones are %s", valid);
}
