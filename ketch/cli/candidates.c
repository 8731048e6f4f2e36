#include "ketch/cli/candidates.h"

#include "ketch/cli/commands.h"
#include "ketch/config/settings.h"
#include "ketch/providers/provider.h"

struct offers {
	const char *typed;
	struct span kept; /* the "--flag=" before what is typed */
	struct strlist lines;
};

static const struct {
	const struct command *command;
	const char *setting;
	enum provider_kind kind;
} backends[] = {
	{ &search_command, "backend", PROVIDES_SEARCH },
	{ &code_command, "code_backend", PROVIDES_CODE },
	{ &docs_command, "docs_backend", PROVIDES_DOCS },
};

static void offer(struct offers *offers, const char *word, const char *meaning)
{
	if (span_starts(span_of(word), offers->typed))
		strlist_addf(&offers->lines, "%.*s%s%s%s", SPAN_ARGS(offers->kept), word,
			     meaning ? "\t" : "", meaning ?: "");
}

static void offer_choices(struct offers *offers, const char *const *choices)
{
	for (; choices && *choices; choices++)
		offer(offers, *choices, NULL);
}

static void offer_backends(struct offers *offers, enum provider_kind kind)
{
	AUTO(strlist) struct strlist names = provider_names(kind);

	for (size_t i = 0; i < names.count; i++)
		offer(offers, names.items[i], NULL);
}

/* `usage` is as help shows it. */
static void offer_paths(struct offers *offers, const char *usage)
{
	if (span_find(span_of(usage), "FILE"))
		strlist_add(&offers->lines, ":files");
	else if (span_find(span_of(usage), "DIR"))
		strlist_add(&offers->lines, ":folders");
}

static void offer_setting_values(struct offers *offers, const char *name)
{
	const struct setting *setting = name ? settings_find(name) : NULL;

	if (!setting)
		return;
	offer_choices(offers, setting->type == SETTING_BOOLEAN ? CHOICES("true", "false")
							       : setting->choices);
	FOR_EACH(backend, backends)
		if (strcmp(setting->name, backend->setting) == 0)
			offer_backends(offers, backend->kind);
}

static void offer_flag_values(struct offers *offers, const struct invocation *line)
{
	const struct option *flag = line->lacks_value;

	offer_choices(offers, flag->choices);
	offer_setting_values(offers, flag->setting);
	offer_paths(offers, flag->value_name);
	FOR_EACH(backend, backends)
		if (strcmp(flag->name, "backend") == 0 && line->command == backend->command)
			offer_backends(offers, backend->kind);
}

static void offer_flags(struct offers *offers, const struct command *command)
{
	const struct option *flag;

	FOR_EACH_OPTION(flag, ALL_OPTIONS(command), ADAPTER_CLI)
	offer(offers, option_spell(flag, ADAPTER_CLI).text, flag->help);
}

static void offer_subcommands(struct offers *offers, const struct command *command)
{
	for (const struct command *const *sub = command->subcommands; sub && *sub; sub++)
		offer(offers, (*sub)->name, (*sub)->summary);
}

static void offer_topics(struct offers *offers, const struct strlist *path)
{
	AUTO(invocation) struct invocation topic = { .command = &root_command };
	AUTO(error) struct error unknown = { 0 };

	for (size_t i = 0; i < path->count; i++)
		if (!invocation_descend(&topic, path->items[i], &unknown))
			return;
	offer_subcommands(offers, topic.command);
}

static void offer_arguments(struct offers *offers, const struct invocation *line)
{
	const struct command *command = line->command;

	if (line->args.count == 0)
		offer_subcommands(offers, command);
	if (line->args.count >= command->max_args)
		return;
	if (command == &help_command)
		offer_topics(offers, &line->args);
	else if (!span_starts(span_of(command->args_usage), "KEY"))
		offer_paths(offers, command->args_usage);
	else if (line->args.count)
		offer_setting_values(offers, line->args.items[0]);
	else
		for (const struct setting *setting = settings_all(); setting->name; setting++)
			offer(offers, setting->name, setting->help);
}

struct strlist candidates_for(const struct strlist *words)
{
	const char *last = words->count ? words->items[words->count - 1] : "";
	struct offers offers = { .typed = last, .kept = SPAN("") };
	AUTO(strlist) struct strlist finished = { 0 };
	AUTO(invocation) struct invocation line = { 0 };
	AUTO(error) struct error mistake = { 0 };

	for (size_t i = 0; i + 1 < words->count; i++)
		strlist_add(&finished, words->items[i]);

	bool is_flag = last[0] == '-' && !strlist_contains(&finished, "--");
	const char *equals = is_flag ? strchr(last, '=') : NULL;

	if (equals) {
		strlist_add_span(&finished, (struct span){ last, (size_t)(equals - last) });
		offers.typed = equals + 1;
		offers.kept = (struct span){ last, (size_t)(offers.typed - last) };
	}
	strlist_add_owned(&finished, NULL);

	/* An unfinished line seldom parses, but the parser keeps what it has understood. */
	if (!invocation_parse(&line, &root_command, finished.items, &mistake) && line.lacks_value)
		offer_flag_values(&offers, &line);
	else if (!is_flag)
		offer_arguments(&offers, &line);
	else if (!equals)
		offer_flags(&offers, line.command);
	return offers.lines;
}
