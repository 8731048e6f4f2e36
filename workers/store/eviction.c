#include "workers/store/eviction.h"

#include "base/clock.h"
#include "workers/store/database.h"
#include "workers/store/libraries.h"
#include "workers/store/page_index.h"

static int64_t last_read;

void eviction_note_read(int64_t page)
{
	last_read = page;
}

void eviction_record_use(void)
{
	if (!last_read || !database || sqlite3_db_readonly(database, "main"))
		return;

	AUTO(statement)
	sqlite3_stmt *update = statement_bind(
		"UPDATE pages SET used_at_ms = ? WHERE id = ? AND used_at_ms < " USED_FOR_EVER,
		"ii", wall_clock_ms(), TAKE(last_read));

	/* Not worth a wait or a warning: at worst the page is evicted a little early. */
	database_wait_for_locks(false);
	statement_next(update);
	database_wait_for_locks(true);
}

bool eviction_fail_as_too_large(struct error *err)
{
	return fail(err, ERROR_VALIDATION,
		    "the page is larger than the whole cache; raise config cache_max_size");
}

#define OLDEST_PAGE                                                                                \
	" FROM pages WHERE id != ? AND used_at_ms < " USED_FOR_EVER                                \
	" ORDER BY used_at_ms, id LIMIT 1"

/* The time is 0 if no page is left. RETURNING would need SQLite 3.35. */
static bool evict_oldest(int64_t spared, int64_t *used_at_ms, struct error *err)
{
	static const char find[] = "SELECT used_at_ms" OLDEST_PAGE;
	static const char evict[] = "DELETE FROM pages WHERE id = (SELECT id" OLDEST_PAGE ")";

	return statement_number(statement_bind(find, "i", spared), used_at_ms, err) &&
	       statement_run(statement_bind(evict, "i", spared), err);
}

/* Whatever else is left belongs to a library. */
static bool fail_as_full(int64_t spared, struct error *err)
{
	int64_t has_others;

	if (!statement_number(statement_bind("SELECT 1 FROM pages WHERE id != ?", "i", spared),
			      &has_others, err))
		return false;
	return has_others
		       ? fail(err, ERROR_PRECONDITION,
			      "indexed libraries fill it; raise config cache_max_size, or run: ketch docs index --remove NAME")
		       : eviction_fail_as_too_large(err);
}

bool evict_down_to(int64_t max_bytes, int64_t spared, struct eviction *eviction, struct error *err)
{
	int64_t block_size, blocks, free_blocks, used_at_ms;

	if (!statement_number(statement_bind("PRAGMA page_size", ""), &block_size, err) ||
	    !statement_number(statement_bind("PRAGMA page_count", ""), &blocks, err))
		return false;
	if (blocks * block_size <= max_bytes)
		return true;
	do {
		if (!page_index_tidy(err) ||
		    !statement_number(statement_bind("PRAGMA freelist_count", ""), &free_blocks,
				      err))
			return false;
		if ((blocks - free_blocks) * block_size <= max_bytes)
			break;
		if (!evict_oldest(spared, &used_at_ms, err))
			return false;
		if (!used_at_ms && spared)
			return fail_as_full(spared, err);
		eviction->used_at_ms = MAX(eviction->used_at_ms, used_at_ms);
	} while (used_at_ms);
	return database_run("PRAGMA incremental_vacuum", err);
}
