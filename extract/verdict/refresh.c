#include "extract/verdict/refresh.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/url.h"
#include "extract/common/text.h"
#include "extract/html/links.h"
#include "extract/markdown/inline.h"

#define AT_ONCE_S 1
#define TIMEOUT_S 30
/* A page says little with a sentence, or with a few if they tell of the move. */
#define SENTENCE_LETTERS 120
#define NOTICE_LETTERS 500

static struct span skip_spaces(struct span text)
{
	while (text.len && ascii_is_space(*text.data))
		text = span_after(text, 1);
	return text;
}

/* The HTML standard's "shared declarative refresh steps". An empty target is the page itself. */
static bool parse(struct span text, int64_t *delay_s, struct span *target)
{
	text = skip_spaces(text);
	if (!text.len || !(ascii_is_digit(*text.data) || *text.data == '.'))
		return false;
	for (*delay_s = 0; text.len && ascii_is_digit(*text.data); text = span_after(text, 1))
		*delay_s = MIN(*delay_s * 10 + (*text.data - '0'), INT32_MAX);
	while (text.len && (ascii_is_digit(*text.data) || *text.data == '.'))
		text = span_after(text, 1);
	if (text.len && *text.data != ';' && *text.data != ',' && !ascii_is_space(*text.data))
		return false;
	text = skip_spaces(text);
	text = skip_spaces(span_after(text, span_starts(text, ";") || span_starts(text, ",")));

	struct span after_name = skip_spaces(span_after(text, strlen("url")));

	if (span_starts_nocase(text, "url") && span_starts(after_name, "="))
		text = skip_spaces(span_after(after_name, 1));
	if (span_starts(text, "'") || span_starts(text, "\"")) {
		struct span quoted = span_after(text, 1);

		text = span_cut(&quoted, *text.data);
	}
	*target = span_trim(text);
	return true;
}

/* False if the value is malformed, so that the next may be tried. */
static bool read_value(struct refresh *refresh, struct span value, const char *page_url,
		       const struct uri *base)
{
	struct span target;

	if (!parse(value, &refresh->delay_s, &target))
		return false;

	AUTO_FREE char *url = target.len ? links_resolve(base, target) : NULL;

	if (url && !links_is_same_page(url, page_url))
		refresh->url = TAKE(url);
	return true;
}

static bool lies_in(const struct node *node, enum tag tag)
{
	while (node && node->tag != tag)
		node = node->parent;
	return node;
}

struct refresh refresh_find(const char *header, const struct tree *tree, const char *page_url,
			    const struct uri *base)
{
	AUTO(uri) struct uri page = { 0 };
	AUTO(refresh) struct refresh without_scripts = { .needs_scripts_off = true };
	struct refresh refresh = { 0 };

	links_set_base(&page, page_url, NULL);
	if (read_value(&refresh, span_of(header), page_url, &page) || !tree)
		return refresh;

	uint32_t unseen = tree->tag_counts[TAG_META];

	for (const struct node *at = tree->root; at && unseen; at = node_walk(at, tree->root)) {
		unseen -= at->tag == TAG_META;
		if (at->tag != TAG_META ||
		    !span_equals_nocase(span_trim(node_attribute_named(at, "http-equiv")),
					"refresh") ||
		    lies_in(at, TAG_TEMPLATE))
			continue;

		struct span value = node_attribute(at, ATTR_CONTENT);

		if (!lies_in(at, TAG_NOSCRIPT)) {
			if (read_value(&refresh, value, page_url, base))
				return refresh;
		} else if (!without_scripts.url) {
			read_value(&without_scripts, value, page_url, base);
		}
	}
	return TAKE(without_scripts);
}

void refresh_release(struct refresh *refresh)
{
	free(refresh->url);
	*refresh = (struct refresh){ 0 };
}

bool refresh_is_timeout(const struct refresh *refresh)
{
	return refresh->delay_s > TIMEOUT_S;
}

/* In any language, such a notice links to the target or counts the seconds. */
static bool tells_of_move(const struct refresh *refresh, struct span markdown)
{
	AUTO_FREE char *seconds = xasprintf(" %" PRId64 " ", refresh->delay_s);

	return span_find(markdown, refresh->url) || span_find(markdown, seconds) ||
	       text_mentions(markdown, "redirect moved");
}

/* Whoever leaves a page up for long means it to be read, however short it is. */
static bool is_only_a_way_on(const struct refresh *refresh, size_t letters, struct span markdown)
{
	if (refresh_is_timeout(refresh))
		return !letters && !markdown.len;
	return letters < SENTENCE_LETTERS ||
	       (letters < NOTICE_LETTERS && tells_of_move(refresh, markdown));
}

static void add_link(const struct refresh *refresh, struct buf *markdown)
{
	buf_add_string(markdown, markdown->len ? "\n\n[Redirect" : "[Redirect");
	if (refresh->delay_s > AT_ONCE_S)
		buf_addf(markdown, " after %" PRId64 " s", refresh->delay_s);
	buf_add_char(markdown, ']');
	inline_add_target(markdown, refresh->url);
}

void refresh_apply(const struct refresh *refresh, size_t letters, bool may_forward,
		   struct document *doc)
{
	if (!refresh->url)
		return;

	bool says_little = is_only_a_way_on(refresh, letters, buf_span(&doc->markdown));

	if (refresh->needs_scripts_off && !says_little)
		return;
	add_link(refresh, &doc->markdown);
	/* A frame that fills the page says more than little. */
	says_little &= !doc->forward_is_frame;
	if (may_forward && starts_as_url(span_of(refresh->url)) &&
	    (says_little || refresh->delay_s <= AT_ONCE_S)) {
		free(doc->forward_url);
		doc->forward_url = xstrdup(refresh->url);
		doc->forward_is_frame = false;
	}
}
