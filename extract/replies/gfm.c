#include "extract/replies/gfm.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include "base/alloc.h"

void gfm_init(void)
{
	cmark_gfm_core_extensions_ensure_registered();
}

char *gfm_to_html(struct span markdown, bool breaks_lines)
{
	static const char *const extensions[] = { "table", "strikethrough", "tasklist",
						  "tagfilter" };
	/* Raw HTML is let through, since the result is read like any page's. */
	int options =
		CMARK_OPT_UNSAFE | CMARK_OPT_FOOTNOTES | (breaks_lines ? CMARK_OPT_HARDBREAKS : 0);
	cmark_parser *parser = cmark_parser_new(options);

	FOR_EACH(name, extensions)
		cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(*name));
	cmark_parser_feed(parser, markdown.data, markdown.len);

	cmark_node *root = cmark_parser_finish(parser);
	char *html = cmark_render_html(root, options, cmark_parser_get_syntax_extensions(parser));

	cmark_node_free(root);
	cmark_parser_free(parser);
	return allocated(html);
}
