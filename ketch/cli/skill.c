#include "ketch/cli/commands.h"
#include "ketch/cli/output.h"

__asm__(".pushsection .rodata\n"
	"skill_text: .incbin \"packaging/skill/SKILL.md\"\n"
	".byte 0\n"
	".popsection");
extern const char skill_text[] __attribute__((visibility("hidden")));

static bool run(struct invocation *invocation, struct error *err)
{
	if (!invocation->json)
		return output_write(span_of(skill_text), err);

	json_object *object = json_new_object();

	json_put_string(object, "skill", skill_text);
	return output_json(object, err);
}

const struct command skill_command = {
	.name = "skill",
	.summary = "Print the skill that teaches an agent to use ketch",
	.examples = EXAMPLES("ketch skill > ~/.claude/skills/ketch/SKILL.md"),
	.without_config = true,
	.run = run,
};
