#include "ketch/ops/scrape/page_json.h"
#include "ketch/ops/search/search.h"

void search_account_for_pages(struct findings *findings, const struct scrape_results *pages)
{
	size_t failed = 0;

	for (size_t i = 0; i < pages->count; i++) {
		const struct scrape_result *page = &pages->items[i];
		json_object *hit = json_object_array_get_idx(findings->results, i);

		if (page->error.kind) {
			json_put(hit, "error", error_json(&page->error));
			failed++;
		} else if (page->page.doc.warnings.count) {
			json_put(hit, "warnings", json_new_strings(&page->page.doc.warnings));
		}
	}
	if (failed)
		findings_warn(
			findings, findings->backends.items[0], "partial_results",
			"%zu of %zu pages could not be fetched; such a hit has an `error`, and any `content` of it is the provider's",
			failed, pages->count);
}
