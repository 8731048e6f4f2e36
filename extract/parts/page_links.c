/* A page's links: those in its text, with their words, and then those of the rest of the page. */
#include "base/alloc.h"
#include "base/document.h"
#include "base/limits.h"
#include "base/strset.h"
#include "extract/markdown/link_scan.h"
#include "extract/parts/modes.h"

struct listing {
	struct part *part;
	struct strset seen;
	size_t count; /* with those past the limit */
};

static void add_link(struct listing *listing, struct span url, struct span label)
{
	AUTO_FREE char *whole = span_dup(url), *page = xstrndup(whole, strcspn(whole, "#"));
	AUTO_FREE char *words = heading_plain(label, true);
	struct buf *text = &listing->part->text;

	if (!strset_add(&listing->seen, whole) || ++listing->count > LINKS_MAX)
		return;
	strset_add(&listing->seen, page);
	buf_addf(text, "%s- %s%s%s", text->len ? "\n" : "", whole, *words ? " " : "", words);
	part_add_cell(listing->part, url);
	part_add_cell(listing->part, span_of(words));
}

static void add_shown_link(void *listing, const struct markdown_link *link)
{
	if (span_starts(link->url, "http://") || span_starts(link->url, "https://"))
		add_link(listing, link->url, link->label);
}

bool take_links(const struct part_request *request, const struct contents *contents,
		struct part *part, struct error *err)
{
	struct listing listing = { part };
	struct link link;

	markdown_scan_links(contents->text, add_shown_link, &listing);
	for (struct span rest = buf_span(&request->links); document_next_link(&rest, &link);)
		add_link(&listing, link.url, SPAN(""));
	if (listing.count > LINKS_MAX)
		buf_addf(&part->text, "\n\n[%zu more links were left out, past the limit of %d]",
			 listing.count - LINKS_MAX, LINKS_MAX);
	strset_release(&listing.seen);
	return true;
}

struct targeting {
	struct part *part;
	const char *text;
};

static void add_target(void *arg, const struct markdown_link *link)
{
	const struct targeting *targeting = arg;
	struct span rest = link->target;

	packed_add_number(&targeting->part->rows, link->target.data - targeting->text);
	packed_add_number(&targeting->part->rows, (int64_t)span_cut(&rest, '#').len);
	part_add_cell(targeting->part, link->url);
}

void take_link_targets(struct span markdown, struct part *part)
{
	markdown_scan_links(markdown, add_target, &(struct targeting){ part, markdown.data });
}
