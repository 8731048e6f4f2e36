#include "ketch/cli/help.h"

#include <inttypes.h>

#include "ketch/cli/commands.h"
#include "ketch/cli/keys_help.h"
#include "ketch/cli/output.h"

#define TERM_WIDTH 26

void help_add_row(struct buf *help, const char *term, const char *meaning)
{
	if (strlen(term) > TERM_WIDTH) {
		buf_addf(help, "  %s\n", term);
		term = "";
	}
	buf_addf(help, "  %-*s  %s\n", TERM_WIDTH, term, meaning);
}

void help_add_choices(struct buf *help, const char *const *choices)
{
	for (const char *const *choice = choices; choice && *choice; choice++)
		buf_addf(help, "%s %s", choice == choices ? ":" : ",", *choice);
}

void help_add_backends(struct buf *help, const char *term, enum provider_kind kind)
{
	AUTO(strlist) struct strlist names = provider_names(kind);
	AUTO_FREE char *list = strlist_join(&names, ", ");

	buf_addf(help, "%s%s\n", term, list);
}

/* Such as "all", where the number would mean nothing to a reader. */
static const char *default_word(const struct option *flag)
{
	return flag->fallback == flag->max ? flag->max_word : NULL;
}

static void add_flags(struct buf *help, const struct option *table)
{
	const struct option *flag;

	FOR_EACH_OPTION(flag, table, ADAPTER_CLI)
	{
		AUTO(buf) struct buf term = { 0 }, meaning = { 0 };

		if (flag->letter)
			buf_addf(&term, "-%c, ", flag->letter);
		buf_addf(&term, "%s--%s", flag->letter ? "" : "    ", flag->name);
		if (flag->value_name)
			buf_addf(&term, flag->type == OPTION_OPTIONAL ? "[=%s]" : " %s",
				 flag->value_name);
		buf_add_string(&meaning, flag->help);
		help_add_choices(&meaning, flag->choices);
		if (default_word(flag))
			buf_addf(&meaning, " (default %s)", default_word(flag));
		else if (flag->fallback)
			buf_addf(&meaning, " (default %" PRId64 ")", flag->fallback);
		help_add_row(help, buf_string(&term), buf_string(&meaning));
	}
}

json_object *help_texts_json(const char *const *texts)
{
	json_object *list = json_new_array();

	for (; texts && *texts; texts++)
		json_append(list, json_new_text(span_of(*texts)));
	return list;
}

static json_object *flags_json(const struct option *table)
{
	json_object *list = json_new_array();
	const struct option *flag;

	FOR_EACH_OPTION(flag, table, ADAPTER_CLI)
	{
		json_object *row = json_new_object();

		json_put_string(row, "name", flag->name);
		json_put_optional(row, "value", flag->value_name);
		json_put_string(row, "help", flag->help);
		if (flag->type == OPTION_OPTIONAL)
			json_put_bool(row, "value_is_optional", true);
		if (flag->letter)
			json_put_string(row, "letter", (char[]){ flag->letter, 0 });
		if (flag->choices)
			json_put(row, "choices", help_texts_json(flag->choices));
		if (flag->fallback)
			json_put_int(row, "default", flag->fallback);
		json_put_optional(row, "default_word", default_word(flag));
		json_append(list, row);
	}
	return list;
}

static json_object *command_json(const struct command *command)
{
	json_object *object = json_new_object(), *subcommands = json_new_array();

	for (const struct command *const *sub = command->subcommands; sub && *sub; sub++)
		json_append(subcommands, command_json(*sub));
	json_put_string(object, "name", command->name);
	json_put_optional(object, "arguments", command->args_usage);
	json_put_string(object, "summary", command->summary);
	json_put_optional(object, "details", command->details);
	json_put(object, "flags", flags_json(command->options));
	if (command == &root_command) {
		json_put(object, "global_flags",
			 flags_json(
				 OPTIONS({ .rows = global_options }, { .rows = policy_options })));
		json_put(object, "keys", keys_help_json());
	}
	json_put(object, "examples", help_texts_json(command->examples));
	json_put(object, "commands", subcommands);
	return object;
}

bool help_print(struct invocation *invocation, struct error *err)
{
	const struct command *command = invocation->command;
	AUTO_FREE char *path = strlist_join(&invocation->path, " ");
	AUTO(buf) struct buf help = { 0 };

	if (invocation->json)
		return output_json(command_json(command), err);
	buf_addf(&help, "%s.\n\nUsage: %s ", command->summary, path);
	if (command->args_usage || command->subcommands)
		buf_addf(&help, "%s ", command->args_usage ?: "[COMMAND]");
	buf_add_string(&help, "[FLAGS]\n");
	if (command->details)
		buf_addf(&help, "\n%s", command->details);
	if (command->subcommands)
		buf_add_string(&help, "\nCommands:\n");
	for (const struct command *const *sub = command->subcommands; sub && *sub; sub++)
		help_add_row(&help, (*sub)->name, (*sub)->summary);
	if (command->add_help)
		command->add_help(&help);
	buf_add_string(&help, "\nFlags:\n");
	add_flags(&help, command->options);
	add_flags(&help, global_options);
	if (command == &root_command) {
		buf_add_string(&help, "\nFlags for every command that makes requests:\n");
		add_flags(&help, policy_options);
	}
	if (command->examples)
		buf_add_string(&help, "\nExamples:\n");
	for (const char *const *example = command->examples; example && *example; example++)
		buf_addf(&help, "  %s\n", *example);
	return output_write(buf_span(&help), err);
}

static bool run(struct invocation *invocation, struct error *err)
{
	AUTO(invocation)
	struct invocation topic = { .command = &root_command, .json = invocation->json };

	strlist_add(&topic.path, root_command.name);
	for (size_t i = 0; i < invocation->args.count; i++)
		if (!invocation_descend(&topic, invocation->args.items[i], err))
			return false;
	return help_print(&topic, err);
}

const struct command help_command = {
	.name = "help",
	.args_usage = "[COMMAND...]",
	.summary = "Show the help of a command",
	.examples = EXAMPLES("ketch help config set"),
	.max_args = ANY_NUMBER,
	.without_config = true,
	.run = run,
};
