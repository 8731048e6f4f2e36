/* The shells' scripts know no command or flag. They ask `completion words` at each Tab. */
#include "base/embed.h"
#include "ketch/cli/candidates.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/output.h"

EMBED(completion_for_bash, "packaging/completions/ketch.bash");
EMBED(completion_for_zsh, "packaging/completions/ketch.zsh");
EMBED(completion_for_fish, "packaging/completions/ketch.fish");

static bool bash(struct invocation *invocation, struct error *err)
{
	return output_text("script", completion_for_bash, invocation->json, err);
}

static bool zsh(struct invocation *invocation, struct error *err)
{
	return output_text("script", completion_for_zsh, invocation->json, err);
}

static bool fish(struct invocation *invocation, struct error *err)
{
	return output_text("script", completion_for_fish, invocation->json, err);
}

static bool words(struct invocation *invocation, struct error *err)
{
	AUTO(strlist) struct strlist candidates = candidates_for(&invocation->args);
	AUTO(buf) struct buf lines = { 0 };

	for (size_t i = 0; i < candidates.count; i++)
		buf_addf(&lines, "%s\n", candidates.items[i]);
	return output_text("candidates", buf_string(&lines), invocation->json, err);
}

static const struct command subcommands[] = {
	{ .name = "bash",
	  .summary = "Print the script for bash",
	  .examples = EXAMPLES(
		  "ketch completion bash > ~/.local/share/bash-completion/completions/ketch"),
	  .without_config = true,
	  .run = bash },
	{ .name = "zsh",
	  .summary = "Print the script for zsh",
	  .examples = EXAMPLES("ketch completion zsh > /usr/local/share/zsh/site-functions/_ketch"),
	  .without_config = true,
	  .run = zsh },
	{ .name = "fish",
	  .summary = "Print the script for fish",
	  .examples = EXAMPLES("ketch completion fish > ~/.config/fish/completions/ketch.fish"),
	  .without_config = true,
	  .run = fish },
	{ .name = "words",
	  .args_usage = "-- [WORD...]",
	  .summary = "List what the last word could become, for those scripts",
	  .examples = EXAMPLES("ketch completion words -- scrape --max"),
	  .max_args = ANY_NUMBER,
	  .without_config = true,
	  .run = words },
};

const struct command completion_command = {
	.name = "completion",
	.summary = "Print the script with which a shell completes ketch's words",
	.examples = EXAMPLES("ketch completion bash"),
	.subcommands =
		SUBCOMMANDS(&subcommands[0], &subcommands[1], &subcommands[2], &subcommands[3]),
	.without_config = true,
	.run = help_print,
};
