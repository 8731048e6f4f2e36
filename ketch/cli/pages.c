#include "ketch/cli/pages.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/cli/chunks.h"
#include "ketch/cli/frontmatter.h"
#include "ketch/cli/output.h"
#include "ketch/crawl/mirror.h"
#include "ketch/log/console.h"
#include "ketch/loop/fanout.h"
#include "ketch/ops/output/options.h"
#include "ketch/ops/scrape/page_json.h"

#define CACHE_READS_AT_ONCE 5

enum form { FORM_TEXT, FORM_JSON, FORM_CHUNKS };

struct printing {
	struct invocation *invocation;
	const struct page_source *source;
	struct scrape_result **results; /* between being got and being printed */
	size_t done, failed, printed;
	const char *folder; /* to write them to, or NULL */
	int mirror;
	enum form form;
	struct error verdict; /* decides the exit status, once all is printed */
};

bool prints_json_objects(const struct invocation *invocation)
{
	const struct config *config = &invocation->config;

	return invocation->json && !(config->defaults && config_is_chosen(config, "json_style"));
}

void page_add_excerpt(struct buf *out, const struct scrape_result *result)
{
	AUTO(json) json_object *facts = json_new_object();

	excerpt_describe(&result->excerpt, facts, false);
	/* next_cursor says as much. */
	json_object_object_del(facts, "truncated");
	json_object_object_del(facts, "total_chars");
	if (scrape_is_onion(result))
		json_put_bool(facts, "onion", true);
	frontmatter_add_members(out, facts);
}

void page_add_block(struct buf *out, const struct scrape_result *result, bool with_frontmatter,
		    enum fence fence)
{
	if (with_frontmatter) {
		buf_add_string(out, FRONTMATTER_RULE);
		frontmatter_add_optional(out, "url", result->url);
		frontmatter_add_optional(out, "path", result->path);
		frontmatter_add_optional(out, "fetched_url", result->fetched_url);
		frontmatter_add_optional(out, "capture_url", result->page.capture_url);
		frontmatter_add_optional(out, "captured_at", result->page.captured_at);
		frontmatter_add_optional(out, "source", result->page.shown_in);
		frontmatter_add_optional(out, "profile", result->page.profile);
		frontmatter_add(out, "title", result->page.doc.title);
		frontmatter_add_number(out, "words",
				       (int64_t)utf8_count_words(buf_span(&result->body)));
		page_add_excerpt(out, result);
		buf_add_string(out, FRONTMATTER_RULE);
	} else if (result->excerpt.spill_path) {
		console_say("spill_path: %s", result->excerpt.spill_path);
	}
	fence_add(out, fence_for_onion(fence, scrape_is_onion(result)), buf_span(&result->body));
	if (fence || !span_ends(buf_span(&result->body), "\n"))
		buf_add_char(out, '\n');
}

char *page_save(int mirror, const char *folder, const char *name,
		const struct scrape_result *result, bool with_frontmatter, struct error *err)
{
	AUTO_FREE char *within = name ? xasprintf("%s.md", name) : mirror_path(result->url, err);
	AUTO(buf) struct buf text = { 0 };

	page_add_block(&text, result, with_frontmatter, FENCE_OFF);
	return within && mirror_write(mirror, within, buf_span(&text), err)
		       ? xasprintf("%s/%s", folder, within)
		       : NULL;
}

/* A page that cannot be written has failed, whatever the others do. */
static void get_result(const struct printing *printing, size_t index, struct scrape_result *result)
{
	const struct page_source *source = printing->source;

	source->get(source->arg, index, result);
	if (!printing->folder || result->error.kind)
		return;
	result->out_path = page_save(
		printing->mirror, printing->folder, source->names ? source->names[index] : NULL,
		result, !given_is_on(&printing->invocation->given, "quiet"), &result->error);
	result->fails_batch = !result->out_path;
}

static void page_warn(const char *name, const struct document *doc)
{
	for (size_t i = 0; i < doc->warnings.count; i++) {
		const char *warning = doc->warnings.items[i];

		console_warn("%s%s %s", name,
			     span_starts(span_of(warning), SHELL_WARNING) ? "" : ":", warning);
	}
}

static void add_page(struct buf *out, const struct printing *printing,
		     const struct scrape_result *result)
{
	bool raw = printing->source->raw;
	enum fence fence =
		options_fence(&printing->invocation->given, &printing->invocation->config);

	page_warn(result->path ?: result->url ?: "stdin", &result->page.doc);
	if (printing->form == FORM_CHUNKS) {
		chunks_add(out, result, fence);
	} else if (printing->form == FORM_JSON) {
		AUTO(json)
		json_object *object =
			page_json(result, (raw ? PAGE_RAW : 0) | (fence ? 0 : PAGE_ROWS));

		fence_pages(fence, object);

		buf_add_span(out, json_compact(object));
	} else if (result->out_path) {
		utf8_add_safe_line(out, span_of(result->out_path));
		buf_add_char(out, '\n');
	} else {
		page_add_block(out, result,
			       !raw && !given_is_on(&printing->invocation->given, "quiet"), fence);
	}
}

static bool print_one(const struct printing *printing, struct error *err)
{
	AUTO(scrape_result) struct scrape_result result = { 0 };
	AUTO(buf) struct buf out = { 0 };

	get_result(printing, 0, &result);
	if (result.error.kind)
		return fail_as(err, &result.error);
	add_page(&out, printing, &result);
	buf_add_string(&out, printing->form == FORM_JSON ? "\n" : "");
	if (!output_write(buf_span(&out), err))
		return false;
	if (!result.tag_error.kind || !given_is_on(&printing->invocation->given, "fail"))
		return true;
	printing->invocation->error_is_printed = true;
	return fail_as(err, &result.tag_error);
}

static void show_progress(const struct printing *printing)
{
	if (printing->failed)
		console_progress("%zu/%zu pages, %zu failed", printing->done,
				 printing->source->count, printing->failed);
	else
		console_progress("%zu/%zu pages", printing->done, printing->source->count);
}

static size_t get_page(void *arg, size_t index)
{
	struct printing *printing = arg;
	struct scrape_result *result = xcalloc(1, sizeof(*result));

	printing->results[index] = result;
	get_result(printing, index, result);
	if (printing->source->tally)
		printing->source->tally(printing->source->arg, result);
	printing->done++;
	printing->failed += result->error.kind != ERROR_NONE;
	show_progress(printing);
	return sizeof(*result) + result->body.capacity + result->excerpt.rows.capacity +
	       result->page.doc.markdown.capacity;
}

static void result_free(struct scrape_result *result)
{
	scrape_result_release(result);
	free(result);
}
DEFINE_AUTO_FREE(result, struct scrape_result *, result_free)

static const char *list_opening(const struct invocation *invocation)
{
	return prints_json_objects(invocation) ? "{\"results\":[" : "[";
}

static bool print_page(void *arg, size_t index, struct error *err)
{
	struct printing *printing = arg;
	const struct invocation *invocation = printing->invocation;
	AUTO(result) struct scrape_result *result = TAKE(printing->results[index]);
	AUTO(buf) struct buf out = { 0 };

	if (result->error.kind) {
		console_warn("%s", result->error.message);
		if (!printing->verdict.kind &&
		    (result->fails_batch || given_is_on(&invocation->given, "fail")))
			printing->verdict = error_copy(&result->error);
	}
	if (result->tag_error.kind && !printing->verdict.kind &&
	    given_is_on(&invocation->given, "fail"))
		printing->verdict = error_copy(&result->tag_error);
	if (!result->error.kind ||
	    (printing->form == FORM_JSON && prints_json_objects(invocation))) {
		if (printing->form == FORM_JSON)
			buf_add_string(&out, printing->printed ? "," : list_opening(invocation));
		else if (printing->form == FORM_TEXT)
			buf_add_string(&out, printing->printed && !printing->folder ? "\n" : "");
		add_page(&out, printing, result);
		printing->printed++;
	}
	if (!output_write(buf_span(&out), err))
		return false;
	show_progress(printing);
	return true;
}

/* Stdout holds one JSON value even if the batch was cut short; then the value says why. */
static bool close_list(struct printing *printing, const struct error *cut_short, struct error *err)
{
	struct invocation *invocation = printing->invocation;
	AUTO(buf) struct buf out = { 0 };

	buf_addf(&out, "%s]", printing->printed ? "" : list_opening(invocation));
	if (prints_json_objects(invocation) && cut_short->kind) {
		AUTO(json) json_object *error = error_json(cut_short);

		buf_addf(&out, ",\"error\":%.*s", SPAN_ARGS(json_compact(error)));
	}
	buf_add_string(&out, prints_json_objects(invocation) ? "}\n" : "\n");
	invocation->error_is_printed = true;
	return output_write(buf_span(&out), err);
}

static bool print_batch(struct printing *printing, struct error *err)
{
	size_t count = printing->source->count;
	AUTO_FREE struct scrape_result **results = xcalloc(count, sizeof(*results));
	AUTO(error) struct error cut_short = { 0 };
	struct fanout batch = {
		.count = count,
		.concurrency = given_number(&printing->invocation->given, "concurrency")
				       ?: CACHE_READS_AT_ONCE,
		.arg = printing,
		.run = get_page,
		.deliver = print_page,
	};

	printing->results = results;
	show_progress(printing);

	bool finished = fanout_run(&batch, &cut_short);

	console_clear_progress();
	for (size_t i = 0; i < count; i++)
		result_cleanup(&results[i]);
	if (printing->form == FORM_JSON && !close_list(printing, &cut_short, err) && finished)
		return false;

	const struct error *outcome = finished ? &printing->verdict : &cut_short;

	return !outcome->kind || fail_as(err, outcome);
}

static enum form form_of(const struct invocation *invocation)
{
	if (given_number(&invocation->given, "chunks"))
		return FORM_CHUNKS;
	return invocation->json ? FORM_JSON : FORM_TEXT;
}

bool pages_print(struct invocation *invocation, const struct page_source *source, struct error *err)
{
	const char *folder = given_value(&invocation->given, "out");

	if (folder && source->raw)
		return fail(err, ERROR_VALIDATION,
			    "--out writes Markdown, and --raw gives HTML; use one of them");

	AUTO_CLOSE int mirror = folder ? mirror_open(folder, err) : -1;

	if (folder && mirror < 0)
		return false;

	struct printing printing = { invocation, source, .folder = folder, .mirror = mirror,
				     .form = form_of(invocation) };
	bool printed = source->is_batch ? print_batch(&printing, err) : print_one(&printing, err);

	error_release(&printing.verdict);
	return printed;
}
