#include "ketch/crawl/indexing.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "ketch/crawl/account.h"
#include "ketch/log/console.h"
#include "ketch/loop/task.h"
#include "ketch/ops/cache/cache.h"
#include "ketch/ops/search/local_index.h"

#define FAILURES_NAMED_MAX 5

void indexing_release(struct indexing *indexing)
{
	crawl_release(&indexing->crawl);
	package_docs_release(&indexing->package);
	library_entry_release(&indexing->library);
	buf_release(&indexing->former_keys);
	error_release(&indexing->first_failure);
	findings_release(&indexing->notes);
}

bool indexing_aim(struct indexing *indexing, const char *target, struct error *err)
{
	if (indexing->name && !library_check_name(indexing->name, err))
		return false;
	if (!strstr(target, "://") &&
	    !package_docs_find(indexing->client, target, &indexing->package,
			       &indexing->notes.warnings, err))
		return false;
	indexing->options->seed = indexing->package.url ?: target;
	return true;
}

char *indexing_name(const struct indexing *indexing, const char *root)
{
	const char *given = indexing->name ?: indexing->package.name,
		   *place = strstr(root, "//") + 2;

	return given ? xstrdup(given) : xstrndup(place, strlen(place) - 1);
}

static void describe_library(struct indexing *indexing)
{
	struct library_entry *library = &indexing->library;

	library->root = crawl_root(&indexing->crawl);
	library->name = indexing_name(indexing, library->root);
	library->seed = xstrdup(indexing->crawl.seed.text);
	secrets_redact_string(&library->seed);
}

/* The first page settles the name, and the others wait to learn what the library held. */
static bool open_library(struct indexing *indexing, struct error *err)
{
	AUTO(library_list) struct library_list found = { 0 };

	while (indexing->is_opening)
		if (!task_wait((struct wait){ .topic = &indexing->is_opening }, err))
			return false;
	if (indexing->library.name)
		return true;
	describe_library(indexing);
	indexing->is_opening = true;

	bool is_read =
		libraries_find(&(struct library_get){ indexing->library.name, true }, &found, err);
	const struct library_entry *entry = found.entries.items;

	if (entry && strcmp(entry->name, indexing->library.name) == 0)
		indexing->former_keys = TAKE(found.keys);
	indexing->is_opening = false;
	task_announce(&indexing->is_opening);
	return is_read;
}

static bool on_page(void *arg, struct scrape_result *page, enum lead lead, struct error *err)
{
	struct indexing *indexing = arg;

	if (!open_library(indexing, err))
		return false;
	/* To the library, even if the cache had it. */
	if (!page_keys_contain(&indexing->former_keys, page->outcome.key.hex))
		page->outcome.novelty = PAGE_NEW;
	return cache_call_or_fail(&library_put_type,
				  &(struct library_put){ indexing->library, page->outcome.key.hex },
				  err);
}

static void on_failure(void *arg, const struct place *place, const struct error *cause)
{
	struct indexing *indexing = arg;
	AUTO_FREE char *why = account_cause(place->url, cause->message);

	if (!indexing->failures)
		indexing->first_failure = error_copy(cause);
	indexing->has_missed_pages |= cause->refusal != REFUSAL_GONE;
	indexing->may_get_more |= cause->trouble || cause->refusal == REFUSAL_RATE_LIMIT ||
				  (cause->attempts && !cause->refusal); /* a server's error */
	if (++indexing->failures <= FAILURES_NAMED_MAX)
		warnings_add(&indexing->notes.warnings, WARN_PARTIAL_RESULTS, "%s: %s", place->url,
			     why);
}

static void on_warning(void *arg, const char *message)
{
	warnings_add(&((struct indexing *)arg)->notes.warnings, WARN_PARTIAL_RESULTS, "%s",
		     message);
}

static bool on_progress(void *arg, struct error *err)
{
	const struct ledger *ledger = &((struct indexing *)arg)->crawl.ledger;

	console_progress("%" PRId64 " pages, %" PRId64 " queued", ledger_pages(ledger),
			 ledger_queued(ledger));
	return true;
}

static bool fail_as_empty(const struct indexing *indexing, struct error *err)
{
	return indexing->first_failure.kind
		       ? fail_as(err, &indexing->first_failure)
		       : fail(err, ERROR_NOT_FOUND, "found no page there that passes the filters");
}

/* A page that was missed may be the only way to others, so then none is dropped. */
static bool close_library(struct indexing *indexing, int64_t began_at_ms,
			  struct library_list *stored, struct error *err)
{
	struct library_entry *library = &indexing->library;
	bool has_seen_all = !indexing->crawl.stopped && !indexing->has_missed_pages;

	library->is_complete = !indexing->crawl.stopped && !indexing->may_get_more;

	struct library_put put = { *library,
				   .drops_before_ms = has_seen_all && !indexing->keeps_unseen
							      ? began_at_ms
							      : 0 };

	if (!cache_call_or_fail(&library_put_type, &put, err) ||
	    !libraries_find(&(struct library_get){ library->name, true }, stored, err))
		return false;

	const struct library_entry *entry = stored->entries.items;
	int64_t missing = ledger_pages(&indexing->crawl.ledger) - (entry ? entry->pages : 0);

	if (!entry || missing > 0)
		return fail(
			err, ERROR_PRECONDITION,
			"%" PRId64
			" page(s) did not stay in the cache, which was cleared or is too small; raise config cache_max_size",
			missing);
	library->pages = entry->pages;
	library->is_complete = entry->is_complete;
	return true;
}

bool indexing_run(struct indexing *indexing, struct error *err)
{
	struct crawl_observer observer = { on_page, on_failure, on_warning, on_progress, indexing };
	AUTO(library_list) struct library_list stored = { 0 };
	int64_t began_at_ms = wall_clock_ms();

	indexing->options->keeps_to_folder = indexing->options->must_store = true;
	indexing->options->skips_hash = true;
	if (!crawl_open(&indexing->crawl, indexing->client, indexing->options, err))
		return false;

	bool has_run = crawl_run(&indexing->crawl, &observer, err);

	console_clear_progress();
	if (indexing->failures > FAILURES_NAMED_MAX)
		warnings_add(&indexing->notes.warnings, WARN_PARTIAL_RESULTS,
			     "%" PRId64 " more URL(s) failed",
			     indexing->failures - FAILURES_NAMED_MAX);
	if (!has_run || (!indexing->library.name && !fail_as_empty(indexing, err)))
		return false;
	return close_library(indexing, began_at_ms, &stored, err) &&
	       local_index_update(indexing->client->config,
				  &(struct library){ .keys = stored.keys }, &indexing->notes, err);
}
