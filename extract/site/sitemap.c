#include "extract/site/sitemap.h"

#include "base/alloc.h"
#include "base/limits.h"
#include "extract/common/gzip.h"
#include "extract/common/text.h"
#include "extract/formats.h"
#include "extract/html/charset.h"
#include "extract/html/links.h"
#include "extract/html/xml.h"

/* Elements may have any prefix, but those of a sitemap share it: image:loc is not a page. */
static bool is_named(const struct node *node, struct span prefix, const char *name)
{
	return !node_is_text(node) && node_name(node).len == prefix.len + strlen(name) &&
	       memcmp(node_name(node).data, prefix.data, prefix.len) == 0 &&
	       span_ends_nocase(node_name(node), name);
}

static void list_locations(const struct node *top, struct span prefix, struct link_list *list,
			   const struct uri *base)
{
	FOR_EACH_CHILD(entry, top)
		FOR_EACH_CHILD(child, entry) {
			AUTO(buf) struct buf text = { 0 };

			if (is_named(child, prefix, "loc"))
				node_add_text(&text, child);
			if (span_trim(buf_span(&text)).len)
				link_list_add(list, base, span_trim(buf_span(&text)));
		}
}

static bool read_xml(struct span text, struct link_list *list, const struct uri *base,
		     bool *is_index)
{
	AUTO(tree) struct tree tree = { 0 };

	xml_parse(&tree, text);
	FOR_EACH_CHILD(top, tree.root) {
		struct span name = node_is_text(top) ? SPAN("") : node_name(top);
		const char *colon = span_find(name, ":");
		struct span prefix = span_first(name, colon ? (size_t)(colon + 1 - name.data) : 0);

		*is_index = is_named(top, prefix, "sitemapindex");
		if (*is_index || is_named(top, prefix, "urlset")) {
			list_locations(top, prefix, list, base);
			return true;
		}
	}
	return false;
}

static bool read_feed(struct span text, const char *url, struct link_list *list)
{
	AUTO(document) struct document feed = { 0 };

	if (!feed_to_document(text, &(struct extract_options){ url, .want_links = true }, &feed))
		return false;
	buf_add_span(list->out, buf_span(&feed.links));
	list->is_cut = feed.links_are_cut;
	return true;
}

static bool read_lines(struct span text, struct link_list *list, const struct uri *base)
{
	for (struct span line; span_next_line(&text, &line);)
		if (span_starts_nocase(span_trim(line), "http://") ||
		    span_starts_nocase(span_trim(line), "https://"))
			link_list_add(list, base, span_trim(line));
	return list->seen.count > 0;
}

bool sitemap_read(struct span body, const char *url, struct buf *links, bool *is_index,
		  bool *is_cut, struct error *err)
{
	AUTO(buf) struct buf unpacked = { 0 }, decoded = { 0 };
	AUTO(link_list) struct link_list list = { .out = links };
	AUTO(uri) struct uri base = { 0 };

	if (!gzip_unpack(&body, SITEMAP_MAX_BYTES, &unpacked, err))
		return false;
	links_set_base(&base, url, NULL);

	struct span text = span_trim(charset_decode(body, NULL, CHARSET_XML, &decoded));
	bool is_markup = span_starts(text, "<");

	if (is_markup ? read_xml(text, &list, &base, is_index) || read_feed(text, url, &list)
		      : read_lines(text, &list, &base)) {
		*is_cut = list.is_cut;
		return true;
	}
	if (is_markup && (!span_starts(text, "<?xml") || text_mentions(text, "<html")))
		return fail(err, ERROR_NOT_FOUND, "it is a web page");
	return fail(err, ERROR_UPSTREAM, "it is neither a sitemap, a feed nor a list of URLs");
}
