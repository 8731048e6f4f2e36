#include "extract/html/links.h"

#include "base/limits.h"
#include "base/url.h"
#include "base/utf8.h"
#include "extract/html/charset.h"

/* With a long base URL, short links could otherwise fill the memory. */
#define LIST_MAX_BYTES (32 * MIB)

/* What the map of a list holds for each URL. */
enum { IS_LISTED = 1, IS_FRAME = 2, MAY_ACT = 4 };

bool links_is_same_page(const char *url, const char *page_url)
{
	struct span link = span_of(url), page = span_of(page_url);
	AUTO_FREE char *one = uri_normalize(span_cut(&link, '#'));
	AUTO_FREE char *other = uri_normalize(span_cut(&page, '#'));

	return one && other && strcmp(one, other) == 0;
}

void links_set_base(struct uri *base, const char *page_url, const char *base_href)
{
	if (page_url && !uri_parse(base, span_of(page_url)))
		*base = (struct uri){ 0 };

	AUTO_FREE char *declared = base_href ? links_resolve(base, span_of(base_href)) : NULL;

	if (starts_as_url(span_of(declared))) {
		uri_release(base);
		links_set_base(base, declared, NULL);
	}
}

/* Returns the reference with its query in the page's character set. Its path stays UTF-8. */
static struct span encode_query(struct span reference, const char *charset, struct buf *storage)
{
	struct span rest = reference, query = span_cut(&rest, '#');
	struct span path = span_cut(&query, '?');

	if (utf8_count(query) == query.len)
		return reference;
	buf_add_span(storage, span_first(reference, path.len + 1));
	charset_add_query(storage, query, charset);
	buf_add_span(storage, span_after(reference, path.len + 1 + query.len));
	return buf_span(storage);
}

static size_t count_slashes(struct span text)
{
	size_t count = 0;

	while (count < text.len && (text.data[count] == '/' || text.data[count] == '\\'))
		count++;
	return count;
}

/* With its colon, or empty. */
static struct span web_scheme_of(struct span url)
{
	return span_first(url, span_starts_nocase(url, "https:")  ? 6
			       : span_starts_nocase(url, "http:") ? 5
								  : 0);
}

/* As in "2024:notes.html", where what precedes the colon is no scheme. */
static bool has_stray_colon(struct span reference, bool may_have_scheme)
{
	bool is_scheme = may_have_scheme && reference.len && ascii_is_alpha(reference.data[0]);

	for (size_t i = 0; i < reference.len && !strchr("/\\?#", reference.data[i]); i++) {
		if (reference.data[i] == ':')
			return !is_scheme;
		is_scheme &=
			ascii_is_alnum(reference.data[i]) || strchr("+-.\t\n\r", reference.data[i]);
	}
	return false;
}

/* Browsers follow the URL Standard, which takes forms that RFC 3986 reads otherwise or refuses. */
static struct span as_strict(struct span reference, const struct uri *base, struct buf *storage)
{
	struct span scheme = web_scheme_of(reference), rest = span_after(reference, scheme.len);
	struct span own = web_scheme_of(span_of(base ? base->text : NULL));
	size_t slashes = count_slashes(rest);

	if (slashes == 2)
		return reference;
	if (scheme.len ? scheme.len != own.len || slashes > 2 : own.len && slashes > 2) {
		buf_addf(storage, "%.*s//", SPAN_ARGS(scheme));
		rest = span_after(rest, slashes);
	} else if (own.len && has_stray_colon(rest, !scheme.len)) {
		buf_add_string(storage, "./");
	} else {
		return rest;
	}
	buf_add_span(storage, rest);
	return buf_span(storage);
}

char *links_resolve(const struct uri *base, struct span reference)
{
	AUTO(buf) struct buf encoded = { 0 }, strict = { 0 };

	if (reference.len > URL_MAX_BYTES)
		return NULL;
	if (base && base->query_charset)
		reference = encode_query(reference, base->query_charset, &encoded);

	AUTO_FREE char *url = uri_resolve(base, as_strict(span_trim(reference), base, &strict));
	struct span rest = span_of(url);
	struct span scheme = span_cut(&rest, ':');

	if (!url || !*url || strlen(url) > URL_MAX_BYTES ||
	    (url[0] != 'h' && url[scheme.len] &&
	     span_is_among_nocase(scheme, "javascript vbscript data blob about")))
		return NULL;
	return TAKE(url);
}

/* Most links of a long page differ only in their fragments, and resolving is the costly part. */
static bool is_repeat(struct link_list *list, struct span reference, size_t marks)
{
	const char *fragment = reference.len ? memchr(reference.data, '#', reference.len) : NULL;

	if (!fragment || reference.len > URL_MAX_BYTES || list->references.count == LINKS_MAX)
		return false;
	reference.len = (size_t)(fragment + 1 - reference.data);
	if (span_map_get(&list->references, reference) == marks)
		return true;
	*span_map_add(&list->references, arena_copy(&list->arena, reference)) = marks;
	return false;
}

void link_list_add_marked(struct link_list *list, const struct uri *base, struct link link)
{
	size_t marks = IS_LISTED | (link.is_frame ? IS_FRAME : 0) | (link.may_act ? MAY_ACT : 0);

	if (!link.route.len && is_repeat(list, link.url, marks))
		return;

	AUTO_FREE char *url =
		list->is_cut && marks == IS_LISTED ? NULL : links_resolve(base, link.url);
	struct span rest = span_of(url);
	struct span page = link.route.len ? rest : span_cut(&rest, '#');

	if (!starts_as_url(span_of(url)))
		return;
	if (span_map_get(&list->seen, page)) {
		*span_map_add(&list->seen, page) |= marks;
	} else if (list->seen.count == LINKS_MAX || list->out->len > LIST_MAX_BYTES) {
		list->is_cut = true;
	} else {
		*span_map_add(&list->seen, arena_copy(&list->arena, page)) = marks;
		buf_add_span(list->out, page);
		buf_add_char(list->out, '\n');
	}
}

void link_list_add(struct link_list *list, const struct uri *base, struct span reference)
{
	link_list_add_marked(list, base, (struct link){ reference });
}

void link_list_finish(struct link_list *list, struct document *doc)
{
	AUTO(buf) struct buf urls = TAKE(*list->out);

	for (struct span rest = buf_span(&urls), url; span_next_line(&rest, &url);) {
		size_t marks = span_map_get(&list->seen, url);

		document_add_link(&doc->links,
				  &(struct link){ url, marks & IS_FRAME, marks & MAY_ACT });
	}
	doc->links_are_cut = list->is_cut;
	if (list->is_cut)
		document_warn(doc, "the page has too many links; only the first %zu are listed",
			      list->seen.count);
}

void link_list_release(struct link_list *list)
{
	span_map_release(&list->seen);
	span_map_release(&list->references);
	arena_release(&list->arena);
}
