#include "extract/extract.h"

#include "base/utf8.h"
#include "extract/charset.h"
#include "extract/content/content.h"

void extract_init(void)
{
	names_init();
	charset_init();
}

bool extract_document(struct span body, const struct extract_options *options, struct document *doc,
		      struct error *err)
{
	AUTO(page) struct page page = { 0 };
	AUTO(buf) struct buf text = { 0 };

	if (options->selector)
		return extract_check_selector(options->selector, err);
	page_read(&page, body, options->content_type);
	if (options->mode != EXTRACT_FULL)
		content_select(&page, options->mode);
	node_add_text(&text, page.tree.body);
	utf8_add_safe_line(&doc->markdown, span_trim(buf_span(&text)));
	doc->title = TAKE(page.title);
	doc->is_html = true;
	return true;
}

bool extract_check_selector(const char *selector, struct error *err)
{
	return fail(err, ERROR_VALIDATION, "selector %s: selectors are not supported yet",
		    selector);
}

void extract_trim(struct buf *out, struct span markdown)
{
	buf_add_span(out, markdown);
}
