#include "ketch/ops/scrape/extract.h"

#include "ketch/cli/commands.h"
#include "ketch/cli/file_list.h"
#include "ketch/cli/pages.h"
#include "ketch/cli/url_list.h"
#include "ketch/log/console.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/scrape/options.h"

struct extraction {
	const struct invocation *invocation;
	const struct file_list *files;
	size_t converted, skipped, failed;
};

static void get(void *arg, size_t index, struct scrape_result *result)
{
	struct extraction *extraction = arg;
	const struct invocation *invocation = extraction->invocation;
	const char *path = extraction->files->paths.items[index];
	AUTO_FREE char *drop = options_drop(&invocation->given);
	struct extract_request request = {
		.path = strcmp(path, "-") == 0 ? NULL : path,
		.url = given_value(&invocation->given, "url"),
		.type = given_value(&invocation->given, "type"),
		.selector = given_value(&invocation->given, "select"),
		.drop = drop,
		.pages = given_value(&invocation->given, "pages"),
		.shaping = options_shaping(&invocation->given, &invocation->config),
	};

	extract_input(&invocation->config, &request, result);
}

/* What cannot be read is only skipped, unless --fail makes it decide the exit status. */
static void tally(void *arg, const struct scrape_result *result)
{
	struct extraction *extraction = arg;

	if (!result->error.kind)
		extraction->converted++;
	else if (result->error.kind == ERROR_VALIDATION && !result->fails_batch &&
		 !given_is_on(&extraction->invocation->given, "fail"))
		extraction->skipped++;
	else
		extraction->failed++;
}

static bool print_files(struct invocation *invocation, const struct file_list *files,
			struct error *err)
{
	struct extraction extraction = { invocation, files, .skipped = files->passed_over };
	struct page_source source = {
		.count = files->paths.count,
		.is_batch = files->has_folder || files->paths.count > 1,
		.get = get,
		.tally = tally,
		.arg = &extraction,
		.names = files->names.items,
	};

	if (!files->paths.count)
		return fail(err, ERROR_NOT_FOUND, "there is no file to read in %s",
			    invocation->args.items[0]);

	bool printed = pages_print(invocation, &source, err);

	if (files->has_folder)
		console_say("%zu converted, %zu skipped, %zu failed", extraction.converted,
			    extraction.skipped, extraction.failed);
	return printed;
}

static bool run(struct invocation *invocation, struct error *err)
{
	const char *url = given_value(&invocation->given, "url");
	struct shaping shaping = options_shaping(&invocation->given, &invocation->config);
	AUTO_FREE char *drop = options_drop(&invocation->given);
	AUTO(url) struct url base = { 0 };
	AUTO(file_list) struct file_list files = { 0 };

	if (invocation->args.count == 0 && !stdin_has_input())
		return fail(
			err, ERROR_VALIDATION,
			"no document was given; try: ketch extract page.html, or pipe one to it");
	if (url && !url_parse(&base, url, err))
		return fail_within(err, "--url");
	return file_list_read(&files, &invocation->args, given_value(&invocation->given, "out"),
			      err) &&
	       shaping_check(&shaping, false, files.paths.count, err) &&
	       convert_check(given_value(&invocation->given, "select"),
			     given_value(&invocation->given, "pages"), err) &&
	       convert_check(drop, NULL, err) && print_files(invocation, &files, err);
}

const struct command extract_command = {
	.name = "extract",
	.args_usage = "[FILE | FOLDER]...",
	.summary = "Turn local documents into Markdown",
	.details =
		"Reads stdin if no file is named. A file's ending gives its type; without one that is\n"
		"known, its bytes do. Uses neither the network nor the cache. Of a folder it\n"
		"converts every file that it can, and names the rest.\n",
	.examples =
		EXAMPLES("ketch extract --url https://example.com/a < page.html",
			 "ketch extract --json docs/*.html", "ketch extract --out markdown docs"),
	.options = extract_option_table,
	.max_args = ANY_NUMBER,
	.run = run,
};
