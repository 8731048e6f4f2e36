#include "ketch/ops/pages/cache.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "ipc/passages.h"
#include "ketch/config/paths.h"
#include "ketch/console.h"
#include "ketch/ops/output/spill.h"
#include "ketch/supervisor/service.h"

#define STORE_TIMEOUT_MS (15 * SECOND_MS)
#define LONG_TIMEOUT_MS (5 * MINUTE_MS)

/* After trouble the cache rests, so that a long run is neither slowed nor left without it. */
#define REST_MS MINUTE_MS

static const struct record_type *const store_replies[] = {
	&page_type,    &eviction_type,	    &note_type,	       &fresh_keys_type, &index_batch_type,
	&ranking_type, &found_passage_type, &pages_usage_type, &done_type,	 &failure_type,
	NULL,
};

static struct service page_store = { .program = "ketch-store", .replies = store_replies };
static int64_t rests_until_ms, evicted_up_to_ms;

static char *database_path(void)
{
	AUTO_FREE char *folder = path_of_pages();

	return folder ? xasprintf("%s/%s", folder, PAGES_FILE_NAME) : NULL;
}

static bool fail_as_homeless(struct error *err)
{
	return fail(err, ERROR_PRECONDITION,
		    "there is no folder for the page cache; set HOME or KETCH_CACHE_DIR");
}

/* The worker cannot make its folder, and follows no link on the way to it. */
static bool prepare_folder(struct error *err)
{
	AUTO_FREE char *folder = path_of_pages();

	if (!folder)
		return fail_as_homeless(err);
	if (!path_make_folder(folder, err))
		return fail(
			err, ERROR_INTERNAL,
			"cannot use the page cache: %s; point KETCH_CACHE_DIR at a folder that you can write",
			err->message);

	AUTO_FREE char *resolved = realpath(folder, NULL);

	service_set_argument(&page_store, resolved ?: folder);
	return true;
}

static bool call_store(const struct request *request, void *reply, struct error *err)
{
	if (!page_store.worker && !prepare_folder(err))
		return false;
	if (service_call(&page_store, request, reply, err))
		return true;
	if (err->kind == ERROR_NOT_FOUND || err->kind == ERROR_CANCELLED)
		return false;
	return fail(err, err->kind, "cannot use the page cache %s/%s: %s%s", page_store.argument,
		    PAGES_FILE_NAME, err->message,
		    err->kind == ERROR_INTERNAL
			    ? "; if it is writable and the disk has room, run: ketch cache clear"
			    : "");
}

static bool try_store(const struct request *request, void *reply)
{
	static bool warned;
	AUTO(error) struct error err = { 0 };

	if (monotonic_ms() < rests_until_ms)
		return false;
	if (call_store(request, reply, &err))
		return true;
	if (err.kind == ERROR_NOT_FOUND || err.kind == ERROR_CANCELLED)
		return false;
	if (!warned)
		console_warn("%s", err.message);
	warned = true;
	/* A worker that died is simply replaced, unless its successors fare no better. */
	if (page_store.worker ? err.kind != ERROR_PRECONDITION : page_store.failures_in_a_row != 1)
		rests_until_ms = monotonic_ms() + REST_MS;
	return false;
}

bool cache_get(const struct page_get *wanted, struct page *page)
{
	return try_store(&(struct request){ &page_get_type, wanted, &page_type, STORE_TIMEOUT_MS },
			 page);
}

char *cache_find_url(const char *digits)
{
	AUTO(page) struct page page = { 0 };

	return cache_get(&(struct page_get){ (char *)digits, .is_prefix = true }, &page)
		       ? TAKE(page.url)
		       : NULL;
}

void cache_put(const struct config *config, const struct digest *key, const struct page *page)
{
	struct page_put put = { (char *)key->hex, config_number(config, "cache_max_size"), *page };
	struct eviction eviction = { 0 };

	try_store(&(struct request){ &page_put_type, &put, &eviction_type, STORE_TIMEOUT_MS },
		  &eviction);
	evicted_up_to_ms = MAX(evicted_up_to_ms, eviction.used_at_ms);
}

bool cache_has_evicted_since(int64_t wall_ms)
{
	return evicted_up_to_ms >= wall_ms;
}

bool cache_get_note(const struct digest *key, struct note *note)
{
	struct note_get wanted = { (char *)key->hex };

	return try_store(&(struct request){ &note_get_type, &wanted, &note_type, STORE_TIMEOUT_MS },
			 note);
}

void cache_put_note(const struct config *config, const struct digest *key, struct span text)
{
	AUTO(note_put)
	struct note_put put = { xstrdup(key->hex),
				config_number(config, "cache_max_size"),
				{ wall_clock_ms() } };

	buf_add_span(&put.note.text, text);
	if (text.len <= NOTE_MAX_BYTES)
		try_store(&(struct request){ &note_put_type, &put, &done_type, STORE_TIMEOUT_MS },
			  NULL);
}

bool cache_is_fresh(int64_t stored_at_ms, int64_t lifetime_ms)
{
	int64_t age_ms = wall_clock_ms() - stored_at_ms;

	return age_ms >= 0 && age_ms < lifetime_ms;
}

bool cache_exists(void)
{
	AUTO_FREE char *path = database_path();

	return path && access(path, F_OK) == 0;
}

bool cache_call(const struct record_type *type, const void *record,
		const struct record_type *reply_type, void *reply, struct error *err)
{
	return call_store(&(struct request){ type, record, reply_type, LONG_TIMEOUT_MS }, reply,
			  err);
}

bool cache_find_fresh(const struct config *config, const struct buf *keys, struct fresh_keys *fresh,
		      struct error *err)
{
	struct fresh_get wanted = { config_number(config, "cache_ttl"), *keys };

	return !keys->len || !cache_exists() ||
	       cache_call(&fresh_get_type, &wanted, &fresh_keys_type, fresh, err);
}

static int64_t file_size(const char *path, const char *suffix)
{
	AUTO_FREE char *name = xasprintf("%s%s", path, suffix);
	struct stat status;

	return stat(name, &status) == 0 ? status.st_size : 0;
}

bool cache_measure(struct cache_usage *usage, struct error *err)
{
	struct request count = { &pages_count_type, NULL, &pages_usage_type, STORE_TIMEOUT_MS };
	struct pages_usage counted = { 0 };

	*usage = (struct cache_usage){ .path = database_path() };
	if (!usage->path)
		return fail_as_homeless(err);
	usage->size_bytes = file_size(usage->path, "") + file_size(usage->path, "-wal");
	if (usage->size_bytes && !call_store(&count, &counted, err)) {
		usage->busy = err->kind == ERROR_PRECONDITION && page_store.worker;
		return usage->busy;
	}
	usage->entries = counted.entries;
	return true;
}

bool cache_clear(struct error *err)
{
	AUTO_FREE char *path = database_path();

	if (!path)
		return fail_as_homeless(err);
	spill_clear();
	return access(path, F_OK) < 0 || cache_call(&pages_clear_type, NULL, &done_type, NULL, err);
}
