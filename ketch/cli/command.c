#include "ketch/cli/command.h"

#include "base/alloc.h"
#include "base/quantity.h"
#include "base/url.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/url_list.h"
#include "ketch/cli/url_table.h"
#include "ketch/common/suggest.h"

void invocation_release(struct invocation *invocation)
{
	strlist_release(&invocation->path);
	strlist_release(&invocation->args);
	free(invocation->given);
	config_release(&invocation->config);
	*invocation = (struct invocation){ 0 };
}

static const struct given_flag *last_given(const struct invocation *invocation,
					   const struct flag *flag)
{
	for (size_t i = invocation->given_count; i-- > 0;)
		if (invocation->given[i].flag == flag)
			return &invocation->given[i];
	return NULL;
}

const char *flag_text(const struct invocation *invocation, const struct flag *flag)
{
	const struct given_flag *given = last_given(invocation, flag);

	return given ? given->text : NULL;
}

const char *flag_value(const struct invocation *invocation, const struct flag *flag)
{
	const char *text = flag_text(invocation, flag);

	return text && *text ? text : NULL;
}

int64_t flag_number(const struct invocation *invocation, const struct flag *flag)
{
	const struct given_flag *given = last_given(invocation, flag);

	return given ? given->number : flag->fallback;
}

bool flag_is_on(const struct invocation *invocation, const struct flag *flag)
{
	return flag_number(invocation, flag) != 0;
}

struct strlist flag_values(const struct invocation *invocation, const struct flag *flag)
{
	struct strlist values = { 0 };

	for (size_t i = 0; i < invocation->given_count; i++)
		if (invocation->given[i].flag == flag)
			strlist_add(&values, invocation->given[i].text);
	return values;
}

static bool fail_as_unknown(const struct invocation *invocation, const char *kind,
			    const char *dashes, const struct suggestion *suggestion,
			    struct error *err)
{
	AUTO_FREE char *path = strlist_join(&invocation->path, " ");

	if (suggestion->best)
		return fail(err, ERROR_VALIDATION, "unknown %s \"%s%.*s\"; did you mean \"%s%s\"?",
			    kind, dashes, SPAN_ARGS(suggestion->typed), *dashes ? "--" : "",
			    suggestion->best);
	return fail(err, ERROR_VALIDATION, "unknown %s \"%s%.*s\"; see: %s --help", kind, dashes,
		    SPAN_ARGS(suggestion->typed), path);
}

static const struct command *find_subcommand(const struct command *command, struct suggestion *name)
{
	for (const struct command *const *sub = command->subcommands; sub && *sub; sub++)
		if (suggestion_matches(name, (*sub)->name))
			return *sub;
	return NULL;
}

/* The command that takes what was typed in a command's place, or NULL. */
static const char *command_for(const char *word)
{
	bool is_path = strpbrk(word, "./") != NULL;

	if (is_path && access(word, F_OK) == 0)
		return is_named_as_list(word) ? "scrape" : "extract";
	if (starts_as_url(span_of(word)))
		return "scrape";
	if (strchr(word, ' '))
		return "search";
	return NULL;
}

/* False, with the error set, if the word is the argument of a command that was left out. */
static bool check_is_no_argument(const char *word, struct error *err)
{
	const char *command = command_for(word);
	AUTO_FREE char *shown = url_without_password(word);

	if (command)
		return fail(err, ERROR_VALIDATION,
			    "unknown command \"%s\"; did you mean: ketch %s '%s'", shown, command,
			    shown);
	return !strchr(word, '.') ||
	       fail(err, ERROR_VALIDATION,
		    "unknown command \"%s\"; read a page with: ketch scrape https://...; or a file with: ketch extract FILE",
		    shown);
}

bool invocation_descend(struct invocation *invocation, const char *name, struct error *err)
{
	struct suggestion suggestion = { span_of(name) };
	const struct command *sub = find_subcommand(invocation->command, &suggestion);

	if (!sub && invocation->path.count == 1 && !check_is_no_argument(name, err))
		return false;
	if (!sub)
		return fail_as_unknown(invocation, "command", "", &suggestion, err);
	invocation->command = sub;
	strlist_add(&invocation->path, sub->name);
	return true;
}

static const struct flag *find_flag(const struct command *command, char letter,
				    struct suggestion *name)
{
	const struct flag *const *lists[] = { command->flags, global_flags, policy_flags };

	FOR_EACH(list, lists)
		for (const struct flag *const *flag = *list; flag && *flag; flag++)
			if (suggestion_matches(name, (*flag)->name)
				    ? !letter
				    : letter && (*flag)->letter == letter)
				return *flag;
	return NULL;
}

static bool read_choice(struct given_flag *given, struct span text, struct error *err)
{
	AUTO(strlist) struct strlist names = { 0 };

	for (const char *const *choice = given->flag->choices; *choice; choice++) {
		strlist_add(&names, *choice);
		if (span_equals_nocase(text, *choice)) {
			given->text = *choice;
			given->number = (int64_t)names.count;
			return true;
		}
	}

	AUTO_FREE char *valid = strlist_join(&names, ", ");

	return fail(err, ERROR_VALIDATION, "must be one of %s", valid);
}

static bool read_value(struct given_flag *given, struct error *err)
{
	struct span text = span_trim(span_of(given->text));
	bool on;

	switch (given->flag->type) {
	case FLAG_SWITCH:
		if (!span_to_bool(text, &on))
			return fail(err, ERROR_VALIDATION, "must be true or false");
		given->number = on;
		return true;
	case FLAG_INTEGER:
		return span_to_int(text, &given->number) ||
		       fail(err, ERROR_VALIDATION, "must be an integer");
	case FLAG_COUNT:
		return (span_to_int(text, &given->number) && given->number >= 1) ||
		       fail(err, ERROR_VALIDATION, "must be an integer, 1 or more");
	case FLAG_OFFSET:
		return (span_to_int(text, &given->number) && given->number >= 0 &&
			given->number <= INT32_MAX) ||
		       fail(err, ERROR_VALIDATION, "must be an integer from 0 to %d", INT32_MAX);
	case FLAG_CHOICE:
		return read_choice(given, text, err);
	case FLAG_DURATION:
		return duration_parse(given->text, &given->number, err);
	default:
		return true;
	}
}

/* Takes the flag at **argv, and the next argument too if that is its value. */
static bool take_flag(struct invocation *invocation, char *const **argv, struct error *err)
{
	bool is_long = (**argv)[1] == '-';
	const char *name = **argv + 1 + is_long;
	struct suggestion typed = { { name, strcspn(name, "=") } };
	const struct flag *flag = find_flag(invocation->command, is_long ? '\0' : name[0], &typed);

	if (!flag)
		return fail_as_unknown(invocation, "flag", is_long ? "--" : "-", &typed, err);

	const char *rest = name + (is_long ? typed.typed.len : 1);
	struct given_flag given = { flag, rest + (*rest == '=') };

	if (!*rest && flag->type != FLAG_OPTIONAL)
		given.text = flag->type == FLAG_SWITCH ? "true" : *++*argv;
	if (!given.text) {
		invocation->lacks_value = flag;
		return fail(err, ERROR_VALIDATION, "--%s needs a value: --%s %s", flag->name,
			    flag->name, flag->value_name);
	}
	if (!read_value(&given, err))
		return fail(err, ERROR_VALIDATION, "invalid value \"%s\": --%s %s", given.text,
			    flag->name, err->message);
	invocation->given = xgrow(invocation->given, &invocation->given_capacity,
				  invocation->given_count, sizeof(given));
	invocation->given[invocation->given_count++] = given;
	return true;
}

static bool is_flag(const struct invocation *invocation, const char *word)
{
	const struct command *command = invocation->command;

	if (word[0] != '-' || !word[1])
		return false;
	if (!command->ends_with_value || invocation->args.count + 1 != command->max_args)
		return true;

	struct suggestion name = { { word + 2, strcspn(word + 2, "=") } };

	return strcmp(word, "-h") == 0 || (word[1] == '-' && find_flag(command, '\0', &name));
}

static bool take_word(struct invocation *invocation, const char *word, struct error *err)
{
	const struct command *command = invocation->command;
	struct suggestion name = { span_of(word) };

	if (command->subcommands && invocation->args.count == 0 &&
	    (command->max_args == 0 || find_subcommand(command, &name)))
		return invocation_descend(invocation, word, err);
	strlist_add(&invocation->args, word);
	return true;
}

static bool check_argument_count(const struct invocation *invocation, struct error *err)
{
	const struct command *command = invocation->command;
	size_t count = invocation->args.count;
	AUTO_FREE char *path = strlist_join(&invocation->path, " ");

	return flag_is_on(invocation, &flag_help) ||
	       (count >= command->min_args && count <= command->max_args) ||
	       fail(err, ERROR_VALIDATION, "too %s arguments; the usage is: %s%s%s",
		    count < command->min_args ? "few" : "many", path,
		    command->args_usage ? " " : "", command->args_usage ?: "");
}

bool invocation_parse(struct invocation *invocation, const struct command *root, char *const *argv,
		      struct error *err)
{
	invocation->command = root;
	strlist_add(&invocation->path, root->name);
	/* So that a mistake anywhere on the line is reported in JSON. */
	for (char *const *arg = argv; *arg && strcmp(*arg, "--") != 0; arg++)
		invocation->json |= strcmp(*arg, "--json") == 0;

	for (; *argv && strcmp(*argv, "--") != 0; argv++)
		if (!(is_flag(invocation, *argv) ? take_flag(invocation, &argv, err)
						 : take_word(invocation, *argv, err)))
			return false;
	for (argv += *argv != NULL; *argv; argv++)
		strlist_add(&invocation->args, *argv);
	invocation->json = flag_is_on(invocation, &flag_json);
	return check_argument_count(invocation, err);
}
