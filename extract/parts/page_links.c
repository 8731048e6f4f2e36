/* A page's links: those in its text, with their words, and then those of the rest of the page. */
#include "base/alloc.h"
#include "base/document.h"
#include "base/limits.h"
#include "base/strset.h"
#include "extract/markdown/fences.h"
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

	if (!strset_add(&listing->seen, whole))
		return;
	if (++listing->count > LINKS_MAX)
		return;
	strset_add(&listing->seen, page);
	buf_addf(text, "%s- %s%s%s", text->len ? "\n" : "", whole, *words ? " " : "", words);
	part_add_cell(listing->part, url);
	part_add_cell(listing->part, span_of(words));
}

/* Takes what follows "](", up to its closing parenthesis or a title. */
static void take_target(struct span *rest, struct buf *url)
{
	size_t i = span_starts(*rest, "<");

	for (int depth = 0; i < rest->len && !strchr(" >", rest->data[i]); i++) {
		depth += (rest->data[i] == '(') - (rest->data[i] == ')');
		if (depth < 0)
			break;
		i += rest->data[i] == '\\' && i + 1 < rest->len;
		buf_add_char(url, rest->data[i]);
		i += span_starts(span_after(*rest, i), "&amp;") ? strlen("amp;") : 0;
	}
	*rest = span_after(*rest, i);
}

static void add_links_of_line(struct listing *listing, struct span rest)
{
	/* A link may hold an image, but no other link. */
	const char *label = NULL;
	bool is_in_image = false, is_in_code = false;

	while (rest.len) {
		AUTO(buf) struct buf url = { 0 };
		struct span here = rest;

		rest = span_after(rest, span_starts(rest, "`") ? run_length(rest, 0)
					: span_starts(rest, "![") ||
							(span_starts(rest, "\\") && !is_in_code)
						? 2
						: 1);
		is_in_code ^= span_starts(here, "`");
		is_in_image |= !is_in_code && span_starts(here, "![");
		if (!is_in_code && span_starts(here, "["))
			label = rest.data;
		if (is_in_code || !(span_starts(here, "](") || span_starts(here, "<http")))
			continue;
		rest = span_after(rest, span_starts(here, "]"));
		take_target(&rest, &url);
		if (!is_in_image && (span_starts(buf_span(&url), "http://") ||
				     span_starts(buf_span(&url), "https://")))
			add_link(listing, buf_span(&url),
				 label && span_starts(here, "]")
					 ? (struct span){ label, (size_t)(here.data - label) }
					 : SPAN(""));
		label = is_in_image ? label : NULL;
		is_in_image = false;
	}
}

bool take_links(const struct part_request *request, const struct contents *contents,
		struct part *part, struct error *err)
{
	struct listing listing = { part };
	struct fences fences = { 0 };
	struct span line;
	struct link link;

	for (struct span rest = contents->text; span_next_line(&rest, &line);)
		if (!fences_take_line(&fences, line))
			add_links_of_line(&listing, line);
	for (struct span rest = buf_span(&request->links); document_next_link(&rest, &link);)
		add_link(&listing, link.url, SPAN(""));
	if (listing.count > LINKS_MAX)
		buf_addf(&part->text, "\n\n[%zu more links were left out, past the limit of %d]",
			 listing.count - LINKS_MAX, LINKS_MAX);
	strset_release(&listing.seen);
	return true;
}
