#include "ketch/cli/crawl_output.h"

#include <fcntl.h>
#include <inttypes.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/cli/chunks.h"
#include "ketch/cli/frontmatter.h"
#include "ketch/cli/output.h"
#include "ketch/cli/pages.h"
#include "ketch/crawl/account.h"
#include "ketch/crawl/mirror.h"
#include "ketch/log/console.h"
#include "ketch/loop/io.h"
#include "ketch/loop/task.h"
#include "ketch/ops/scrape/page_json.h"
#include "ketch/policy/actions.h"

#define EXAMPLES_MAX 10

void crawl_output_release(struct crawl_output *output)
{
	descriptor_cleanup(&output->mirror);
	descriptor_cleanup(&output->report);
	error_release(&output->first_failure);
}

bool crawl_output_open(struct crawl_output *output, struct sync *sync, struct error *err)
{
	const struct given *given = &output->invocation->given;
	const char *report = given_value(given, "report");

	if (output->folder)
		output->mirror = mirror_open(output->folder, err);
	if (output->folder && output->mirror < 0)
		return false;
	*sync = (struct sync){ output->crawl, output->mirror, given_is_on(given, "sync"),
			       given_is_on(given, "relative-links"), report != NULL };
	if ((sync->has_manifest || sync->relinks || report) && !sync_open(sync, err))
		return false;
	/* Emptied now, so that a crawl which is killed leaves no earlier one's report. */
	if (report)
		output->report = open(report, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	return !report || output->report >= 0 ||
	       fail(err, ERROR_VALIDATION,
		    "cannot use %s for --report: %m; name a file that you can write", report);
}

static bool write_report(const struct crawl_output *output, struct error *err)
{
	AUTO(json) json_object *report = sync_report(output->crawl->sync);

	return (io_write_all(output->report, json_indented(report), err) &&
		io_write_all(output->report, SPAN("\n"), err)) ||
	       fail_within(err, "cannot write --report");
}

/* A job that mirrors nothing must not pass. */
static bool check_for_pages(const struct crawl_output *output, struct error *err)
{
	const struct sync *sync = output->crawl->sync;

	if (!sync->has_manifest || sync_has_seen_site(sync))
		return true;
	if (output->first_failure.kind)
		return fail_as(err, &output->first_failure);
	return fail(err, ERROR_NOT_FOUND,
		    "found no page to mirror; check the seed, --scope and the filters");
}

bool crawl_output_finish(struct crawl_output *output, bool has_run, struct error *err)
{
	AUTO(error) struct error trouble = { 0 };

	if (!output->crawl->sync)
		return has_run;

	bool is_done = sync_finish(output->crawl->sync, has_run, &trouble);

	if (output->report >= 0 && !write_report(output, &trouble))
		is_done = false;
	if (!is_done && !has_run)
		console_warn("%s", err->message);
	return is_done ? has_run && check_for_pages(output, err) : fail_as(err, &trouble);
}

static void add_block(struct buf *out, const struct scrape_result *page, enum lead lead,
		      enum fence fence)
{
	buf_add_string(out, FRONTMATTER_RULE);
	frontmatter_add(out, "url", page->url);
	frontmatter_add(out, "title", page->page.doc.title);
	frontmatter_add_number(out, "words", (int64_t)utf8_count_words(buf_span(&page->body)));
	frontmatter_add(out, "status", fate_names[FATE_NEW + page->outcome.novelty]);
	frontmatter_add(out, "source", lead_names[lead]);
	page_add_excerpt(out, page);
	buf_add_string(out, FRONTMATTER_RULE);
	page_add_block(out, page, false, fence);
}

static void add_line(struct buf *out, const struct scrape_result *page, enum lead lead,
		     const char *path, enum fence fence)
{
	AUTO(json) json_object *facts = page_json(page, 0), *line = json_new_object();

	json_put_string(line, "url", page->url);
	json_put_string(line, "title", page->page.doc.title);
	json_put(line, "words", json_object_get(json_member(facts, "words")));
	json_put_string(line, "status", fate_names[FATE_NEW + page->outcome.novelty]);
	json_put_string(line, "source", lead_names[lead]);
	json_put(line, "body", json_object_get(json_member(facts, "markdown")));
	json_put_string(line, "via", page->source);
	json_put_optional(line, "path", path);
	json_object_object_foreach(facts, key, value)
		if (!json_member(line, key) && strcmp(key, "markdown") != 0 &&
		    strcmp(key, "final_url") != 0)
			json_put(line, key, json_object_get(value));
	fence_pages(fence, line);
	buf_add_span(out, json_compact(line));
	buf_add_char(out, '\n');
}

/* Pages take turns, since a slow reader makes a write wait halfway. */
static bool print(struct crawl_output *output, const struct scrape_result *page, enum lead lead,
		  const char *path, struct error *err)
{
	AUTO(buf) struct buf out = { 0 };

	while (output->is_printing)
		if (!task_wait((struct wait){ .topic = output }, err))
			return false;
	if (page->excerpt.mode == PART_CHUNKS) {
		chunks_add(&out, page, output->crawl->options->shaping.fence);
	} else if (output->invocation->json) {
		add_line(&out, page, lead, path, output->crawl->options->shaping.fence);
	} else {
		buf_add_string(&out, output->has_printed ? "\n" : "");
		add_block(&out, page, lead, output->crawl->options->shaping.fence);
	}
	output->is_printing = output->has_printed = true;

	bool printed = task_check(err) && output_write(buf_span(&out), err);

	output->is_printing = false;
	task_announce(output);
	return printed;
}

/* Sets *path if the page has a file. */
static bool save(struct crawl_output *output, struct scrape_result *page, enum lead lead,
		 char **path, struct error *err)
{
	struct sync *sync = output->crawl->sync;
	AUTO(buf) struct buf file = { 0 };

	if (!sync && output->folder)
		*path = page_save(output->mirror, output->folder, NULL, page, true, err);
	if (!sync)
		return *path || !output->folder;
	if (output->folder) {
		AUTO_FREE char *within = mirror_path(page->url, err);

		if (!within)
			return false;
		*path = xasprintf("%s/%s", output->folder, within);
		page_add_block(&file, page, true, FENCE_OFF);
	}
	return sync_put_page(sync, page, lead, buf_span(&file), err);
}

static bool on_page(void *arg, struct scrape_result *page, enum lead lead, struct error *err)
{
	struct crawl_output *output = arg;
	const struct strlist *warnings = &page->page.doc.warnings;
	AUTO_FREE char *path = NULL;

	/* Not "URL: ...", which is how wrappers know a page that failed. */
	for (size_t i = 0; i < warnings->count; i++)
		console_warn("%s (%s)", warnings->items[i], page->url);
	if (page->tag_error.kind && !output->first_failure.kind)
		output->first_failure = error_copy(&page->tag_error);
	if (!save(output, page, lead, &path, err))
		return false;
	return output->job || given_is_on(&output->invocation->given, "quiet") ||
	       print(output, page, lead, path, err);
}

static void on_failure(void *arg, const struct place *place, const struct error *cause)
{
	struct crawl_output *output = arg;
	AUTO_FREE char *why = account_cause(place->url, cause->message);

	if (!output->first_failure.kind)
		output->first_failure = error_copy(cause);
	if (output->crawl->sync)
		sync_note_failure(output->crawl->sync, place, cause);
	if (output->job)
		job_note_failure(output->job, place, cause);
	else
		console_warn("%s: %s", place->url, why);
}

static void on_warning(void *arg, const char *message)
{
	struct crawl_output *output = arg;

	if (output->job)
		job_note_warning(output->job, message);
	else
		console_warn("%s", message);
}

static bool on_progress(void *arg, struct error *err)
{
	struct crawl_output *output = arg;
	const struct ledger *ledger = &output->crawl->ledger;

	if (output->job)
		return job_note_progress(output->job, output->crawl, err);
	if (!output->is_printing)
		console_progress("%" PRId64 " pages, %" PRId64 " queued, %" PRId64 " failed",
				 ledger_pages(ledger), ledger_queued(ledger),
				 ledger->frontier.counts[FATE_FAILED]);
	return true;
}

struct crawl_observer crawl_output_observer(struct crawl_output *output)
{
	return (struct crawl_observer){ on_page, on_failure, on_warning, on_progress, output };
}

void crawl_output_add_account(struct buf *out, json_object *account)
{
	for (const char *const *key = account_keys; *key; key++) {
		json_object *value = json_member(account, *key);

		if (json_as_string(value))
			frontmatter_add(out, *key, json_as_string(value));
		else if (value && !span_equals(json_compact(value), "{}"))
			buf_addf(out, "%s: %s\n", *key, json_compact(value).data);
	}
}

void crawl_output_advise(struct crawl_output *output)
{
	struct frontier *frontier = &output->crawl->ledger.frontier;
	AUTO(walk) struct walk actions = { frontier, WALK_ACTIONS };
	const struct place *place = frontier->counts[FATE_ACTION] ? walk_next(&actions) : NULL;
	AUTO(buf) struct buf advice = { 0 };

	if (!place)
		return;
	buf_addf(
		&advice,
		"skipped %" PRId64
		" link(s) that are marked nofollow, or could sign you out or change something, such as",
		frontier->counts[FATE_ACTION]);
	for (int i = 0; place && i < EXAMPLES_MAX; i++, place = walk_next(&actions)) {
		buf_add_char(&advice, ' ');
		url_add_without_tokens(&advice, place->url);
	}
	buf_add_string(&advice,
		       "; --follow-all follows them too, except for those that --deny matches");
	on_warning(output, advice.data);
}

void crawl_output_summary(const struct crawl_output *output, int64_t duration_ms)
{
	const struct ledger *ledger = &output->crawl->ledger;
	AUTO_FREE char *seed = url_without_password(output->crawl->options->seed);
	AUTO(json) json_object *account = json_new_object();
	AUTO(buf) struct buf out = { 0 };

	buf_add_string(&out, "\n" FRONTMATTER_RULE);
	frontmatter_add(&out, "seed", seed);
	frontmatter_add_number(&out, "pages", ledger_pages(ledger));
	account_put(account, output->crawl);
	crawl_output_add_account(&out, account);
	if (output->crawl->sync && output->crawl->sync->has_manifest)
		frontmatter_add_number(&out, "removed", output->crawl->sync->removed);
	buf_addf(&out, "duration: %.1fs\n" FRONTMATTER_RULE, (double)duration_ms / SECOND_MS);
	for (struct span rest = buf_span(&out), line; span_next_line(&rest, &line);)
		console_say("%.*s", SPAN_ARGS(line));
}
