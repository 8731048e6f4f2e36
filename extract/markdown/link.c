/* Links and images. */
#include "extract/common/text.h"
#include "extract/html/links.h"
#include "extract/markdown/converter.h"

/* An image this small is a spacer or a counter; one without a description, an icon. */
#define SPECK_MAX_PX 2
#define ICON_MAX_PX 32

static bool leads_nowhere(const struct converter *c, const struct node *link)
{
	struct span href = span_trim(node_attribute(link, ATTR_HREF));

	if (!span_starts(href, "#"))
		return !href.len;
	return href.len == 1 || c->writer->place == IN_HEADING ||
	       (link->parent->tag == TAG_DT && node_has_id(link->parent, span_after(href, 1)));
}

void convert_link(struct converter *c, const struct node *link)
{
	struct span href = node_attribute(link, ATTR_HREF);
	AUTO_FREE char *url =
		link->first_child && !leads_nowhere(c, link) ? links_resolve(c->base, href) : NULL;
	bool begun = url && inline_begin_style(c->text, STYLE_LINK);
	unsigned muted = c->text->muted;

	if (begun) {
		c->text->link_target = url;
		/* Of a whole card that is a link, its heading is. */
		if (node_holds_early(link, IS_HEADING))
			c->text->muted |= 1U << STYLE_LINK;
	}
	if (c->link_is_code)
		inline_add_code(c->text, converter_text_of(c, link));
	else
		convert_children_as(c, link, link->look & LOOKS_WITHIN_LINK);
	if (begun)
		inline_end_style(c->text);
	c->text->muted = muted;
}

/* The candidate with the greatest width or density. URLs may hold commas, but not spaces. */
static struct span best_of_srcset(struct span srcset)
{
	struct span best = { 0 }, url, descriptor;
	int64_t best_size = -1;

	while (next_word(&srcset, &url)) {
		int64_t size = 0;

		if (span_ends(url, ",")) {
			url.len--;
		} else {
			descriptor = span_trim(span_cut(&srcset, ','));
			for (size_t i = 0;
			     i < MIN(descriptor.len, 6) && ascii_is_digit(descriptor.data[i]); i++)
				size = size * 10 + descriptor.data[i] - '0';
		}
		if (size > best_size) {
			best = url;
			best_size = size;
		}
	}
	return best;
}

static bool is_address(struct span source)
{
	source = span_trim(source);
	return source.len && !span_starts_nocase(source, "data:") && !span_starts(source, "about:");
}

/* Where scripts that load images late keep the real address. */
static struct span lazy_source(const struct node *image)
{
	struct span from_set = { 0 };

	for (size_t i = 0; i < image->attribute_count; i++) {
		struct span name = attribute_name(&image->attributes[i]);
		struct span value = attribute_value(&image->attributes[i]);

		if (image->attributes[i].id != ATTR_UNKNOWN || !is_address(value))
			continue;
		if (span_is_among_nocase(
			    name,
			    "data-src data-original data-lazy data-url data-delayed-url data-lazyload") ||
		    (span_ends(name, "src") && text_mentions(name, "lazy orig actual")))
			return value;
		if (span_starts(name, "data-") && span_ends(name, "srcset"))
			from_set = best_of_srcset(value);
	}
	return from_set;
}

static bool is_placeholder(struct span source)
{
	const char *slash = source.len ? memrchr(source.data, '/', source.len) : NULL;
	struct span file = span_after(source, slash ? (size_t)(slash - source.data) + 1 : 0);

	return !is_address(source) ||
	       span_is_among_nocase(span_cut(&file, '.'),
				    "blank spacer pixel placeholder transparent 1x1 lazy loading");
}

static struct span any_image_address(const struct node *image)
{
	for (size_t i = 0; i < image->attribute_count; i++) {
		struct span value = attribute_value(&image->attributes[i]);

		if (image->attributes[i].id == ATTR_UNKNOWN &&
		    (span_starts(value, "http") || span_starts(value, "/")) &&
		    text_mentions(value, ".jpg .jpeg .png .webp .gif .svg .avif"))
			return best_of_srcset(value);
	}
	return SPAN("");
}

static struct span source_of(const struct node *image)
{
	struct span source = lazy_source(image);
	const struct node *next = node_next_solid(image);
	const struct node *other = NULL;

	if (is_address(source) || !is_placeholder(source = node_attribute(image, ATTR_SRC)) ||
	    is_address(source = best_of_srcset(node_attribute_named(image, "srcset"))))
		return source;
	if (next && next->tag == TAG_NOSCRIPT && (other = node_find(next, TAG_IMG)))
		return node_attribute(other, ATTR_SRC);
	if (image->parent->tag == TAG_PICTURE && !next &&
	    (other = node_find(image->parent, TAG_SOURCE))) {
		source = best_of_srcset(node_attribute_named(other, "srcset"));
		if (is_address(source) || is_address(source = lazy_source(other)))
			return source;
	}
	if (is_address(source = any_image_address(image)))
		return source;
	return node_attribute(image, ATTR_ALT).len ? node_attribute(image, ATTR_SRC) : SPAN("");
}

static bool is_no_larger(const struct node *image, int64_t max_px)
{
	int64_t width, height;

	return span_to_int(node_attribute(image, ATTR_WIDTH), &width) && width <= max_px &&
	       span_to_int(node_attribute(image, ATTR_HEIGHT), &height) && height <= max_px;
}

static void add_image(struct converter *c, struct span description, const char *url)
{
	AUTO(buf) struct buf markdown = { 0 };

	buf_add_string(&markdown, "![");
	for (size_t i = 0; i < description.len; i++) {
		char next = description.data[i];

		if (strchr("[]\\`<*", next) || (next == '^' && i == 0))
			buf_add_char(&markdown, '\\');
		buf_add_char(&markdown, next);
	}
	buf_add_char(&markdown, ']');
	inline_add_target(&markdown, url);
	inline_add_literal(c->text, buf_span(&markdown));
}

void convert_image(struct converter *c, const struct node *image)
{
	AUTO(buf) struct buf alt = { 0 };

	text_add_line(&alt, node_attribute(image, ATTR_ALT));
	if (alt.len && ((image->flags | image->parent->flags) & NODE_TEX)) {
		convert_tex(c, buf_span(&alt), false);
	} else if (alt.len &&
		   text_mentions(node_attribute(image, ATTR_CLASS), "emoji smiley smilie")) {
		inline_add_text(c->text, buf_span(&alt));
	} else if (!is_no_larger(image, alt.len ? SPECK_MAX_PX : ICON_MAX_PX) ||
		   lazy_source(image).len) {
		struct span source = source_of(image);
		AUTO_FREE char *url = is_address(source) ? links_resolve(c->base, source) : NULL;

		if (url || alt.len)
			add_image(c, buf_span(&alt), url ? url : "");
	}
}
