#include "ketch/ops/scrape/extract.h"

#include "base/input_type.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/pages.h"
#include "ketch/cli/url_list.h"

static const struct flag flag_url = { "url", FLAG_STRING, "URL",
				      "Where the document came from; links resolve against it" };
static const struct flag flag_type = { "type", FLAG_CHOICE, "TYPE",
				       "What the document is, whatever its name says",
				       .choices = input_type_names };

static void get(void *arg, size_t index, struct scrape_result *result)
{
	const struct invocation *invocation = arg;
	const char *path = invocation->args.count ? invocation->args.items[index] : "-";
	struct extract_request request = {
		.path = strcmp(path, "-") == 0 ? NULL : path,
		.url = flag_value(invocation, &flag_url),
		.type = flag_value(invocation, &flag_type),
		.selector = flag_value(invocation, &flag_select),
		.pages = flag_value(invocation, &flag_pages),
		.shaping = flags_shaping(invocation),
	};

	extract_input(&invocation->config, &request, result);
}

static bool run(struct invocation *invocation, struct error *err)
{
	const char *url = flag_value(invocation, &flag_url);
	struct shaping shaping = flags_shaping(invocation);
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
	       convert_check(flag_value(invocation, &flag_select),
			     flag_value(invocation, &flag_pages), err) &&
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
	.flags = FLAGS(&flag_url, &flag_type, &flag_select, &flag_pages, READING_FLAGS,
		       &flag_extract_mode, &flag_quiet, &flag_concurrency, &flag_fail),
	.max_args = ANY_NUMBER,
	.run = run,
};
