#include "ketch/cli/tag.h"

#include "base/quantity.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/help.h"
#include "ketch/cli/output.h"
#include "ketch/cli/tagging.h"
#include "ketch/cli/url_list.h"
#include "ketch/log/console.h"
#include "ketch/loop/io.h"
#include "ketch/ops/tags/tag_transfer.h"
#include "ketch/ops/tags/tags.h"

/* The arguments after the tag's name, borrowed. */
static struct strlist urls_of(const struct invocation *invocation)
{
	return (struct strlist){ invocation->args.items + 1, invocation->args.count - 1 };
}

static void say_each(const char *label, json_object *urls)
{
	for (size_t i = 0; i < json_length(urls); i++)
		console_say("%s %s", label, json_string_at(urls, i));
}

static bool add(struct invocation *invocation, struct error *err)
{
	struct tag_request request = { &invocation->config, invocation->args.items[0],
				       urls_of(invocation), .names_hosts = true };
	AUTO(tag_result) struct tag_result result = { 0 };
	AUTO(strlist) struct strlist urls = { 0 };
	bool is_list;

	if (!url_list_read(&request.urls, &urls, &is_list, err))
		return false;
	request.urls = urls;
	if (!tag_add(&request, &result, err))
		return false;
	if (result.cache_error.kind && invocation->json)
		tagging_warn_in_json("cache_unavailable", result.cache_error.message, request.tag,
				     NULL);
	else if (result.cache_error.kind)
		console_warn("cannot look in the page cache: %s", result.cache_error.message);
	if (invocation->json)
		return output_json(TAKE(result.json), err);
	say_each("tagged", json_member(result.json, "tagged"));
	return true;
}

static bool remove_entries(struct invocation *invocation, struct error *err)
{
	struct tag_request request = { &invocation->config, invocation->args.items[0],
				       urls_of(invocation) };
	AUTO(tag_result) struct tag_result result = { 0 };

	if (!tag_remove(&request, &result, err))
		return false;
	if (invocation->json)
		return output_json(TAKE(result.json), err);

	int64_t removed = json_object_get_int64(json_member(result.json, "removed"));

	if (request.urls.count)
		console_say("removed " ENTRIES " from %s", ENTRIES_ARGS(removed), request.tag);
	else
		console_say("dropped tag %s (" ENTRIES ")", request.tag, ENTRIES_ARGS(removed));
	say_each("not in the tag:", json_member(result.json, "missing"));
	return true;
}

static bool export(struct invocation *invocation, struct error *err)
{
	json_object *tags;

	return tag_export(&invocation->args, &tags, err) && output_json(tags, err);
}

static bool read_export(struct tag_import *import, const char *name, struct error *err)
{
	const char *path = strcmp(name, "-") == 0 ? NULL : name;
	AUTO(buf) struct buf text = { 0 };

	return (io_read_text(path, TAGS_LIST_MAX_BYTES, &text, err) &&
		tag_import_read(import, buf_span(&text), err)) ||
	       fail_within(err, "cannot import %s", path ?: "stdin");
}

static bool import(struct invocation *invocation, struct error *err)
{
	AUTO(tag_import) struct tag_import import = { &invocation->config };

	if (!invocation->args.count && !stdin_has_input())
		return fail(err, ERROR_VALIDATION,
			    "there is nothing to import; try: ketch tag import tags.json");
	if (!invocation->args.count)
		strlist_add(&invocation->args, "-");
	for (size_t i = 0; i < invocation->args.count; i++)
		if (!read_export(&import, invocation->args.items[i], err))
			return false;
	if (!tag_import_store(&import, err))
		return false;
	for (size_t i = 0; i < import.warnings.count; i++)
		console_warn("%s", import.warnings.items[i]);
	if (!invocation->json) {
		console_say("imported " ENTRIES, ENTRIES_ARGS(import.entries));
		return true;
	}

	json_object *object = json_new_object();

	json_put_int(object, "imported", import.entries);
	if (import.warnings.count)
		json_put(object, "warnings", json_new_strings(&import.warnings));
	return output_json(object, err);
}

static const struct command add_command = {
	.name = "add",
	.args_usage = "TAG (URL... | FILE | -)",
	.summary = "Bookmark URLs, without fetching them",
	.examples = EXAMPLES("ketch tag add raft https://raft.github.io/",
			     "ketch tag add raft urls.txt"),
	.min_args = 2,
	.max_args = ANY_NUMBER,
	.run = add,
};

static const struct command remove_command = {
	.name = "remove",
	.args_usage = "TAG [URL...]",
	.summary = "Remove bookmarks, or with no URL the whole tag",
	.examples =
		EXAMPLES("ketch tag remove raft https://raft.github.io/", "ketch tag remove raft"),
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.run = remove_entries,
};

static const struct command export_command = {
	.name = "export",
	.args_usage = "[TAG...]",
	.summary = "Print some tags, or all of them, as JSON",
	.examples = EXAMPLES("ketch tag export", "ketch tag export raft paxos"),
	.max_args = ANY_NUMBER,
	.run = export,
};

static const struct command import_command = {
	.name = "import",
	.args_usage = "[FILE...]",
	.summary = "Merge in an export, or what the Go ketch's \"tag show --json\" prints",
	.examples = EXAMPLES("ketch tag import tags.json"),
	.max_args = ANY_NUMBER,
	.run = import,
};

const struct command tag_command = {
	.name = "tag",
	.summary = "Keep URLs under names, for as long as you like",
	.details = "Every command that yields URLs also takes --tag NAME.\n",
	.examples = EXAMPLES("ketch search --tag raft 'raft consensus'", "ketch tag show raft"),
	.subcommands = SUBCOMMANDS(&add_command, &tag_show_command, &tag_list_command,
				   &remove_command, &export_command, &import_command),
	.without_config = true,
	.run = help_print,
};
