#include "ketch/ops/search/code.h"

#include "ketch/cli/commands.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/help.h"
#include "ketch/cli/listing.h"
#include "ketch/cli/tagging.h"

static const struct flag flag_lang = { "lang", FLAG_STRING, "NAME",
				       "Only in this language, such as go" };
static const struct flag flag_repo = { "repo", FLAG_STRING, "OWNER/NAME",
				       "Only in exactly this repository" };
static const struct flag flag_regex = { "regex", .help = "Read the query as a regular expression" };

static void add_match(struct buf *out, json_object *match)
{
	buf_addf(out, "%s  %s", json_text(match, "repo"), json_text(match, "path"));
	if (json_member(match, "line"))
		buf_addf(out, "  (line %s)", json_object_get_string(json_member(match, "line")));
	if (json_member(match, "stars"))
		buf_addf(out, "  ★ %s", json_object_get_string(json_member(match, "stars")));
	buf_add_char(out, '\n');
	listing_add_line(out, "", json_text(match, "snippet"));
	listing_add_line(out, "", json_text(match, "url"));
}

static bool run(struct invocation *invocation, struct error *err)
{
	const char *typed_repo = flag_value(invocation, &flag_repo);
	AUTO_FREE char *text = strlist_join(&invocation->args, " ");
	AUTO_FREE char *repo = typed_repo ? code_repo_parse(typed_repo, err) : NULL;
	struct query query = { text, flags_limit(invocation),
			       .language = flag_value(invocation, &flag_lang), .repo = repo,
			       .regex = flag_is_on(invocation, &flag_regex) };
	struct listing listing = {
		.query = text,
		.before_backend = { { "lang", query.language }, { "repo", repo } },
		.add_text = add_match,
		.columns = { "url", "repo", "snippet" },
	};
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(findings) struct findings findings = { 0 };

	if ((typed_repo && !repo) || !tagging_open(&tagger, invocation, err) ||
	    !client_open_for_providers(&client, &invocation->config, err) ||
	    !code_run(&client, flag_value(invocation, &flag_backend), &query, &findings, err))
		return false;
	tagger_note_hits(&tagger, HIT_CODE, findings.results);
	return listing_print(invocation, &listing, &findings, err);
}

static void add_backends(struct buf *help)
{
	help_add_backends(help, "\nBackends: ", PROVIDES_CODE);
}

const struct command code_command = {
	.name = "code",
	.args_usage = "QUERY...",
	.summary = "Search public source code",
	.examples = EXAMPLES("ketch code --lang go --repo golang/go 'func NewRequest('",
			     "ketch code -b sourcegraph --regex 'seccomp_(init|load)'"),
	.flags = FLAGS(&flag_backend, &flag_limit, &flag_lang, &flag_repo, &flag_regex,
		       &flag_minimal, &flag_tag, FENCE_FLAGS),
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.add_help = add_backends,
	.run = run,
};
