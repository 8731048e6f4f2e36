#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/output.h"

static const struct flag flag_version = { "version", .help = "Show the version", .letter = 'v' };

static bool run(struct invocation *invocation, struct error *err)
{
	if (flag_is_on(invocation, &flag_version))
		return output_write(SPAN("ketch " KETCH_VERSION "\n"), err);
	return help_print(invocation, err);
}

const struct command root_command = {
	.name = "ketch",
	.summary = "Read the web as clean Markdown, through sandboxed workers",
	.examples = EXAMPLES("ketch scrape https://example.com", "ketch extract < page.html",
			     "ketch help scrape"),
	.flags = FLAGS(&flag_version),
	.subcommands = SUBCOMMANDS(&scrape_command, &extract_command, &cache_command,
				   &config_command, &version_command, &help_command),
	.without_config = true,
	.run = run,
};
