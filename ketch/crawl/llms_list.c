/* Fills a crawl's frontier from the llms.txt of its folder, or else from that of its site. */
#include "base/alloc.h"
#include "base/packed.h"
#include "ipc/site.h"
#include "ketch/crawl/spelling.h"
#include "ketch/crawl/steps.h"
#include "ketch/loop/task.h"
#include "ketch/ops/pages/llms_txt.h"
#include "ketch/secrets/secrets.h"
#include "ketch/supervisor/parser.h"

/* These files list a.md or a.html.md for a page that the site's own lists call a, a/ or a.html. */
static struct place *find_twin(struct crawl *crawl, const struct url *url)
{
	static const char *const endings[] = { "", "/", ".html" };
	struct span stem = span_of(url->text);

	if (!span_ends(stem, ".md"))
		return NULL;
	stem.len -= strlen(".md");
	stem.len -= span_ends(stem, "/index") ? strlen("index") : 0;
	for (int pass = 0; pass < 2; pass++, stem.len = spelling_folder_len(stem))
		FOR_EACH(ending, endings) {
			AUTO_FREE char *text = xasprintf("%.*s%s", SPAN_ARGS(stem), *ending);
			struct place *twin = frontier_find(&crawl->ledger.frontier, text);

			if (twin && twin->fate != FATE_FAILED)
				return twin;
		}
	return NULL;
}

static void add_page(struct crawl *crawl, const char *link, const char *title,
		     const struct strset *passed)
{
	AUTO(url) struct url url = { 0 };

	if (!crawl_locate(crawl, link, &url) || !scope_has_host(&crawl->ledger.scope, &url))
		return;

	struct place *place =
		find_twin(crawl, &url)
			?: listed_page_add(crawl, &url, (struct trail){ LEAD_LLMS_TXT }, passed);

	crawl->has_llms_txt |= place != NULL;
	if (place && !place->title && *title)
		place->title = xstrdup(title);
}

static bool add_pages(struct crawl *crawl, struct span rows, struct error *err)
{
	AUTO(strset) struct strset passed = { 0 };
	AUTO(buf) struct buf links = { 0 };
	const char *link, *title;

	for (struct span rest = rows; packed_next(&rest, &link) && packed_next(&rest, &title);)
		buf_addf(&links, "%s\n", link);
	if (!links_screen(crawl, NULL, buf_span(&links), &passed, err))
		return false;
	while (packed_next(&rows, &link) && packed_next(&rows, &title)) {
		add_page(crawl, link, title, &passed);
		if (!task_breathe(err))
			return false;
	}
	return true;
}

static bool read_list(struct crawl *crawl, const char *folder, struct llms_txt_reply *listed,
		      struct error *err)
{
	AUTO_FREE char *text =
		xasprintf("%s%sllms.txt", crawl->ledger.home ?: crawl->seed.origin, folder);
	AUTO(url) struct url url = { 0 };
	AUTO(page) struct page page = { 0 };
	struct page_outcome outcome;

	if (!crawl_address(crawl, text, &url, err) ||
	    !llms_txt_load_at(crawl->client, &url, crawl->options->cache_use, &page, &outcome, err))
		return false;

	struct llms_txt_request file = { (char *)page_final_url(&page), page.doc.markdown };

	return parser_call(&extract_parser,
			   &(struct request){ &llms_txt_request_type, &file, &llms_txt_reply_type },
			   listed, err);
}

bool seed_from_llms_txt(struct crawl *crawl, struct error *err)
{
	const char *own = crawl->ledger.scope.folder;
	const char *folders[] = { own, strcmp(own, "/") == 0 ? NULL : "/", NULL };

	for (const char **folder = folders; *folder; folder++) {
		AUTO(llms_txt_reply) struct llms_txt_reply listed = { 0 };
		AUTO(error) struct error cause = { 0 };

		if (read_list(crawl, *folder, &listed, &cause)) {
			if (listed.is_cut)
				crawl->ledger.is_full = true;
			return add_pages(crawl, buf_span(&listed.rows), err);
		}
		if (!task_check(err))
			return false;
		if (cause.kind == ERROR_NOT_FOUND || cause.refusal == REFUSAL_ROBOTS ||
		    cause.extent)
			continue;
		error_prefix(&cause, "cannot read %sllms.txt, which may list more pages", *folder);
		secrets_redact_string(&cause.message);
		crawl->observer.warning(crawl->observer.arg, cause.message);
	}
	return true;
}
