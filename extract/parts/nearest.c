/* The headings that a reader who missed may have meant, by the pairs of letters that they share. */
#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/parts/modes.h"

#define LISTED_MAX 10
#define SUBJECT_SHOWN_CHARS 200

struct letter_pairs {
	uint64_t bits[16];
};

static struct letter_pairs pairs_of(struct span text)
{
	struct letter_pairs pairs = { 0 };

	for (size_t i = 1; i < text.len; i++) {
		unsigned bit = ((unsigned char)ascii_lower(text.data[i - 1]) * 37U +
				(unsigned char)ascii_lower(text.data[i])) %
			       (64 * LENGTH(pairs.bits));

		pairs.bits[bit / 64] |= UINT64_C(1) << bit % 64;
	}
	return pairs;
}

/* What the subject has and the text lacks counts for more than the reverse. */
static double likeness(const struct letter_pairs *subject, struct span text)
{
	struct letter_pairs pairs = pairs_of(text);
	double shared = 0, all = 1;

	for (size_t i = 0; i < LENGTH(pairs.bits); i++) {
		shared += __builtin_popcountll(subject->bits[i] & pairs.bits[i]);
		all += 4 * __builtin_popcountll(subject->bits[i]) +
		       __builtin_popcountll(pairs.bits[i]);
	}
	return shared / all;
}

struct candidate {
	double likeness;
	const struct division *division;
};

static int compare_candidates(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	if (a->likeness != b->likeness)
		return a->likeness > b->likeness ? -1 : 1;
	return a->division < b->division ? -1 : 1;
}

bool fail_as_unmatched(const char *subject, const struct contents *contents, struct error *err)
{
	AUTO_FREE struct candidate *candidates = xcalloc(contents->count, sizeof(*candidates));
	struct span shown = utf8_first(span_of(subject), SUBJECT_SHOWN_CHARS);
	struct letter_pairs pairs = pairs_of(shown);
	AUTO(buf) struct buf list = { 0 };
	size_t count = 0;

	FOR_EACH_DIVISION(division, contents)
		if (*division->heading)
			candidates[count++] = (struct candidate){
				MAX(likeness(&pairs, span_of(division->heading)),
				    likeness(&pairs, division->id)),
				division
			};
	if (count > LISTED_MAX)
		sort_array(candidates, count, sizeof(*candidates), compare_candidates);
	for (size_t i = 0; i < MIN(count, LISTED_MAX); i++) {
		const struct division *division = candidates[i].division;

		buf_addf(&list, "%s\"%s\"", i ? ", " : "", division->heading);
		if (division->is_entry)
			buf_addf(&list, " (#%.*s)", SPAN_ARGS(division->id));
	}
	if (count > LISTED_MAX)
		buf_addf(&list, "; its outline lists %zu more", count - LISTED_MAX);
	return fail(err, ERROR_NOT_FOUND, "nothing matches \"%.*s\"; %s%s", SPAN_ARGS(shown),
		    count > LISTED_MAX ? "the nearest headings are "
		    : count	       ? "the headings are "
				       : "the page has no headings",
		    buf_string(&list));
}
