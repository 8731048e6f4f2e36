#include "ketch/ops/search/local_index.h"

#include <inttypes.h>

#include "ipc/passages.h"
#include "ketch/log/console.h"
#include "ketch/loop/fanout.h"
#include "ketch/loop/task.h"
#include "ketch/ops/cache/cache.h"
#include "ketch/supervisor/parser.h"

#define PAGES_AT_ONCE 8
#define PASSES_MAX 4

struct indexing {
	struct findings *findings;
	struct index_item *items;
	struct error failure; /* that is no page's own fault */
};

static void warn(struct findings *findings, const char *what, const char *why)
{
	warnings_add(&findings->warnings, WARN_INDEX_INCOMPLETE, "%s: %s", what, why);
}

/* A page that defeats the parser is indexed as empty, so that it is not tried for ever. */
static size_t cut_page(void *arg, size_t index)
{
	struct indexing *indexing = arg;
	struct index_item *item = &indexing->items[index];
	struct request request = { &passages_request_type, &item->text, &passage_list_type };
	AUTO(error) struct error err = { 0 };

	if (parser_call(&extract_parser, &request, &item->cut, &err))
		buf_release(&item->text.markdown);
	else if (err.kind == ERROR_UPSTREAM && err.trouble != TROUBLE_LOCAL)
		warn(indexing->findings, item->url, err.message);
	else if (!indexing->failure.kind)
		indexing->failure = TAKE(err);
	return 0;
}

static bool index_pages(const struct config *config, const struct records *items,
			struct findings *findings, struct eviction *eviction, struct error *err)
{
	struct indexing indexing = { findings, items->items };
	struct index_put put = { config_number(config, "cache_max_size"), *items };
	bool is_cut = fanout_run(
		&(struct fanout){ items->count, PAGES_AT_ONCE, &indexing, cut_page }, err);
	AUTO(error) struct error failure = indexing.failure;

	return is_cut && (!failure.kind || fail_as(err, &failure)) &&
	       cache_call(&index_put_type, &put, &eviction_type, eviction, err);
}

/* It goes from the newest page back, so a crawl that is running cannot keep it from ending. */
static bool run_pass(const struct config *config, const struct library *library,
		     struct findings *findings, bool *has_evicted, struct error *err)
{
	struct unindexed_get wanted = { .library = *library };
	int64_t done = 0, total = 0;

	for (;;) {
		AUTO(unindexed_pages) struct unindexed_pages batch = { 0 };
		struct eviction eviction;

		if (!cache_call(&unindexed_get_type, &wanted, &unindexed_pages_type, &batch, err))
			return false;
		if (!batch.cursor || (wanted.cursor && batch.cursor >= wanted.cursor))
			return true;
		wanted.cursor = batch.cursor;
		total = MAX(total, batch.total);
		console_progress("indexing %" PRId64 "/%" PRId64 " pages", done, total);
		if (!index_pages(config, &batch.items, findings, &eviction, err))
			return fail_within(err, "%" PRId64 " left out of this search",
					   MAX(total - done, 1));
		done += (int64_t)batch.items.count;
		*has_evicted |= eviction.used_at_ms != 0;
	}
}

/* Making room can empty the index, which then takes another pass over the pages that are left. */
static bool index_all(const struct config *config, const struct library *library,
		      struct findings *findings, struct error *err)
{
	for (int pass = 0; pass < PASSES_MAX; pass++) {
		bool has_evicted = false;

		if (!run_pass(config, library, findings, &has_evicted, err))
			return false;
		if (!has_evicted)
			break;
		if (pass == 0)
			warn(findings, "the index pushed pages out of the cache",
			     "raise config cache_max_size to keep them");
	}
	return true;
}

bool local_index_update(const struct config *config, const struct library *library,
			struct findings *findings, struct error *err)
{
	static bool is_running; /* a second caller would only repeat the work */

	while (is_running)
		if (!task_wait((struct wait){ .topic = &is_running }, err))
			return false;
	is_running = true;
	if (!index_all(config, library, findings, err) && err->kind != ERROR_CANCELLED)
		warn(findings, "some cached pages are not indexed yet", err->message);
	is_running = false;
	task_announce(&is_running);
	console_clear_progress();
	return task_check(err);
}
