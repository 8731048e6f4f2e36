#include "extract/page/html_page.h"

#include "extract/html/charset.h"
#include "extract/html/embeds.h"
#include "extract/html/parse.h"
#include "extract/marks/marks.h"
#include "extract/page/title.h"
#include "extract/xml/xhtml.h"

void html_page_parse(struct html_page *page, struct span body, const char *content_type)
{
	page->source = charset_decode_named(body, content_type, CHARSET_HTML, &page->decoded,
					    &page->query_charset);

	bool is_xhtml = xhtml_needs_xml(page->source, content_type) &&
			xhtml_to_html(&page->rewritten, page->source, &page->has_unread_entities);

	html_parse(&page->tree, is_xhtml ? buf_span(&page->rewritten) : page->source);
}

void html_page_prepare(struct html_page *page)
{
	facts_read(&page->facts, &page->tree);
	page->folded_frames = embeds_unfold(&page->tree);

	struct marks marks = marks_apply(&page->tree, true);

	page->hidden_chars = marks.hidden_chars;
	page->was_all_hidden = marks.was_all_hidden;
	page->has_embeds = marks.has_embeds;
	page->title = title_choose(&page->tree, &page->facts, &page->headline);
}

void html_page_read(struct html_page *page, struct span body, const char *content_type)
{
	html_page_parse(page, body, content_type);
	html_page_prepare(page);
}

void html_page_release(struct html_page *page)
{
	tree_release(&page->tree);
	facts_release(&page->facts);
	buf_release(&page->decoded);
	buf_release(&page->rewritten);
	free(page->title);
	*page = (struct html_page){ 0 };
}
