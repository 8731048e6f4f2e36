/* A tool is a table of arguments, from which both its schema and its checks follow, and a function.
 */
#pragma once

#include "ketch/ops/net/client.h"
#include "ketch/ops/scrape/scrape.h"
#include "ketch/ops/search/findings.h"

enum argument_type { ARGUMENT_STRING, ARGUMENT_INTEGER, ARGUMENT_BOOLEAN, ARGUMENT_STRINGS };

struct argument {
	const char *name;
	enum argument_type type;
	const char *help; /* may be NULL, since the model pays for every word */
	bool is_required;
	const char *const *choices; /* ended by NULL; any letter case is taken */
	const char *flag;	    /* that messages call it, unless that is its name with dashes */
	const char *needs;	    /* a boolean config key without which it does not exist */
};

struct tool_call {
	const struct tool *tool;
	json_object *arguments; /* may be NULL */
	const struct config *config;
	void (*progress)(void *arg, int64_t done, int64_t total);
	void *arg;

	/* Ready by the time that the tool runs. */
	struct client client;
	struct tagger tagger;
	struct strlist warnings; /* each with its prefix */
	json_object *result;	 /* an object, to be filled or replaced */
};

struct tool {
	const char *name;
	const char *purpose; /* a few words, for the server's instructions */
	const char *description;
	const struct argument *arguments; /* ended by one without a name */
	const char *output_properties;	  /* as in JSON Schema */
	bool is_local; /* it changes bookmarks and uses no network, where the others only read the
			  web */
	bool (*run)(struct tool_call *call, struct error *err);
};

#define ARGUMENTS(...) ((const struct argument[]){ __VA_ARGS__, { 0 } })
#define QUERY_ARGUMENT(help)                                                                       \
	{                                                                                          \
		"query", ARGUMENT_STRING, help, .is_required = true                                \
	}
#define LIMIT_ARGUMENT                                                                             \
	{                                                                                          \
		"limit", ARGUMENT_INTEGER, "How many results"                                      \
	}
#define TAG_ARGUMENT                                                                               \
	{                                                                                          \
		"tag", ARGUMENT_STRING, "Bookmark the URLs under this name"                        \
	}

/* Pieces of output_properties. */
#define PROPERTY(name, type) "\"" name "\":{\"type\":\"" type "\"}"
#define LIST_OF(name, properties)                                                                  \
	"\"" name                                                                                  \
	"\":{\"type\":\"array\",\"items\":{\"type\":\"object\",\"properties\":{" properties "}}}"
#define STRINGS(name) "\"" name "\":{\"type\":\"array\",\"items\":{\"type\":\"string\"}}"
#define TEXT(name) PROPERTY(name, "string")
#define COUNT(name) PROPERTY(name, "integer")
#define TRUTH(name) PROPERTY(name, "boolean")

/* Each returns the result of tools/call. */
json_object *tool_run(struct tool_call *call);
json_object *tool_failure(const struct tool_call *call, const struct error *err);

json_object *tool_input_schema(const struct tool *tool, const struct config *config);

/* An argument that is absent, null or empty gives NULL, 0, false or an empty list. */
const char *argument_text(const struct tool_call *call, const char *name);
int64_t argument_number(const struct tool_call *call, const char *name);
bool argument_is_on(const struct tool_call *call, const char *name);
struct strlist argument_list(const struct tool_call *call, const char *name);
int argument_choice(const struct tool_call *call, const char *name); /* its place, from 1 */

/* The number if it is above 0, and else the default; never more than `most`. */
int64_t argument_count(const struct tool_call *call, const char *name, int64_t fallback,
		       int64_t most);

/* `limit`, or else config limit, within config mcp_max_results. */
int64_t argument_limit(const struct tool_call *call);

/* Refuses an argument that the tool lacks, or has in another type. */
MUST_CHECK bool arguments_check(const struct tool_call *call, struct error *err);

void tool_warn(struct tool_call *call, enum error_kind kind, const char *message);
