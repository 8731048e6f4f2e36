/*
 * BM25 over FTS5's lists of places. FTS5's own bm25() looks up the size of each row that matches,
 * and would count dead rows and those outside the library in its statistics.
 */
#include <math.h>

#include "base/address.h"
#include "base/alloc.h"
#include "base/packed.h"
#include "ipc/passages.h"
#include "workers/store/page_file.h"
#include "workers/store/page_index.h"

#define K1 1.2F
#define B 0.75F

/* For a word in the heading, in the path (which holds the heading too), and in the text. */
static const float column_weights[] = { 4, 1, 1 };

/* How a list of terms is looked for. */
struct search {
	const char *columns;
	float weight;
};

/* A frequent word is rare in headings, but should only settle near ties. */
static const struct search anywhere = { "", 1 }, in_headings = { "heading:", 0.1F };

/* One for each row of `words`. */
struct slot {
	float score;
	uint8_t size; /* 0 for a row that is dead, or outside the library */
};

struct ranker {
	struct slot *slots;
	int64_t slot_count;
	double passages, total_size;

	struct outline {
		int64_t page, first_row, count;
	} * outlines;
	size_t outline_count, outline_capacity;

	/* Of the term in hand. */
	struct match {
		int64_t row;
		float frequency;
	} * matches;
	size_t match_count, match_capacity;
};

static void ranker_release(struct ranker *ranker)
{
	free(ranker->slots);
	free(ranker->outlines);
	free(ranker->matches);
}
DEFINE_AUTO_RELEASE(ranker)

/* The URL is in normal form. */
static bool is_within_domain(const char *url, const char *domain)
{
	struct span rest = span_of(strstr(url, "//"));

	rest = span_after(rest, 2);
	rest = span_cut(&rest, '/');

	bool is_bracketed = span_starts(rest, "[");

	rest = span_after(rest, is_bracketed);

	AUTO_FREE char *host = span_dup(span_cut(&rest, is_bracketed ? ']' : ':'));

	return host_is_within(host, domain);
}

static bool library_has(const struct library *library, const char *url, const char *key)
{
	for (size_t i = 0; i < library->prefixes.count; i++)
		if (span_starts(span_of(url), library->prefixes.items[i]))
			return true;
	if (library->domain)
		return is_within_domain(url, library->domain);
	return library->keys.len ? page_keys_contain(&library->keys, key)
				 : !library->prefixes.count;
}

static void admit(struct ranker *ranker, int64_t page, int64_t first_row, struct span sizes)
{
	if (first_row < 0 || first_row > ranker->slot_count - (int64_t)sizes.len)
		return;
	ranker->outlines = xgrow(ranker->outlines, &ranker->outline_capacity, ranker->outline_count,
				 sizeof(*ranker->outlines));
	ranker->outlines[ranker->outline_count++] =
		(struct outline){ page, first_row, (int64_t)sizes.len };
	ranker->passages += (double)sizes.len;
	for (size_t i = 0; i < sizes.len; i++) {
		ranker->slots[first_row + i].size = (uint8_t)sizes.data[i];
		ranker->total_size += (uint8_t)sizes.data[i];
	}
}

/* A URL can be cached under several keys. Only the copy that was stored last is admitted. */
static bool admit_library(struct ranker *ranker, const struct library *library, struct error *err)
{
	static const char sql[] =
		"SELECT url, key, page, first_row, sizes FROM outlines ORDER BY url, page DESC";
	AUTO(statement) sqlite3_stmt *row = statement_bind(sql, "");
	AUTO(buf) struct buf last_url = { 0 };

	while (statement_next(row)) {
		const char *url = column_text(row, 0);

		if (strcmp(url, buf_string(&last_url)) == 0 ||
		    !library_has(library, url, column_text(row, 1)))
			continue;
		buf_set_len(&last_url, 0);
		buf_add_string(&last_url, url);
		admit(ranker, sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3),
		      column_bytes(row, 4));
	}
	return statement_finish(row, err);
}

static int note_match(const Fts5ExtensionApi *api, Fts5Context *context, void *arg)
{
	struct ranker *ranker = arg;
	struct match match = { api->xRowid(context) };
	Fts5PhraseIter places;
	int column, offset;

	if (match.row < 0 || match.row >= ranker->slot_count || !ranker->slots[match.row].size)
		return SQLITE_OK;

	int status = api->xPhraseFirst(context, 0, &places, &column, &offset);

	for (; status == SQLITE_OK && (size_t)column < LENGTH(column_weights);
	     api->xPhraseNext(context, &places, &column, &offset))
		match.frequency += column_weights[column];
	ranker->matches =
		xgrow(ranker->matches, &ranker->match_capacity, ranker->match_count, sizeof(match));
	ranker->matches[ranker->match_count++] = match;
	return status;
}

/* An SQL function that is called for the first match alone, and goes through them all. */
static void note_matches(const Fts5ExtensionApi *api, Fts5Context *context, sqlite3_context *call,
			 int argument_count, sqlite3_value **arguments)
{
	struct ranker *ranker =
		argument_count ? sqlite3_value_pointer(arguments[0], "ranker") : NULL;
	int status = ranker ? api->xQueryPhrase(context, 0, ranker, note_match) : SQLITE_MISUSE;

	if (status != SQLITE_OK)
		sqlite3_result_error_code(call, status);
}

/* It lasts as long as the connection. */
static bool add_function(struct error *err)
{
	static const char find[] = "SELECT 1 FROM pragma_function_list WHERE name = 'note_matches'";
	fts5_api *fts = NULL;
	int64_t is_known;

	if (!statement_number(statement_bind(find, ""), &is_known, err) ||
	    !statement_run(statement_bind("SELECT fts5(?)", "p", "fts5_api_ptr", &fts), err))
		return false;
	return is_known ||
	       (fts &&
		fts->xCreateFunction(fts, "note_matches", NULL, note_matches, NULL) == SQLITE_OK) ||
	       fail(err, ERROR_INTERNAL, "FTS5 refused a ranking function");
}

static bool score_term(struct ranker *ranker, const struct search *search, const char *term,
		       struct error *err)
{
	static const char sql[] = "SELECT note_matches(words, ?) FROM words"
				  " WHERE words MATCH printf('%s\"%w\"', ?, ?) LIMIT 1";

	ranker->match_count = 0;
	if (!statement_run(statement_bind(sql, "pss", "ranker", ranker, search->columns, term),
			   err))
		return false;

	double found = (double)ranker->match_count;
	float rarity = (float)log(1 + (ranker->passages - found + 0.5) / (found + 0.5));
	float mean_size = (float)(ranker->total_size / MAX(ranker->passages, 1));

	for (size_t i = 0; i < ranker->match_count; i++) {
		struct slot *slot = &ranker->slots[ranker->matches[i].row];
		float frequency = ranker->matches[i].frequency;

		slot->score += search->weight * rarity * frequency * (K1 + 1) /
			       (frequency + K1 * (1 - B + B * (float)slot->size / mean_size));
	}
	return true;
}

static bool score_terms(struct ranker *ranker, const struct search *search, const struct buf *terms,
			struct error *err)
{
	const char *term;

	for (struct span rest = buf_span(terms); packed_next(&rest, &term);)
		if (!score_term(ranker, search, term, err))
			return false;
	return true;
}

struct candidate {
	float score;
	size_t outline;
	int64_t number;
};

/* Ties go by URL, and then by place in the page. */
static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *first = a, *second = b;

	if (first->score != second->score)
		return first->score > second->score ? -1 : 1;
	if (first->outline != second->outline)
		return first->outline < second->outline ? -1 : 1;
	return first->number < second->number ? -1 : 1;
}

static size_t keep_best(struct candidate *candidates, size_t count)
{
	sort_array(candidates, count, sizeof(*candidates), compare_candidates);
	return MIN(count, RANKED_MAX);
}

static void pack_best(const struct ranker *ranker, struct buf *out)
{
	static struct candidate best[2 * RANKED_MAX];
	size_t count = 0;
	float to_beat = 0;

	for (size_t i = 0; i < ranker->outline_count; i++)
		for (int64_t number = 0; number < ranker->outlines[i].count; number++) {
			float score = ranker->slots[ranker->outlines[i].first_row + number].score;

			if (score > to_beat)
				best[count++] = (struct candidate){ score, i, number };
			if (count == LENGTH(best)) {
				count = keep_best(best, count);
				to_beat = best[count - 1].score;
			}
		}
	count = keep_best(best, count);
	for (size_t i = 0; i < count; i++) {
		packed_add_number(out, ranker->outlines[best[i].outline].page);
		packed_add_number(out, best[i].number);
	}
}

static bool rank(const void *request, void *reply, struct error *err)
{
	const struct rank_request *wanted = request;
	struct ranking *ranking = reply;
	AUTO(ranker) struct ranker ranker = { 0 };

	if (!statement_number(statement_bind("SELECT max(used, 0) FROM word_rows", ""),
			      &ranker.slot_count, err))
		return false;
	ranker.slots = xcalloc((size_t)ranker.slot_count, sizeof(*ranker.slots));
	if (!add_function(err) || !admit_library(&ranker, &wanted->library, err) ||
	    !score_terms(&ranker, &anywhere, &wanted->terms, err) ||
	    !score_terms(&ranker, &in_headings, &wanted->heading_terms, err))
		return false;
	ranking->pages = (int64_t)ranker.outline_count;
	pack_best(&ranker, &ranking->best);
	return true;
}

bool page_index_rank(void *request, void *reply, struct error *err)
{
	return page_file_open(err) && database_read(rank, request, reply, err);
}
