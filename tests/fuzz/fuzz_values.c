/* The small parsers, each of which gets the whole input. */
#include "base/base64.h"
#include "base/clock.h"
#include "base/page_ranges.h"
#include "base/quantity.h"
#include "base/words.h"
#include "ipc/export.h"
#include "ketch/crawl/replay.h"
#include "ketch/ops/net/retry_after.h"
#include "ketch/ops/tags/tag_transfer.h"
#include "ketch/providers/catalogs/arxiv_query.h"
#include "tests/fuzz/fuzz.h"
#include "workers/extract/export.h"

static void check_base64(struct span bytes, const char *text)
{
	AUTO(buf) struct buf encoded = { 0 }, decoded = { 0 };

	base64_add(&encoded, bytes);

	bool decodes = base64_add_decoded(&decoded, buf_string(&encoded));

	assert(decodes && decoded.len == bytes.len);
	assert(memcmp(buf_string(&decoded), bytes.data, bytes.len) == 0);
	if (base64_add_decoded(&decoded, text))
		assert(decoded.len <= 2 * bytes.len);
}

static void check_query(struct span input)
{
	AUTO_FREE char *query = take_line(&input);
	AUTO_FREE char *for_arxiv = arxiv_query(query, "ti");
	AUTO_FREE char *for_index = words_for_index(span_of(query));
	AUTO(strlist) struct strlist terms = words_of_query(span_of(query));

	assert(utf8_is_valid(span_of(for_arxiv)) && utf8_is_valid(span_of(for_index)));
	for (size_t i = 0; i < terms.count; i++)
		assert(!strchr(terms.items[i], '"'));
}

static void check_headers(struct span input)
{
	AUTO(fetch_reply) struct fetch_reply reply = { 0 };

	strlist_add_split(&reply.headers, input, '\n');
	assert(retry_after_ms(&reply) >= -1);
}

static void check_journal(struct span input)
{
	struct ledger ledger = { 0 };
	struct strlist none = { 0 };
	AUTO(error) struct error err = { 0 };

	ledger_init(&ledger, 3, 0);

	bool replays = scope_init(&ledger.scope, "example.com", &none, &none, &err);
	struct queues *queues = &ledger.frontier.queues;
	int64_t queued = 0;

	while (replays && input.len)
		replays = replay_line(&ledger, span_cut(&input, '\n'));
	for (struct queue *queue; (queue = TAILQ_FIRST(&queues->listed)); queued++)
		frontier_move(&ledger.frontier, queues_first(queues, queue), FATE_NEW);
	assert(ledger_queued(&ledger) == 0 && queued <= ledger.frontier.count);
	ledger_release(&ledger);
}

static void check_cache_import(struct span input)
{
	AUTO(export_read) struct export_read request = { 0 };
	AUTO(export_lines) struct export_lines lines = { 0 };
	AUTO(error) struct error err = { 0 };

	buf_add_span(&request.text, input);
	if (export_read_lines(&request, &lines, &err))
		check_message(&export_lines_type, &lines);
}

static void check_tag_import(struct span input)
{
	static struct config config;
	AUTO(tag_import) struct tag_import import = { &config };
	AUTO(error) struct error err = { 0 };

	if (!config.defaults && !config_load(&config, &err))
		abort();
	if (tag_import_read(&import, input, &err))
		check_message(&bookmarks_put_type, &import.put);
	else
		assert(err.kind == ERROR_VALIDATION);
}

void fuzz(struct span input)
{
	AUTO_FREE char *text = span_dup(input);
	AUTO(error) struct error err = { 0 };
	int64_t number;

	/* So that adding the time of day cannot overflow. */
	if (duration_parse(text, &number, &err) || size_parse(text, &number, &err))
		assert(number >= 0 && number < INT64_MAX / 2);
	if (timestamp_parse(text, &number))
		free(timestamp_text(number));
	if (page_ranges_check(text, &err))
		assert(!page_ranges_contain(text, 0));
	check_base64(input, text);
	check_query(input);
	check_headers(input);
	check_journal(input);
	check_tag_import(input);
	check_cache_import(input);
}
