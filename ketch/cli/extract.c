#include "ketch/ops/scrape/extract.h"

#include "ketch/cli/commands.h"
#include "ketch/cli/pages.h"
#include "ketch/cli/url_list.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/scrape/options.h"

static void get(void *arg, size_t index, struct scrape_result *result)
{
	const struct invocation *invocation = arg;
	const char *path = invocation->args.count ? invocation->args.items[index] : "-";
	struct extract_request request = {
		.path = strcmp(path, "-") == 0 ? NULL : path,
		.url = given_value(&invocation->given, "url"),
		.type = given_value(&invocation->given, "type"),
		.selector = given_value(&invocation->given, "select"),
		.pages = given_value(&invocation->given, "pages"),
		.shaping = options_shaping(&invocation->given, &invocation->config),
	};

	extract_input(&invocation->config, &request, result);
}

static bool run(struct invocation *invocation, struct error *err)
{
	const char *url = given_value(&invocation->given, "url");
	struct shaping shaping = options_shaping(&invocation->given, &invocation->config);
	AUTO(url) struct url base = { 0 };
	struct page_source source = {
		.count = MAX(invocation->args.count, 1),
		.is_batch = invocation->args.count > 1,
		.get = get,
		.arg = invocation,
	};

	if (invocation->args.count == 0 && !stdin_has_input())
		return fail(
			err, ERROR_VALIDATION,
			"no document was given; try: ketch extract page.html, or pipe one to it");
	if (url && !url_parse(&base, url, err))
		return fail_within(err, "--url");
	return shaping_check(&shaping, false, source.count, err) &&
	       convert_check(given_value(&invocation->given, "select"),
			     given_value(&invocation->given, "pages"), err) &&
	       pages_print(invocation, &source, err);
}

const struct command extract_command = {
	.name = "extract",
	.args_usage = "[FILE...]",
	.summary = "Turn local documents into Markdown",
	.details =
		"Reads stdin if no file is named. A file's ending gives its type; without one that is\n"
		"known, its bytes do. Uses neither the network nor the cache.\n",
	.examples = EXAMPLES("ketch extract --url https://example.com/a < page.html",
			     "ketch extract --json docs/*.html"),
	.options = extract_option_table,
	.max_args = ANY_NUMBER,
	.run = run,
};
