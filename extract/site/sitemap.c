#include "extract/site/sitemap.h"

#include "base/limits.h"
#include "base/url.h"
#include "extract/common/gzip.h"
#include "extract/common/text.h"
#include "extract/feed.h"
#include "extract/html/charset.h"
#include "extract/html/links.h"

/* Extensions have a namespace of their own, so "image:loc" is not taken for a page. */
static void list_locations(const struct xml *xml, const struct node *parent, struct link_list *list,
			   const struct uri *base)
{
	FOR_EACH_CHILD(child, parent) {
		AUTO(buf) struct buf text = { 0 };
		bool may_be_half = xml->is_cut && !node_skip(child, xml->tree.root);

		if (node_is_named(child, "url") || node_is_named(child, "sitemap"))
			list_locations(xml, child, list, base);
		if (node_is_named(child, "loc") && !may_be_half)
			node_add_text(&text, child);
		if (span_trim(buf_span(&text)).len)
			link_list_add(list, base, span_trim(buf_span(&text)));
	}
}

static bool read_feed(const struct xml *xml, const char *url, struct link_list *list)
{
	AUTO(document) struct document feed = { 0 };

	if (!feed_to_document(xml, &(struct extract_options){ url, .want_links = true }, &feed))
		return false;
	buf_add_span(list->out, buf_span(&feed.links));
	list->is_cut = feed.links_are_cut;
	return true;
}

static bool read_xml(struct span text, const char *url, struct link_list *list,
		     const struct uri *base, struct sitemap *sitemap)
{
	AUTO(xml) struct xml xml = { 0 };

	xml_parse(&xml, text);

	const struct node *index = xml_child(xml.tree.root, "sitemapindex");
	const struct node *top = index ?: xml_child(xml.tree.root, "urlset");

	sitemap->is_index = index;
	sitemap->ends_early = xml.is_cut;
	if (top)
		list_locations(&xml, top, list, base);
	return top || read_feed(&xml, url, list);
}

static bool read_lines(struct span text, struct link_list *list, const struct uri *base)
{
	for (struct span line; span_next_line(&text, &line);)
		if (starts_as_url(span_trim(line)))
			link_list_add(list, base, span_trim(line));
	return list->seen.count > 0;
}

bool sitemap_read(struct span body, const char *url, struct buf *links, struct sitemap *sitemap,
		  struct error *err)
{
	AUTO(buf) struct buf unpacked = { 0 }, decoded = { 0 };
	AUTO(link_list) struct link_list list = { .out = links };
	AUTO(uri) struct uri base = { 0 };

	if (!gzip_unpack(&body, SITEMAP_MAX_BYTES, &unpacked, err))
		return false;
	links_set_base(&base, url, NULL);

	struct span text = span_trim(charset_decode(body, NULL, CHARSET_XML, &decoded));
	bool is_markup = span_starts(text, "<");

	if (is_markup ? read_xml(text, url, &list, &base, sitemap)
		      : read_lines(text, &list, &base)) {
		sitemap->is_cut = list.is_cut;
		return true;
	}
	if (is_markup && (!span_starts(text, "<?xml") || text_mentions(text, "<html")))
		return fail(err, ERROR_NOT_FOUND, "it is a web page");
	return fail(err, ERROR_UPSTREAM, "it is neither a sitemap, a feed nor a list of URLs");
}
