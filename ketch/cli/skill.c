#include "base/embed.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/output.h"

EMBED(skill_text, "packaging/skill/SKILL.md");

static bool run(struct invocation *invocation, struct error *err)
{
	return output_text("skill", skill_text, invocation->json, err);
}

const struct command skill_command = {
	.name = "skill",
	.summary = "Print the skill that teaches an agent to use ketch",
	.examples = EXAMPLES("ketch skill > ~/.claude/skills/ketch/SKILL.md"),
	.without_config = true,
	.run = run,
};
