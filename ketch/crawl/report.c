/* What a crawl has changed, and which of the site's links are broken. */
#include "base/id_set.h"
#include "ketch/crawl/steps.h"
#include "ketch/crawl/sync.h"

static void put_urls(json_object *report, const char *name, const struct sync *sync,
		     enum verdict verdict, bool only_relinked)
{
	AUTO(strlist) struct strlist urls = { 0 };

	FOR_EACH_ENTRY(entry, &sync->manifest)
		if (entry->verdict == verdict && (!only_relinked || entry->was_relinked))
			strlist_add(&urls, entry->url);
	strlist_sort(&urls);
	json_put(report, name, json_new_strings(&urls));
}

static bool was_read(const struct mirror_entry *entry)
{
	return entry && entry->verdict >= VERDICT_NEW && entry->verdict <= VERDICT_UNCHANGED;
}

/* Each of these adds "URL\tLINKING-PAGE" for every broken link of a page. */

static void add_dead_links(struct strlist *broken, const struct sync *sync,
			   const struct mirror_entry *page)
{
	AUTO(buf) struct buf lines = { 0 };
	struct link link;

	manifest_add_links(&sync->manifest, page, FACT_LINKS, &lines);
	for (struct span rest = buf_span(&lines); document_next_link(&rest, &link);) {
		AUTO(url) struct url url = { 0 };
		const struct mirror_entry *target =
			link_locate(sync->crawl, &link, &url)
				? manifest_find(&sync->manifest, url.text)
				: NULL;

		if (target && target->failure.kind)
			strlist_addf(broken, "%s\t%s", target->url, page->url);
	}
}

static void add_missing_anchors(struct strlist *broken, const struct sync *sync,
				const struct mirror_entry *page)
{
	AUTO(buf) struct buf lines = { 0 };
	AUTO_FREE char *last = NULL;
	const struct mirror_entry *target = NULL;
	struct span ids = SPAN("");

	manifest_add_links(&sync->manifest, page, FACT_FRAGMENTS, &lines);
	buf_add_span(&lines, buf_span(&page->text_fragments));
	for (struct span rest = buf_span(&lines), fragment; span_next_line(&rest, &fragment);) {
		struct span link = span_cut(&fragment, '#');
		AUTO(url) struct url url = { 0 };

		/* Links to one page come in runs. */
		if (!last || !span_equals(link, last)) {
			free(last);
			last = span_dup(link);
			target = crawl_locate(sync->crawl, last, &url)
					 ? manifest_find_page(&sync->manifest, url.text)
					 : NULL;
			ids = span_of(target ? target->facts[FACT_IDS] : NULL);
		}
		if (was_read(target) && target->facts[FACT_IDS] && !id_set_resolves(ids, fragment))
			strlist_addf(broken, "%s#%.*s\t%s", target->url, SPAN_ARGS(fragment),
				     page->url);
	}
}

static struct strlist list_broken(const struct sync *sync)
{
	struct strlist broken = { 0 };

	/* A seed has no page that links to it. */
	FOR_EACH_ENTRY(entry, &sync->manifest)
		if (entry->failure.kind)
			strlist_addf(&broken, "%s\t", entry->url);

	bool has_failures = broken.count > 0;

	for (size_t i = 0; i < sync->referrers.count; i++)
		strlist_add(&broken, sync->referrers.items[i]);
	FOR_EACH_ENTRY(entry, &sync->manifest) {
		if (was_read(entry) && has_failures)
			add_dead_links(&broken, sync, entry);
		if (was_read(entry))
			add_missing_anchors(&broken, sync, entry);
	}
	strlist_sort(&broken);
	return broken;
}

/* Returns the list of linking pages, or NULL for a URL that was read after all. */
static json_object *add_failure(json_object *failed, const struct sync *sync, const char *url)
{
	const struct mirror_entry *entry = manifest_find(&sync->manifest, url);

	if (entry && !entry->failure.kind)
		return NULL;

	json_object *failure = json_new_object(), *pages = json_new_array();

	json_put_string(failure, "url", url);
	json_put_string(failure, "kind",
			!entry ? "missing_anchor"
			: entry->failure.refusal == REFUSAL_GONE
				? "gone"
				: error_kind_name(entry->failure.kind));
	json_put_string(failure, "error",
			entry ? entry->failure.message : "the page has no such anchor");
	json_put(failure, "linked_from", pages);
	json_append(failed, failure);
	return pages;
}

static json_object *list_failures(const struct sync *sync)
{
	AUTO(strlist) struct strlist broken = list_broken(sync);
	json_object *failed = json_new_array(), *pages = NULL;
	AUTO_FREE char *url = NULL;

	for (size_t i = 0; i < broken.count; i++) {
		struct span page = span_of(broken.items[i]), target = span_cut(&page, '\t');

		if (!url || !span_equals(target, url)) {
			free(url);
			url = span_dup(target);
			pages = add_failure(failed, sync, url);
		}
		if (pages && page.len && (!i || strcmp(broken.items[i - 1], broken.items[i]) != 0))
			json_append(pages, json_new_text(page));
	}
	return failed;
}

json_object *sync_report(const struct sync *sync)
{
	json_object *report = json_new_object();

	json_put_bool(report, "complete", sync->is_whole);
	json_put_optional(report, "stopped", sync->crawl->stopped);
	put_urls(report, "new", sync, VERDICT_NEW, false);
	put_urls(report, "changed", sync, VERDICT_CHANGED, false);
	put_urls(report, "removed", sync, VERDICT_REMOVED, false);
	json_put(report, "failed", list_failures(sync));
	put_urls(report, "kept", sync, VERDICT_KEPT, false);
	put_urls(report, "relinked", sync, VERDICT_UNCHANGED, true);
	json_put_int(report, "unchanged", sync->crawl->ledger.frontier.counts[FATE_UNCHANGED]);
	return report;
}
