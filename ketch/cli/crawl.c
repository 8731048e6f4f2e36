#include "ketch/cli/crawl.h"

#include <signal.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/crawl_output.h"
#include "ketch/cli/flags.h"
#include "ketch/cli/headers.h"
#include "ketch/cli/output.h"
#include "ketch/cli/tagging.h"
#include "ketch/common/paths.h"
#include "ketch/crawl/mirror.h"
#include "ketch/log/console.h"
#include "ketch/loop/signals.h"
#include "ketch/secrets/secrets.h"

static const struct flag flag_depth = {
	"depth", FLAG_STRING, "N", "How many links away from the seed to go, or all (default 3)"
};
static const struct flag flag_workers = { "concurrency", FLAG_COUNT, "N",
					  "How many pages to work on at once", .fallback = 8 };
static const struct flag flag_max_pages = { "max-pages", FLAG_OFFSET, "N",
					    "Stop after exactly this many pages" };
static const struct flag flag_sitemap = {
	"sitemap", .help = "Start from the sitemap at the URL, or from those of its site"
};
static const struct flag flag_allow = { "allow", FLAG_STRING, "TEXT,...",
					"Keep only paths that contain one of these" };
static const struct flag flag_deny = { "deny", FLAG_STRING, "REGEX,...",
				       "Leave out URLs that match one of these" };
static const struct flag flag_refresh = {
	"refresh", .help = "Revalidate cached pages even while they are fresh"
};
static const struct flag flag_follow_all = {
	"follow-all", .help = "When signed in, also follow links that may sign out, edit or delete"
};
static const struct flag flag_out = { "out", FLAG_STRING, "DIR",
				      "Also write each page as a file under this folder" };
static const struct flag flag_background = { "background",
					     .help = "Go on in the background, and print an id" };

/* The comma of a pattern's {1,4} parts nothing. */
static size_t unquoted_len(struct span record)
{
	size_t len = 0;

	for (bool in_braces = false; len < record.len && (in_braces || record.data[len] != ',');
	     len++)
		in_braces = record.data[len] == '{' ||
			    (in_braces &&
			     (ascii_is_digit(record.data[len]) || record.data[len] == ','));
	return len;
}

/* Takes one field of an RFC 4180 record. False for a quote out of place. */
static bool take_field(struct span *record, struct buf *field)
{
	if (!span_starts(*record, "\"")) {
		buf_add_span(field, span_first(*record, unquoted_len(*record)));
		*record = span_after(*record, field->len + 1);
		return true;
	}
	for (;;) {
		*record = span_after(*record, 1);
		if (!span_find(*record, "\""))
			return false;
		buf_add_span(field, span_cut(record, '"'));
		if (!span_starts(*record, "\""))
			return span_cut(record, ',').len == 0;
		buf_add_char(field, '"');
	}
}

static bool read_filters(const struct invocation *invocation, const struct flag *flag,
			 struct strlist *filters, struct error *err)
{
	AUTO(strlist) struct strlist records = flag_values(invocation, flag);

	for (size_t i = 0; i < records.count; i++)
		for (struct span rest = span_of(records.items[i]); (rest = span_trim(rest)).len;) {
			AUTO(buf) struct buf field = { 0 };

			if (!take_field(&rest, &field))
				return fail(
					err, ERROR_VALIDATION,
					"invalid value %s: --%s is a line of CSV, in which a quoted value must end with its quote",
					records.items[i], flag->name);
			if (field.len)
				strlist_add(filters, field.data);
		}
	return true;
}

static bool read_depth(const char *text, int64_t *depth, struct error *err)
{
	struct span given = span_trim(span_of(text ?: "3"));

	*depth = DEPTH_ALL;
	return span_equals_nocase(given, "all") ||
	       (span_to_int(given, depth) && *depth >= 0 && *depth <= DEPTH_ALL) ||
	       fail(err, ERROR_VALIDATION,
		    "invalid value \"%s\": --depth must be an integer from 0 to %d, or all", text,
		    DEPTH_ALL);
}

static bool read_options(const struct invocation *invocation, struct crawl_options *options,
			 struct error *err)
{
	*options = (struct crawl_options){
		.seed = invocation->args.items[0],
		.concurrency = flag_number(invocation, &flag_workers),
		.max_pages = flag_number(invocation, &flag_max_pages),
		.sitemap = flag_is_on(invocation, &flag_sitemap),
		.follows_all = flag_is_on(invocation, &flag_follow_all),
		.must_store = flag_is_on(invocation, &flag_background),
		.skips_hash = !invocation->json,
		.cache_use = flag_is_on(invocation, &flag_no_cache)  ? CACHE_BYPASS
			     : flag_is_on(invocation, &flag_refresh) ? CACHE_REFRESH
								     : CACHE_USE,
		.shaping = flags_shaping(invocation),
	};
	return read_depth(flag_text(invocation, &flag_depth), &options->depth, err) &&
	       shard_parse(&options->shard, flag_text(invocation, &flag_shard), err) &&
	       read_filters(invocation, &flag_allow, &options->allow, err) &&
	       read_filters(invocation, &flag_deny, &options->deny, err);
}

/* The command line that starts the crawl again from any folder, or none if it holds a secret. */
static struct strlist lasting_args(const struct invocation *invocation, const struct crawl *crawl)
{
	AUTO_FREE char *shown = url_without_password(crawl->options->seed);
	struct strlist args = { 0 };

	secrets_redact_string(&shown);
	if (strcmp(shown, crawl->options->seed) != 0 || flag_text(invocation, &flag_header))
		return args;
	for (size_t i = 0; i < invocation->given_count; i++) {
		const struct given_flag *given = &invocation->given[i];
		bool is_path =
			(given->flag == &flag_out || given->flag == &flag_cookie_file ||
			 given->flag == &flag_audit_log || given->flag == &flag_header_file) &&
			*given->text;
		AUTO_FREE char *text = is_path ? path_absolute(given->text) : xstrdup(given->text);

		strlist_addf(&args, "--%s=%s", given->flag->name, text);
	}
	strlist_add(&args, "--");
	strlist_add(&args, crawl->options->seed);
	return args;
}

static bool run_crawl(void *arg, struct error *err)
{
	struct crawl_output *output = arg;
	struct crawl_observer observer = crawl_output_observer(output);

	bool has_run = crawl_run(output->crawl, &observer, err);

	crawl_output_advise(output);
	return has_run &&
	       (!output->first_failure.kind || !flag_is_on(output->invocation, &flag_fail) ||
		fail_as(err, &output->first_failure));
}

static bool run_in_foreground(struct crawl_output *output, struct error *err)
{
	int64_t started_at_ms = monotonic_ms();
	bool finished = run_crawl(output, err);

	if (!output_is_closed())
		crawl_output_summary(output, monotonic_ms() - started_at_ms);
	/* Ctrl-C is the usual way to say that there are pages enough. */
	return finished || (err->kind == ERROR_CANCELLED && signals_first() == SIGINT);
}

static void note_tag_failure(const struct tagger *tagger, const char *url, const char *message,
			     bool is_new_message)
{
	if (is_new_message)
		job_note_warning(tagger->arg, message);
}

static bool run_in_background(struct crawl_output *output, struct error *err)
{
	const char *id = output->job->id;
	bool is_child;

	if (!job_detach(output->job, output->crawl, &is_child, err))
		return false;
	if (is_child)
		return job_run(output->job, run_crawl, output, err);

	AUTO_FREE char *line = output->invocation->json ? xasprintf("{\"crawl_id\":\"%s\"}\n", id)
							: xasprintf("crawl_id: %s\n", id);

	console_say("follow it with: ketch crawl status %s", id);
	return output_write(span_of(line), err);
}

bool crawl_start(const struct invocation *invocation, struct job *resumed, struct error *err)
{
	AUTO(crawl_options) struct crawl_options options = { 0 };
	AUTO(client) struct client client = { 0 };
	AUTO(tagger) struct tagger tagger = { 0 };
	AUTO(crawl) struct crawl crawl = { 0 };
	AUTO(job) struct job created = JOB_INIT;
	AUTO(crawl_output)
	struct crawl_output output = { invocation, &crawl, resumed ?: &created,
				       flag_value(invocation, &flag_out), -1 };

	if (!read_options(invocation, &options, err) || !tagging_open(&tagger, invocation, err) ||
	    !client_open(&client, &invocation->config, err) ||
	    !headers_apply(invocation, &options.seed, 1, &client, err))
		return false;
	options.tagger = &tagger;
	client_trust_host_of(&client, options.seed);
	if (!crawl_open(&crawl, &client, &options, err))
		return false;
	if (output.folder)
		output.mirror = mirror_open(output.folder, err);
	if (output.folder && output.mirror < 0)
		return false;
	if (!flag_is_on(invocation, &flag_background)) {
		output.job = NULL;
		return run_in_foreground(&output, err);
	}

	if (span_equals(span_of(config_string(&invocation->config, "audit_log")), AUDIT_TO_STDERR))
		return fail(
			err, ERROR_PRECONDITION,
			"a background crawl has no stderr for the audit log; set config audit_log to a file");

	AUTO(strlist) struct strlist args = lasting_args(invocation, &crawl);

	tagger.report = note_tag_failure;
	tagger.arg = output.job;
	return (resumed ? journal_replay(&resumed->journal, &crawl.ledger, err)
			: job_create(&created, &args, err)) &&
	       run_in_background(&output, err);
}

static bool run(struct invocation *invocation, struct error *err)
{
	return crawl_start(invocation, NULL, err);
}

const struct command crawl_command = {
	.name = "crawl",
	.args_usage = "URL",
	.summary = "Read the pages of a site, by its links or its sitemap",
	.details =
		"A crawl stays on the seed's host and obeys robots.txt. Pages are printed as they\n"
		"come, and cached. --allow and --deny may be repeated.\n",
	.examples = EXAMPLES("ketch crawl --allow /docs --max-pages 200 https://example.com",
			     "ketch crawl --sitemap --out site --json https://example.com",
			     "ketch crawl --background --depth all https://example.com/docs/"),
	.flags = FLAGS(&flag_depth, &flag_max_pages, &flag_sitemap, &flag_allow, &flag_deny,
		       &flag_shard, &flag_workers, &flag_out, &flag_tag, FENCE_FLAGS,
		       &flag_background, &flag_trim, &flag_max_chars, &flag_extract_mode,
		       &flag_refresh, &flag_no_cache, &flag_fail, &flag_cookie_file, HEADER_FLAGS,
		       &flag_follow_all, &flag_user_agent, &flag_allow_private_hosts),
	.subcommands = SUBCOMMANDS(&crawl_status_command, &crawl_wait_command, &crawl_stop_command,
				   &crawl_resume_command, &crawl_remove_command),
	.min_args = 1,
	.max_args = 1,
	.run = run,
};
