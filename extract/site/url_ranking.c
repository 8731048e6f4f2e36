#include "extract/site/url_ranking.h"

#include <math.h>

#include "base/alloc.h"
#include "base/packed.h"
#include "base/uri.h"
#include "base/words.h"
#include "extract/parts/terms.h"

#define TERMS_MAX 32
#define COMMON_WEIGHT 0.1
/* Of two that match alike, the one with fewer other words is more about the query. */
#define WORD_COST 0.02

/* The query's terms that a text has, a bit each. */
struct matching {
	const struct strlist *query;
	uint32_t found, words;
};

struct candidate {
	int64_t place;
	struct matching path, title;
	double score;
};

static void note_term(void *arg, const char *term)
{
	struct strlist *query = arg;

	if (query->count < TERMS_MAX && !strlist_contains(query, term))
		strlist_add(query, term);
}

static void match_term(void *arg, const char *term)
{
	struct matching *matching = arg;

	matching->words++;
	for (size_t i = 0; i < matching->query->count; i++)
		if (strcmp(term, matching->query->items[i]) == 0)
			matching->found |= 1U << i;
}

static struct matching match(const struct strlist *query, const char *text)
{
	struct matching matching = { query };
	AUTO(buf) struct buf plain = { 0 };

	uri_add_unescaped(&plain, span_of(text));
	terms_for_each(buf_span(&plain), match_term, &matching);
	return matching;
}

/* A term counts by its rarity, and by half as much again where both path and title have it. */
static void score_term(struct candidate *candidates, size_t count, size_t total, uint32_t bit,
		       double weight)
{
	double holders = 0;

	for (struct candidate *each = candidates; each < candidates + count; each++)
		holders += ((each->path.found | each->title.found) & bit) != 0;
	weight *= log(1 + ((double)total - holders + 0.5) / (holders + 0.5));
	for (struct candidate *each = candidates; each < candidates + count; each++)
		if ((each->path.found | each->title.found) & bit)
			each->score += weight *
				       (each->path.found & each->title.found & bit ? 1.5 : 1) /
				       (1 + WORD_COST * (each->path.words + each->title.words));
}

static int compare_candidates(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	return (a->score < b->score) - (a->score > b->score) ?: (a->place < b->place ? -1 : 1);
}

void url_ranking_order(const char *query, struct span rows, struct buf *order)
{
	AUTO(strlist) struct strlist terms = { 0 };
	AUTO_FREE struct candidate *candidates = NULL;
	size_t count = 0, capacity = 0, total = 0;
	const char *path, *title;

	terms_for_each(span_of(query), note_term, &terms);
	for (; packed_next(&rows, &path) && packed_next(&rows, &title); total++) {
		struct candidate new = { (int64_t)total, match(&terms, path),
					 match(&terms, title) };

		if (!new.path.found && !new.title.found)
			continue;
		candidates = xgrow(candidates, &capacity, count, sizeof(new));
		candidates[count++] = new;
	}
	if (!candidates)
		return;
	for (size_t i = 0; i < terms.count; i++)
		score_term(candidates, count, total, 1U << i,
			   word_is_common(terms.items[i]) ? COMMON_WEIGHT : 1);
	sort_array(candidates, count, sizeof(*candidates), compare_candidates);
	for (size_t i = 0; i < count; i++)
		packed_add_number(order, candidates[i].place);
}
