#include "extract/html/embeds.h"

#include "extract/common/text.h"
#include "extract/html/parse.h"

#define SPECK_MAX_PX 2
#define NAMES_MAX_BYTES 160
#define UNFOLDED_MAX 100
/* How many of the elements around a frame may name it an advertisement. */
#define WRAPPERS_MAX 3

#define ADVERT_NAMES "ad ads adv advert adverts advertisement advertising adsbygoogle adslot aswift"
#define ADVERT_SOURCES                                                                             \
	"doubleclick. googlesyndication. googletagmanager. adsystem. adserver //ad. //ads. /ads/ " \
	"/recaptcha/ hcaptcha. /plugins/like /plugins/share /widgets/tweet_button "                \
	"/widgets/follow_button"

static bool is_address(struct span source)
{
	source = span_trim(source);
	return source.len && *source.data != '#' &&
	       !span_is_among_nocase(span_cut(&source, ':'), "about javascript data blob");
}

/* Scripts that load a frame late, or after consent, keep its address in such as data-src. */
static struct span own_source(const struct node *element)
{
	struct span source = node_attribute(element, ATTR_SRC);

	for (size_t i = 0; i < element->attribute_count && !is_address(source); i++) {
		struct span name = attribute_name(&element->attributes[i]);

		if (span_starts(name, "data-") &&
		    (span_ends(name, "src") || span_starts(name, "data-src")))
			source = attribute_value(&element->attributes[i]);
	}
	return source;
}

struct span embed_source(const struct node *element)
{
	struct span source = { 0 };

	switch (element->tag) {
	case TAG_OBJECT:
		source = node_attribute_named(element, "data");
		break;
	case TAG_IFRAME:
	case TAG_FRAME:
	case TAG_EMBED:
	case TAG_VIDEO:
	case TAG_AUDIO:
		source = own_source(element);
		FOR_EACH_CHILD(child, element)
			if (child->tag == TAG_SOURCE && !is_address(source))
				source = own_source(child);
		break;
	default:
		return SPAN("");
	}
	return is_address(source) ? source : SPAN("");
}

static bool is_speck_size(struct span size)
{
	int64_t px;

	size = span_trim(size);
	size = span_trim(span_cut(&size, '!'));
	size.len -= span_ends(size, "px") ? 2 : 0;
	return span_to_int(size, &px) && px <= SPECK_MAX_PX;
}

static bool is_speck(const struct node *element)
{
	struct span width = node_attribute(element, ATTR_WIDTH);
	struct span height = node_attribute(element, ATTR_HEIGHT);

	for (struct span style = node_attribute(element, ATTR_STYLE); style.len;) {
		struct span value = span_cut(&style, ';'), name = span_trim(span_cut(&value, ':'));

		if (span_equals_nocase(name, "width"))
			width = value;
		else if (span_equals_nocase(name, "height"))
			height = value;
	}
	return is_speck_size(width) || is_speck_size(height);
}

static bool names_advert(struct span names)
{
	for (names = span_first(names, NAMES_MAX_BYTES); names.len;) {
		size_t len = 0;

		while (len < names.len && ascii_is_alnum(names.data[len]))
			len++;
		if (span_is_among_nocase(span_first(names, len), ADVERT_NAMES))
			return true;
		names = span_after(names, len + 1);
	}
	return false;
}

/* The sizes in which advertising is sold. */
static bool is_banner(const struct node *element)
{
	static const char *const sizes[][2] = {
		{ "300", "250" }, { "336", "280" }, { "728", "90" },
		{ "970", "90" },  { "970", "250" }, { "468", "60" },
		{ "320", "50" },  { "160", "600" }, { "300", "600" }
	};

	FOR_EACH(size, sizes)
		if (span_equals(node_attribute(element, ATTR_WIDTH), (*size)[0]) &&
		    span_equals(node_attribute(element, ATTR_HEIGHT), (*size)[1]))
			return true;
	return false;
}

static bool is_advert(const struct node *element)
{
	if (is_banner(element) || text_mentions(embed_source(element), ADVERT_SOURCES) ||
	    names_advert(node_attribute(element, ATTR_NAME)) ||
	    span_is_among_nocase(node_attribute(element, ATTR_TITLE), ADVERT_NAMES))
		return true;
	for (int i = 0; i <= WRAPPERS_MAX; i++, element = element->parent) {
		if (names_advert(node_attribute(element, ATTR_ID)) ||
		    names_advert(node_attribute(element, ATTR_CLASS)))
			return true;
		/* What holds other things as well is named for the page's layout. */
		if (!element->parent || element->parent->tag == TAG_BODY ||
		    node_holds_early(element->parent, IS_HEADING | ENDS_BY_ITSELF))
			break;
	}
	return false;
}

static bool is_backdrop(const struct node *element)
{
	return element->tag == TAG_VIDEO && node_attribute_named(element, "autoplay").data &&
	       !node_attribute_named(element, "controls").data;
}

bool embed_is_wanted(const struct node *element)
{
	/* What lies inside an object stands in for it. */
	return embed_source(element).len && !(element->parent->flags & NODE_EMBED) &&
	       !is_speck(element) && !is_backdrop(element) && !is_advert(element);
}

bool embed_is_frame(const struct node *embed)
{
	struct span source = embed_source(embed), path = span_cut(&source, '?');

	path = span_cut(&path, '#');
	return embed->tag == TAG_IFRAME || embed->tag == TAG_FRAME ||
	       span_is_among_nocase(node_attribute(embed, ATTR_TYPE),
				    "text/html application/pdf") ||
	       span_ends_nocase(path, ".pdf") || span_ends_nocase(path, ".html");
}

struct node *embed_next(const struct node *node, const struct node *within)
{
	struct node *at;

	do
		node = at =
			node_is_omitted(node) ? node_skip(node, within) : node_walk(node, within);
	while (at && (at->flags & (NODE_EMBED | NODE_HIDDEN | NODE_DROPPED)) != NODE_EMBED);
	return at;
}

static void remove_children(struct node *element)
{
	while (element->first_child)
		node_detach(element->first_child);
}

/* The frame's attributes stay, since they may hide it. */
static void unfold(struct tree *tree, struct node *frame, struct span html)
{
	struct tree outer = *tree;

	html_parse(tree, html);
	remove_children(frame);
	frame->tag = TAG_DIV;
	node_move_children(frame, tree->body, NULL);
	tree->root = outer.root;
	tree->head = outer.head;
	tree->body = outer.body;
}

/* Frames within an unfolded one stay folded, so that the tree's depth has a bound. */
size_t embeds_unfold(struct tree *tree)
{
	const struct node *after_unfolded = NULL;
	size_t unfolded = 0, left = 0;
	bool is_within = false;

	for (struct node *at = tree->body; at && tree->tag_counts[TAG_IFRAME];
	     at = node_walk(at, tree->body)) {
		struct span html =
			at->tag == TAG_IFRAME ? node_attribute_named(at, "srcdoc") : SPAN("");

		is_within &= at != after_unfolded;
		if (!html.len || is_speck(at) || is_advert(at))
			continue;
		if (is_within || unfolded == UNFOLDED_MAX) {
			left++;
			continue;
		}
		unfold(tree, at, html);
		unfolded++;
		is_within = true;
		after_unfolded = node_skip(at, tree->body);
	}
	return left;
}

static struct span label_of(struct tree *tree, const struct node *embed)
{
	AUTO(buf) struct buf label = { 0 };

	text_add_line(&label, node_attribute(embed, ATTR_TITLE));
	if (!label.len)
		text_add_line(&label, node_attribute(embed, ATTR_ARIA_LABEL));
	if (!label.len && embed->tag == TAG_FRAME)
		text_add_line(&label, node_attribute(embed, ATTR_NAME));
	if (label.len)
		return arena_copy(&tree->arena, buf_span(&label));
	if (embed->tag == TAG_VIDEO || embed->tag == TAG_AUDIO)
		return embed->tag == TAG_VIDEO ? SPAN("Video") : SPAN("Audio");
	return embed_is_frame(embed) ? SPAN("Frame") : SPAN("Embedded file");
}

static struct node *new_link(struct tree *tree, struct span href, struct span label)
{
	struct node *link = tree_new_element(tree, TAG_A, 1);

	node_add_attribute(link, ATTR_HREF, href);
	node_insert(link, tree_new_text(tree, label), NULL);
	return link;
}

void embeds_link(struct tree *tree)
{
	for (struct node *embed = tree->body; (embed = embed_next(embed, tree->body));) {
		struct node *link = new_link(tree, embed_source(embed), label_of(tree, embed));

		/* The others hold only a word for browsers that cannot show them. */
		if (embed->tag != TAG_OBJECT)
			remove_children(embed);
		node_insert(embed, link, embed->first_child);
		link->flags |= NODE_APART;
		embed->flags = NODE_APART;
		if (embed->tag == TAG_FRAME)
			embed->tag = TAG_P;
	}
}
