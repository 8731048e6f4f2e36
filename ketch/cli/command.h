/* Commands and flags as tables, from which both parsing and help follow. */
#pragma once

#include "base/buf.h"
#include "ketch/config/config.h"

enum flag_type {
	FLAG_SWITCH,
	FLAG_STRING,
	FLAG_INTEGER,
	FLAG_COUNT,  /* an integer of 1 or more */
	FLAG_OFFSET, /* an integer of 0 or more */
	FLAG_DURATION,
	FLAG_CHOICE,   /* its number is its place among the choices, from 1 */
	FLAG_OPTIONAL, /* a string that only "=" can give, and that is otherwise empty */
};

struct flag {
	const char *name;
	enum flag_type type;
	const char *value_name;
	const char *help;
	char letter;
	const char *const *choices; /* ended by NULL */
	int64_t fallback;	    /* of a number */
	const char *setting;	    /* the config key that it overrides */
	const char *sets_to;	    /* for a switch, the value that it gives that key */
	bool accumulates;	    /* repeats add to that key's list */
};

struct invocation {
	const struct command *command;
	struct strlist path; /* "config", "set" */
	struct strlist args;
	struct given_flag {
		const struct flag *flag;
		const char *text;
		int64_t number;
	} * given;
	size_t given_count, given_capacity;
	const struct flag
		*lacks_value; /* the flag that ended the line, if parsing failed for that */

	struct config config; /* unless the command goes without */
	bool json;
	bool error_is_printed; /* as part of the JSON on stdout */
};

#define ANY_NUMBER SIZE_MAX

struct command {
	const char *name;
	const char *args_usage;
	const char *summary;
	const char *details;
	const char *const *examples;	 /* each list is ended by NULL */
	const struct flag *const *flags; /* besides global_flags */
	const struct command *const *subcommands;
	size_t min_args, max_args;
	bool ends_with_value; /* which may be a secret, and may start with a dash */
	bool without_config;  /* runs even when the config is broken */
	void (*add_help)(struct buf *help);
	bool (*run)(struct invocation *invocation, struct error *err);
};

#define EXAMPLES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define CHOICES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define FLAGS(...) ((const struct flag *const[]){ __VA_ARGS__, NULL })
#define SUBCOMMANDS(...) ((const struct command *const[]){ __VA_ARGS__, NULL })

/* The strings of argv must outlive the invocation. Fails with ERROR_VALIDATION. */
MUST_CHECK bool invocation_parse(struct invocation *invocation, const struct command *root,
				 char *const *argv, struct error *err);
void invocation_release(struct invocation *invocation);
DEFINE_AUTO_RELEASE(invocation)

/* Goes down to a subcommand. */
MUST_CHECK bool invocation_descend(struct invocation *invocation, const char *name,
				   struct error *err);

/* Of a flag that is repeated, the last counts. */
const char *flag_text(const struct invocation *invocation, const struct flag *flag); /* or NULL */
const char *flag_value(const struct invocation *invocation,
		       const struct flag *flag); /* NULL if empty too */
int64_t flag_number(const struct invocation *invocation, const struct flag *flag);
bool flag_is_on(const struct invocation *invocation, const struct flag *flag);

/* Every value of a flag that may be repeated. */
struct strlist flag_values(const struct invocation *invocation, const struct flag *flag);
