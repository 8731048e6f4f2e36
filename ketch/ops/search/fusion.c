#include "ketch/ops/search/fusion.h"

#include <math.h>

#include "base/alloc.h"
#include "base/uri.h"
#include "base/url.h"

#define RANK_DAMPING 60
#define SCORE_EPSILON 1e-9

struct occurrence {
	char *key;
	size_t list, rank;
	const struct result *hit;
};

/* The occurrences of one page, best first. */
struct candidate {
	const struct occurrence *first, *end;
	struct strlist backends;
	double score;
};

static bool is_tracking(struct span name)
{
	return span_starts(name, "utm_") ||
	       span_is_among(name, "fbclid gclid gbraid wbraid dclid msclkid yclid twclid "
				   "igshid mc_cid mc_eid _hsenc _hsmi mkt_tok");
}

static void add_in_one_spelling(struct buf *out, struct span text, char space)
{
	AUTO(buf) struct buf spaced = { 0 }, plain = { 0 };

	for (size_t i = 0; i < text.len; i++)
		buf_add_char(&spaced, text.data[i] == space ? ' ' : text.data[i]);
	uri_add_unescaped(&plain, buf_span(&spaced));
	uri_add_escaped(out, buf_span(&plain));
}

static void add_query(struct buf *key, struct span query)
{
	AUTO(strlist) struct strlist pairs = { 0 };

	while (query.len) {
		struct span value = span_cut(&query, '&'), name = span_cut(&value, '=');
		struct buf pair = { 0 };

		if (is_tracking(name) || name.len + value.len == 0)
			continue;
		add_in_one_spelling(&pair, name, '+');
		buf_add_char(&pair, '=');
		add_in_one_spelling(&pair, value, '+');
		strlist_add_owned(&pairs, buf_detach(&pair));
	}
	strlist_sort(&pairs);
	for (size_t i = 0; i < pairs.count; i++)
		buf_addf(key, "%c%s", i ? '&' : '?', pairs.items[i]);
}

/* The same for the spellings of one page's URL. It is never printed. */
static char *key_of(const char *text)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };
	struct buf key = { 0 };

	if (!url_parse(&url, text, &ignored))
		return xstrdup(text);

	struct span path = span_of(url.path);

	buf_add_string(&key, host_without_www(url.host));
	if (url.port != 80 && url.port != 443)
		buf_addf(&key, ":%d", url.port);
	add_in_one_spelling(
		&key, span_first(path, path.len - (path.len > 1 && span_ends(path, "/"))), ' ');
	add_query(&key, span_of(url.query));
	return buf_detach(&key);
}

static int compare_sizes(size_t a, size_t b)
{
	return (a > b) - (a < b);
}

static int compare_occurrences(const void *a, const void *b)
{
	const struct occurrence *first = a, *second = b;

	return strcmp(first->key, second->key) ?: compare_sizes(first->rank, second->rank) ?: compare_sizes(first->list, second->list);
}

static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *first = a, *second = b;

	if (fabs(first->score - second->score) > SCORE_EPSILON)
		return first->score > second->score ? -1 : 1;
	return compare_sizes(second->backends.count, first->backends.count) ?: compare_sizes(first->first->rank, second->first->rank) ?: strcmp(first->first->key, second->first->key);
}

static struct candidate gather(const struct occurrence *first, const struct occurrence *end,
			       const struct strlist *backends)
{
	struct candidate page = { first, first };

	for (; page.end < end && strcmp(page.end->key, first->key) == 0; page.end++)
		if (!strlist_contains(&page.backends, backends->items[page.end->list])) {
			strlist_add(&page.backends, backends->items[page.end->list]);
			page.score += 1.0 / (double)(RANK_DAMPING + page.end->rank);
		}
	strlist_sort(&page.backends);
	return page;
}

/* The best occurrence, with what it lacks filled in from the next best. */
static void add_merged(struct results *fused, const struct candidate *page)
{
	AUTO_FREE char *backends = strlist_join(&page->backends, "\n");
	struct result merged = *page->first->hit;
	struct web_hit *hit = &merged.web;

	for (const struct occurrence *each = page->first; each < page->end; each++) {
		const struct web_hit *other = &each->hit->web;

		hit->description = *hit->description ? hit->description : other->description;
		hit->content = *hit->content ? hit->content : other->content;
		hit->published = *hit->published ? hit->published : other->published;
	}
	hit->backends = backends;
	hit->score = page->score;
	results_add(fused, &web_hits, merged);
}

struct results fuse(const struct results *lists, const struct strlist *backends)
{
	AUTO_FREE struct occurrence *all = NULL;
	size_t count = 0, capacity = 0, page_count = 0;
	struct results fused = { 0 };

	for (size_t list = 0; list < backends->count; list++)
		for (size_t i = 0; i < lists[list].count; i++) {
			const struct result *hit = &lists[list].items[i];

			all = xgrow(all, &capacity, count, sizeof(*all));
			all[count++] = (struct occurrence){ key_of(hit->url), list, i + 1, hit };
		}
	if (!all)
		return fused;

	AUTO_FREE struct candidate *pages = xcalloc(count, sizeof(*pages));

	sort_array(all, count, sizeof(*all), compare_occurrences);
	for (const struct occurrence *next = all; next < all + count;
	     next = pages[page_count++].end)
		pages[page_count] = gather(next, all + count, backends);
	sort_array(pages, page_count, sizeof(*pages), compare_candidates);
	for (size_t i = 0; i < page_count; i++) {
		add_merged(&fused, &pages[i]);
		strlist_release(&pages[i].backends);
	}
	for (size_t i = 0; i < count; i++)
		free(all[i].key);
	return fused;
}
