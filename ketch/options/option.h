/*
 * An operation's options, as one table. Flags, MCP arguments and their schema, checks, help,
 * completion and the man page all follow from it. Code names an option as its flag does, without
 * the dashes, and test_names.py sees to it that every such name is in a table.
 */
#pragma once

#include "base/error.h"
#include "base/strlist.h"
#include "ketch/loop/task.h"

enum option_type {
	OPTION_SWITCH,
	OPTION_STRING,
	OPTION_INTEGER,
	OPTION_DURATION,
	OPTION_CHOICE,	 /* its number is its place among the choices, from 1 */
	OPTION_LIST,	 /* a flag that may be repeated, and an array in MCP */
	OPTION_OPTIONAL, /* a comma list that only "=" can give, and an array in MCP */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of a row. */
struct option {
	const char *name;
	enum option_type type;
	const char *value_name;
	const char *help;	    /* without it, there is no flag */
	const char *const *choices; /* ended by NULL; any letter case is taken */
	int64_t fallback, min, max; /* of an integer; a max of 0 is none */
	const char *max_word;	    /* that may be typed for the max */
	const char *setting;	    /* the config key that it overrides */
	const char *sets_to;	    /* for a switch, the value that it gives that key */
	char letter;
	bool is_path;

	/* A model gets only what is offered here. To it, an integer of 0 or less means the default.
	 */
	struct {
		bool is_offered;
		const char *help; /* may be NULL, since the model pays for every word */
		const char *name; /* unless that is the flag's, with underscores */
		int64_t max;	  /* in place of the flag's; a higher number is lowered */
		bool takes_zero;
		bool is_required;
		const char *needs;     /* a boolean config key without which it does not exist */
		const char *locked_by; /* a config key whose policy it may not loosen */
	} mcp;

	const struct option *rows; /* of another table, for which this row stands */
};

/* A table is ended by a row of zeros. */
#define OPTIONS(...) ((const struct option[]){ __VA_ARGS__, { 0 } })
#define CHOICES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define MCP(...) .mcp = { true, __VA_ARGS__ }

enum adapter { ADAPTER_CLI, ADAPTER_MCP };

/* The options that an adapter offers, one after another, and then NULL. `table` may be NULL. */
const struct option *option_at(const struct option *table, enum adapter adapter, size_t index);

#define FOR_EACH_OPTION(option, table, adapter)                                                    \
	for (size_t index_ = 0; ((option) = option_at(table, adapter, index_)); index_++)

/* As the adapter's users write it: --max-chars, or max_chars. */
struct spelling {
	char text[40];
};

struct spelling option_spell(const struct option *option, enum adapter adapter);

/* The options that one command line, or one call, has given. */
struct given {
	const struct option *table;
	enum adapter adapter;
	struct given_option {
		const struct option *option;
		char *text;
		int64_t number;
	} * items;
	size_t count, capacity;
};

void given_release(struct given *given);

/* Checks a value as it is typed. The error starts with "must be". */
MUST_CHECK bool given_add(struct given *given, const struct option *option, const char *text,
			  struct error *err);

/* Of an option that is repeated, the last counts. One that the table lacks is never given. */
const char *given_text(const struct given *given, const char *name);  /* or NULL */
const char *given_value(const struct given *given, const char *name); /* NULL if empty too */
int64_t given_number(const struct given *given, const char *name);    /* or its default */
bool given_is_on(const struct given *given, const char *name);
struct strlist given_list(const struct given *given, const char *name);

/* From now on the messages of the calling task, and of its children, speak to this caller. */
void given_bind(struct task_binding *binding, const struct given *given);

/* For a message: the caller's own spelling of an option. Advise one only if it is offered. */
struct spelling option_spelling(const char *name);
#define option_name(name) (option_spelling(name).text)
bool option_is_offered(const char *name);
