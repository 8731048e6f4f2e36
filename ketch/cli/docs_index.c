/* `docs index`: builds, lists and removes the libraries of the local index. */
#include <inttypes.h>

#include "ketch/cli/commands.h"
#include "ketch/cli/map.h"
#include "ketch/cli/output.h"
#include "ketch/crawl/account.h"
#include "ketch/crawl/indexing.h"
#include "ketch/crawl/options.h"
#include "ketch/log/console.h"

static bool list(const struct invocation *invocation, struct error *err)
{
	AUTO(library_list) struct library_list all = { 0 };
	AUTO(json) json_object *array = json_new_array();
	AUTO(buf) struct buf out = { 0 };

	if (!libraries_find(&(struct library_get){ 0 }, &all, err))
		return false;
	for (size_t i = 0; i < all.entries.count; i++) {
		const struct library_entry *entry = (struct library_entry *)all.entries.items + i;
		json_object *shown = library_json(entry);

		json_append(array, shown);
		buf_addf(&out, "%s\t%s\t%" PRId64 " pages\t%s%s\n", json_text(shown, "library"),
			 json_text(shown, "root"), entry->pages, json_text(shown, "indexed_at"),
			 entry->is_complete ? "" : "\tincomplete");
	}
	if (invocation->json)
		return output_json(TAKE(array), err);
	if (!all.entries.count)
		console_say("No library is indexed; run: ketch docs index URL");
	return output_write(buf_span(&out), err);
}

static bool remove_one(const struct invocation *invocation, struct error *err)
{
	AUTO(library_list) struct library_list found = { 0 };

	if (!library_remove(invocation->args.items[0], &found, err))
		return false;

	json_object *facts = json_new_object();

	json_put_string(facts, "removed", ((struct library_entry *)found.entries.items)->name);
	return output_facts(facts, invocation->json, err);
}

static void warn(const struct indexing *indexing)
{
	for (size_t i = 0; i < indexing->notes.warnings.count; i++)
		console_warn("%s", indexing->notes.warnings.items[i].message);
}

static bool rehearse(struct invocation *invocation, struct indexing *indexing, struct error *err)
{
	struct map_request request = { indexing->options, .limit = indexing->options->max_pages };
	AUTO(map) struct map map = { 0 };

	warn(indexing);
	indexing->options->cache_use = CACHE_BYPASS;
	if (!map_run(&map, indexing->client, &request, err))
		return false;

	AUTO_FREE char *root = crawl_root(&map.crawl), *name = indexing_name(indexing, root);

	return map_print(invocation, &map, name, err);
}

static bool report(const struct invocation *invocation, const struct indexing *indexing,
		   struct error *err)
{
	json_object *facts = library_json(&indexing->library);

	json_object_object_del(facts, "indexed_at");
	account_put(facts, &indexing->crawl);
	if (!invocation->json && !json_object_get_int64(json_member(facts, "skipped")))
		json_object_object_del(facts, "skipped_by_reason");
	return output_facts(facts, invocation->json, err);
}

static bool build(struct invocation *invocation, struct error *err)
{
	AUTO(crawl_options) struct crawl_options options = { 0 };
	AUTO(client) struct client client = { 0 };
	AUTO(indexing)
	struct indexing indexing = { &client, &options, given_text(&invocation->given, "name") };

	if (!map_prepare(invocation, &client, &options, err) ||
	    !indexing_aim(&indexing, invocation->args.items[0], err))
		return false;
	if (given_is_on(&invocation->given, "dry-run"))
		return rehearse(invocation, &indexing, err);

	bool has_run = indexing_run(&indexing, err);

	if (has_run || indexing.library.name)
		warn(&indexing);
	if (!has_run && ledger_pages(&indexing.crawl.ledger))
		error_add_cause(
			err, "the %" PRId64 " pages so far are kept, and the same command goes on",
			ledger_pages(&indexing.crawl.ledger));
	return has_run && report(invocation, &indexing, err) &&
	       (!indexing.failures || !given_is_on(&invocation->given, "fail") ||
		fail_as(err, &indexing.first_failure));
}

static bool run(struct invocation *invocation, struct error *err)
{
	const struct given *given = &invocation->given;
	bool lists = given_is_on(given, "list"), removes = given_is_on(given, "remove");

	if (lists + removes + given_is_on(given, "dry-run") > 1)
		return fail(err, ERROR_VALIDATION,
			    "use only one of --list, --remove and --dry-run");
	if (lists)
		return invocation->args.count
			       ? fail(err, ERROR_VALIDATION, "--list takes no argument")
			       : list(invocation, err);
	if (invocation->args.count != 1)
		return fail(
			err, ERROR_VALIDATION,
			"give one URL or name, or --list; to search for words that start with \"index\", put -- before them");
	return removes ? remove_one(invocation, err) : build(invocation, err);
}

const struct command docs_index_command = {
	.name = "index",
	.args_usage = "[URL|PACKAGE]",
	.summary = "Read a site's docs into the local index, as a library",
	.details =
		"It crawls the URL's folder to its end. A package is NAME or NAME@VERSION, perhaps\n"
		"after npm:, pypi: or crates:. Then ask with: ketch docs --library NAME QUERY\n",
	.examples = EXAMPLES("ketch docs index --name python https://docs.python.org/3/",
			     "ketch docs index --dry-run pypi:httpx", "ketch docs index --list",
			     "ketch docs index --remove python"),
	.options = index_option_table,
	.max_args = ANY_NUMBER,
	.run = run,
};
