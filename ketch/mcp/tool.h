/* A tool is an operation's options, the shape of its result, and a function. */
#pragma once

#include "ketch/ops/net/client.h"
#include "ketch/ops/output/options.h"
#include "ketch/ops/scrape/scrape.h"
#include "ketch/ops/search/findings.h"

/* Of a result, for its schema. */
struct member {
	const char *name, *type;
	const struct member *members; /* of an array's objects, ended by zeros; NULL for strings */
	const struct result_type *hits; /* whose fields those objects have too */
};

#define MEMBERS(...) ((const struct member[]){ __VA_ARGS__, { 0 } })

/* What it takes to cut a page of a result once more. */
struct given_page {
	struct excerpt excerpt; /* which owns nothing */
	bool has_cursor;
};

struct tool_call {
	const struct tool *tool;
	json_object *arguments; /* may be NULL */
	const struct config *config;
	void (*progress)(void *arg, int64_t done, int64_t total);
	void *arg;
	struct snapshot *snapshot; /* that holds `config`, for work that outlasts the call */

	/* Ready by the time that the tool runs. */
	struct given given;
	struct config
		own_config; /* with the arguments that stand for keys; `config` points at it */
	struct client client;
	struct tagger tagger;
	struct strlist warnings;  /* each with its prefix */
	json_object *result;	  /* an object, to be filled or replaced */
	struct given_page *pages; /* one for each of its `results` or `pages`, if those have any */
	size_t page_count;
};

struct tool {
	const char *name;
	const char *purpose; /* a few words, for the server's instructions */
	const char *description;
	const struct option *options;
	const struct member *output;
	bool is_local; /* it changes bookmarks and uses no network, where the others only read the
			  web */
	bool (*run)(struct tool_call *call, struct error *err);
};

/* Each returns the result of tools/call. */
json_object *tool_run(struct tool_call *call);
json_object *tool_failure(const struct tool_call *call, const struct error *err);

json_object *tool_input_schema(const struct tool *tool, const struct config *config);

/* Fills call->given. An argument that is null, empty or false counts as absent. */
MUST_CHECK bool arguments_read(struct tool_call *call, struct error *err);

void tool_warn(struct tool_call *call, enum error_kind kind, const char *message);
void tool_warn_of_lowering(struct tool_call *call, const char *argument, int64_t most);
