#include "ketch/cli/command.h"

#include "base/url.h"
#include "ketch/cli/url_list.h"
#include "ketch/common/suggest.h"

const struct option global_options[] = {
	{ "json", .help = "Print JSON" },
	{ "timeout", OPTION_DURATION, "DURATION",
	  "Give up after this long, such as 30s, and exit 6" },
	{ "help", .help = "Show this help", .letter = 'h' },
	{ 0 },
};

const struct option policy_options[] = {
	{ "allow-domains", OPTION_LIST, "LIST", "Read pages only from these domains",
	  .setting = "allow_domains" },
	{ "deny-domains", OPTION_LIST, "LIST", "Send no request to these domains",
	  .setting = "deny_domains" },
	{ "location", OPTION_STRING, "NAME", "Go through this exit (a named proxy), for this run",
	  .setting = "proxy" },
	{ "polite", .help = "Always obey robots.txt, and ask a host once a second",
	  .setting = "polite" },
	{ "audit-log", OPTION_STRING, "FILE",
	  "Add a line of JSON for each request to a file, or stderr", .setting = "audit_log",
	  .is_path = true },
	{ "verbose", .help = "Show each request on stderr" },
	{ 0 },
};

void invocation_release(struct invocation *invocation)
{
	strlist_release(&invocation->path);
	strlist_release(&invocation->args);
	given_release(&invocation->given);
	config_release(&invocation->config);
	*invocation = (struct invocation){ 0 };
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
	invocation->given.table = sub->options;
	strlist_add(&invocation->path, sub->name);
	return true;
}

static const struct option *find_flag(const struct command *command, char letter,
				      struct suggestion *name)
{
	const struct option *flag;

	FOR_EACH_OPTION(flag, ALL_OPTIONS(command), ADAPTER_CLI)
	if (suggestion_matches(name, flag->name) ? !letter : letter && flag->letter == letter)
		break;
	return flag;
}

/* Takes the flag at **argv, and the next argument too if that is its value. */
static bool take_flag(struct invocation *invocation, char *const **argv, struct error *err)
{
	bool is_long = (**argv)[1] == '-';
	const char *name = **argv + 1 + is_long;
	struct suggestion typed = { { name, strcspn(name, "=") } };
	const struct option *flag =
		find_flag(invocation->command, is_long ? '\0' : name[0], &typed);

	if (!flag)
		return fail_as_unknown(invocation, "flag", is_long ? "--" : "-", &typed, err);

	const char *rest = name + (is_long ? typed.typed.len : 1);
	const char *text = rest + (*rest == '=');

	if (!*rest && flag->type != OPTION_OPTIONAL)
		text = flag->type == OPTION_SWITCH ? "true" : *++*argv;
	if (!text) {
		invocation->lacks_value = flag;
		return fail(err, ERROR_VALIDATION, "--%s needs a value: --%s %s", flag->name,
			    flag->name, flag->value_name);
	}
	return given_add(&invocation->given, flag, text, err) ||
	       fail(err, ERROR_VALIDATION, "invalid value \"%s\": --%s %s", text, flag->name,
		    err->message);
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

/* After a flag of its own, a command that takes any words is being given those. */
static bool expects_words(const struct invocation *invocation)
{
	const struct option *own;

	for (size_t i = 0;
	     invocation->command->max_args == ANY_NUMBER && i < invocation->given.count; i++)
		FOR_EACH_OPTION(own, invocation->command->options, ADAPTER_CLI)
	if (own == invocation->given.items[i].option)
		return true;
	return false;
}

static bool take_word(struct invocation *invocation, const char *word, struct error *err)
{
	const struct command *command = invocation->command;
	struct suggestion name = { span_of(word) };

	if (command->subcommands && invocation->args.count == 0 && !expects_words(invocation) &&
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

	return given_is_on(&invocation->given, "help") ||
	       (count >= command->min_args && count <= command->max_args) ||
	       fail(err, ERROR_VALIDATION, "too %s arguments; the usage is: %s%s%s",
		    count < command->min_args ? "few" : "many", path,
		    command->args_usage ? " " : "", command->args_usage ?: "");
}

bool invocation_parse(struct invocation *invocation, const struct command *root, char *const *argv,
		      struct error *err)
{
	invocation->command = root;
	invocation->given.table = root->options;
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
	invocation->json = given_is_on(&invocation->given, "json");
	return check_argument_count(invocation, err);
}
