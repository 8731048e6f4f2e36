/* The subcommands that manage background crawls. */
#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/configure.h"
#include "ketch/cli/crawl.h"
#include "ketch/cli/crawl_output.h"
#include "ketch/cli/frontmatter.h"
#include "ketch/cli/output.h"
#include "ketch/crawl/account.h"
#include "ketch/crawl/status.h"
#include "ketch/log/console.h"

/* Without its fraction of a second. */
static char *time_text(json_object *status, const char *key)
{
	struct span zone = span_of(json_text(status, key)), whole = span_cut(&zone, '.');

	return xasprintf("%.*s%s", SPAN_ARGS(whole),
			 zone.len ? zone.data + strspn(zone.data, "0123456789") : "");
}

static int64_t count_of(json_object *status, const char *key)
{
	return json_object_get_int64(json_member(status, key));
}

static void add_remark(struct buf *out, const char *label, const char *text)
{
	buf_addf(out, "- ");
	utf8_add_safe_line(out, span_of(label));
	buf_addf(out, ": ");
	utf8_add_safe_line(out, span_of(text));
	buf_add_char(out, '\n');
}

static void add_failure(struct buf *out, json_object *failure)
{
	const char *url = json_text(failure, "url"), *from = json_text(failure, "linked_from");
	AUTO_FREE char *why = account_cause(url, json_text(failure, "error"));
	AUTO_FREE char *text = *from ? xasprintf("%s (linked from %s)", why, from) : xstrdup(why);

	add_remark(out, url, text);
}

static void add_status(struct buf *out, json_object *status)
{
	static const char *const texts[] = { "id", "seed", "status" }, *const times[] = {
		"started_at", "updated_at"
	};
	json_object *failures =
			    json_member(status, "failures") ?: json_member(status, "last_errors"),
		    *warnings = json_member(status, "warnings");

	buf_add_string(out, FRONTMATTER_RULE);
	FOR_EACH(key, texts)
		frontmatter_add(out, *key, json_text(status, *key));
	frontmatter_add_number(out, "pages", count_of(status, "pages"));
	crawl_output_add_account(out, status);
	FOR_EACH(key, times) {
		AUTO_FREE char *time = time_text(status, *key);

		frontmatter_add(out, *key, time);
	}
	frontmatter_add_optional(out, "error", json_text(status, "error"));
	buf_add_string(out, FRONTMATTER_RULE);
	for (size_t i = 0; i < json_length(failures); i++)
		add_failure(out, json_object_array_get_idx(failures, i));
	for (size_t i = 0; i < json_length(warnings); i++)
		add_remark(out, "warning", json_string_at(warnings, i));
}

static bool print_status(const struct invocation *invocation, json_object *status,
			 struct error *err)
{
	AUTO(buf) struct buf out = { 0 };

	if (invocation->json)
		return output_json(json_object_get(status), err);
	add_status(&out, status);
	return output_write(buf_span(&out), err);
}

static bool print_all(const struct invocation *invocation, struct error *err)
{
	AUTO(strlist) struct strlist ids = crawl_ids();
	AUTO(json) json_object *all = json_new_array();
	AUTO(buf) struct buf out = { 0 };

	for (size_t i = 0; i < ids.count; i++) {
		json_object *status = NULL;

		if (!crawl_status_read(ids.items[i], &status, err)) {
			console_warn("%s", err->message);
			continue;
		}

		AUTO_FREE char *updated_at = time_text(status, "updated_at");

		json_append(all, status);
		buf_addf(&out, "%s  %-9s  %-40s  pages=%-5lld  %s\n", ids.items[i],
			 json_text(status, "status"), json_text(status, "seed"),
			 (long long)count_of(status, "pages"), updated_at);
	}
	if (!ids.count)
		console_say("No crawls found.");
	return invocation->json ? output_json(TAKE(all), err) : output_write(buf_span(&out), err);
}

static bool put_failures(json_object *status, struct error *err)
{
	AUTO(ledger) struct ledger ledger = { 0 };

	ledger_init(&ledger, DEPTH_ALL, 0);
	if (!journal_peek(json_text(status, "id"), &ledger, err))
		return false;
	json_put(status, "failures", account_failures(&ledger));
	return !ledger.frontier.failure.kind || fail_as(err, &ledger.frontier.failure);
}

static bool run_status(struct invocation *invocation, struct error *err)
{
	bool lists_failures = given_is_on(&invocation->given, "failures");
	AUTO(json) json_object *status = NULL;

	if (!invocation->args.count && lists_failures)
		return fail(
			err, ERROR_VALIDATION,
			"--failures needs the ID of a crawl; list them with: ketch crawl status");
	if (!invocation->args.count)
		return print_all(invocation, err);
	return crawl_status_read(invocation->args.items[0], &status, err) &&
	       (!lists_failures || put_failures(status, err)) &&
	       print_status(invocation, status, err);
}

static bool run_wait(struct invocation *invocation, struct error *err)
{
	const char *id = invocation->args.items[0];
	AUTO(json) json_object *status = NULL;

	if (!crawl_await_end(id, err) || !crawl_status_read(id, &status, err) ||
	    !print_status(invocation, status, err))
		return false;
	invocation->error_is_printed = true;
	return crawl_check_outcome(status, err);
}

static bool confirm(const struct invocation *invocation, const char *deed, struct error *err)
{
	AUTO(json) json_object *object = json_new_object();

	json_put_string(object, "id", invocation->args.items[0]);
	json_put_bool(object, deed, true);
	if (invocation->json)
		return output_json(TAKE(object), err);
	console_say("%s crawl %s", deed, invocation->args.items[0]);
	return true;
}

static bool run_stop(struct invocation *invocation, struct error *err)
{
	return crawl_stop(invocation->args.items[0], err) && confirm(invocation, "stopping", err);
}

static bool run_remove(struct invocation *invocation, struct error *err)
{
	return job_remove(invocation->args.items[0], err) && confirm(invocation, "removed", err);
}

static bool run_resume(struct invocation *invocation, struct error *err)
{
	AUTO(job) struct job job = JOB_INIT;
	AUTO(strlist) struct strlist args = { 0 };
	AUTO(invocation) struct invocation first = { 0 };
	AUTO(task_binding) struct task_binding binding = { 0 };

	for (size_t i = 0; i < invocation->given.count; i++) {
		const struct option *flag = invocation->given.items[i].option;

		if (flag->setting)
			return fail(
				err, ERROR_VALIDATION,
				"a crawl resumes with its own flags, so --%s would have no effect; set config %s instead",
				flag->name, flag->setting);
	}
	if (!job_reopen(&job, invocation->args.items[0], &args, err))
		return false;
	strlist_add_owned(&args, NULL);
	if (!invocation_parse(&first, &crawl_command, args.items, err) ||
	    !invocation_configure(&first, err))
		return false;
	first.json = invocation->json;
	given_bind(&binding, &first.given);
	return crawl_start(&first, &job, err);
}

#define JOB_COMMAND(verb, ...)                                                                     \
	const struct command crawl_##verb##_command = { #verb,                                     \
							.max_args = 1,                             \
							.without_config = true,                    \
							.run = run_##verb,                         \
							.examples = EXAMPLES("ketch crawl " #verb  \
									     " c_1a2b3c4d"),       \
							__VA_ARGS__ }

JOB_COMMAND(status, .args_usage = "[ID]",
	    .options = OPTIONS(
		    { "failures",
		      .help = "List every page that failed, with the page that links to it" }),
	    .summary = "Show one background crawl, or list them all");
JOB_COMMAND(wait, .args_usage = "ID", .min_args = 1,
	    .summary = "Wait for a background crawl, and exit as it ended");
JOB_COMMAND(stop, .args_usage = "ID", .min_args = 1, .summary = "Stop a background crawl");
JOB_COMMAND(
	resume, .args_usage = "ID", .min_args = 1,
	.summary =
		"Go on with a background crawl that stopped or died, and try its failures again");
JOB_COMMAND(remove, .args_usage = "ID", .min_args = 1,
	    .summary = "Forget a background crawl that has ended");
