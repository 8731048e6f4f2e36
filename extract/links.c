#include "extract/links.h"

#include "base/limits.h"
#include "extract/text.h"

/* With a long base URL, short links could otherwise fill the memory. */
#define LIST_MAX_BYTES (32 * MIB)

static bool is_web_url(const char *url)
{
	return url && (span_starts_nocase(span_of(url), "http://") ||
		       span_starts_nocase(span_of(url), "https://"));
}

void links_set_base(struct uri *base, const char *page_url, const char *base_href)
{
	if (page_url && !uri_parse(base, span_of(page_url)))
		*base = (struct uri){ 0 };

	AUTO_FREE char *declared = base_href ? links_resolve(base, span_of(base_href)) : NULL;

	if (is_web_url(declared)) {
		uri_release(base);
		links_set_base(base, declared, NULL);
	}
}

char *links_resolve(const struct uri *base, struct span reference)
{
	if (reference.len > URL_MAX_BYTES)
		return NULL;

	AUTO_FREE char *url = uri_resolve(base, reference);
	struct span rest = span_of(url);
	struct span scheme = span_cut(&rest, ':');

	if (!url || !*url || strlen(url) > URL_MAX_BYTES ||
	    (url[0] != 'h' && url[scheme.len] &&
	     text_is_one_of(scheme, "javascript vbscript data blob about")))
		return NULL;
	return TAKE(url);
}

void link_list_add(struct link_list *list, const struct uri *base, struct span reference)
{
	AUTO_FREE char *url = list->is_cut ? NULL : links_resolve(base, reference);
	struct span rest = span_of(url);
	struct span page = span_cut(&rest, '#');

	if (!is_web_url(url) || span_map_get(&list->seen, page))
		return;
	if (list->seen.count == LINKS_MAX || list->out->len > LIST_MAX_BYTES) {
		list->is_cut = true;
		return;
	}
	*span_map_add(&list->seen, arena_copy(&list->arena, page)) = true;
	buf_add_span(list->out, page);
	buf_add_char(list->out, '\n');
}

void link_list_release(struct link_list *list)
{
	span_map_release(&list->seen);
	arena_release(&list->arena);
}
