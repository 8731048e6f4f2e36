#include "extract/page/fragments.h"

#include "base/id_set.h"
#include "base/strset.h"
#include "base/url.h"
#include "extract/html/links.h"
#include "extract/markdown/link_scan.h"

/* Forges put this before the ids of a user's text, and a script takes it off again. */
#define USER_PREFIX "user-content-"

static void add_id(struct buf *ids, struct span id)
{
	if (id.len)
		id_set_add(ids, id);
	if (span_starts(id, USER_PREFIX))
		id_set_add(ids, span_after(id, strlen(USER_PREFIX)));
}

char *fragments_list_ids(const struct node *root)
{
	AUTO(buf) struct buf ids = { 0 };

	for (const struct node *at = root; at; at = node_walk(at, root)) {
		if (!node_is_text(at))
			add_id(&ids, node_attribute(at, ATTR_ID));
		if (at->tag == TAG_A)
			add_id(&ids, node_attribute(at, ATTR_NAME));
	}
	return ids.len <= IDS_MAX_BYTES ? id_set_finish(&ids) : NULL;
}

static void note_shown(void *known, const struct markdown_link *link)
{
	AUTO_FREE char *url = span_find(link->url, "#") ? span_dup(link->url) : NULL;

	if (url)
		strset_add(known, url);
}

char *fragments_list_links(const struct node *root, const struct uri *base,
			   const struct document *doc)
{
	AUTO(strset) struct strset known = { 0 };
	AUTO(buf) struct buf lines = { 0 };
	struct span ids = span_of(doc->ids);

	markdown_scan_links(buf_span(&doc->markdown), note_shown, &known);
	for (const struct node *at = root; at; at = node_walk(at, root)) {
		struct span href =
			at->tag == TAG_A ? span_trim(node_attribute(at, ATTR_HREF)) : SPAN("");
		struct span fragment = href, page = span_cut(&fragment, '#');

		/* Most of them lead within the page, and can be judged at once. */
		if (!fragment.len || (!page.len && (!doc->ids || id_set_resolves(ids, fragment))))
			continue;

		AUTO_FREE char *url = links_resolve(base, href);

		if (!starts_as_url(span_of(url)) || !strset_add(&known, url))
			continue;
		if (lines.len + strlen(url) >= FRAGMENT_LINKS_MAX_BYTES)
			break;
		buf_addf(&lines, "%s\n", url);
	}
	return lines.len ? buf_detach(&lines) : NULL;
}
