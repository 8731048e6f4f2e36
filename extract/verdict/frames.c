/* The frame that is the page. */
#include "extract/common/text.h"
#include "extract/html/embeds.h"
#include "extract/verdict/verdict.h"

#define HEADING_MAX_BYTES 80
#define NOTICE_MAX_BYTES 200
#define WIDGET_MAX_PX 200

/* The window in which a frameset is laid out. */
#define WINDOW_WIDTH_PX 1200
#define WINDOW_HEIGHT_PX 800
#define TRACKS_MAX 16
#define NAME_WEIGHT 4

struct choice {
	const struct node *frame;
	double score;
};

/* Shares a length out by a list such as "150,20%,*". Returns the count of shares. */
static size_t share_out(struct span list, double whole, double shares[TRACKS_MAX])
{
	double stars[TRACKS_MAX] = { 0 }, all_stars = 0, left = whole;
	size_t count = 0;

	do {
		struct span size = span_trim(span_cut(&list, ','));
		double number = 0;

		for (size_t i = 0; i < MIN(size.len, 6) && ascii_is_digit(size.data[i]); i++)
			number = number * 10 + (size.data[i] - '0');
		if (!size.len || span_ends(size, "*"))
			all_stars += stars[count] = MAX(number, 1);
		shares[count] = stars[count] > 0       ? 0
				: span_ends(size, "%") ? whole * number / 100
						       : number;
		left -= shares[count++];
	} while (list.len && count < TRACKS_MAX);
	for (size_t i = 0; i < count; i++)
		shares[i] += stars[i] > 0 ? MAX(left, 0) * stars[i] / all_stars : 0;
	return count;
}

static double weight_of_name(struct span name)
{
	if (text_mentions(name, "nav menu toc contents head top banner foot bottom left side list"))
		return 1.0 / NAME_WEIGHT;
	return text_mentions(name, "main content body text") ? NAME_WEIGHT : 1;
}

static void choose_frame(const struct node *frameset, double width, double height,
			 struct choice *best)
{
	double widths[TRACKS_MAX], heights[TRACKS_MAX];
	size_t columns = share_out(node_attribute_named(frameset, "cols"), width, widths);
	size_t rows = share_out(node_attribute_named(frameset, "rows"), height, heights);
	size_t cell = 0;

	FOR_EACH_CHILD(child, frameset) {
		if (child->tag != TAG_FRAME && !node_is_named(child, "frameset"))
			continue;
		width = widths[cell % columns];
		height = heights[cell++ / columns % rows];

		double score = width * height * weight_of_name(node_attribute(child, ATTR_NAME));

		/* Menus come first, so the later of two equals wins. */
		if (child->tag != TAG_FRAME)
			choose_frame(child, width, height, best);
		else if ((child->flags & NODE_EMBED) && score >= best->score)
			*best = (struct choice){ child, score };
	}
}

static bool is_widget(const struct node *frame)
{
	int64_t px;

	return (span_to_int(node_attribute(frame, ATTR_WIDTH), &px) && px <= WIDGET_MAX_PX) ||
	       (span_to_int(node_attribute(frame, ATTR_HEIGHT), &px) && px <= WIDGET_MAX_PX);
}

/* Whether there is more beside the frame than one short heading, or a notice about frames. */
static bool has_own_text(const struct node *body)
{
	AUTO(buf) struct buf text = { 0 };
	bool has_heading = false;

	for (const struct node *at = body; at && text.len <= NOTICE_MAX_BYTES;) {
		bool is_skipped = node_is_omitted(at) || (at->flags & NODE_EMBED);

		if (!is_skipped && !has_heading && node_is(at, IS_HEADING))
			is_skipped = has_heading =
				node_text_size(at, HEADING_MAX_BYTES) < HEADING_MAX_BYTES;
		if (!is_skipped && node_is_text(at))
			text_add_line(&text, node_text(at));
		at = is_skipped ? node_skip(at, body) : node_walk(at, body);
	}

	struct span said = buf_span(&text);
	bool is_notice = said.len <= NOTICE_MAX_BYTES && text_mentions(said, "frame") &&
			 text_mentions(said, "browser support");

	return text_has_alnum(said) && !is_notice;
}

const struct node *find_main_frame(const struct tree *tree)
{
	const struct node *first = embed_next(tree->body, tree->body), *frameset = NULL;
	struct choice best = { 0 };

	if (!first || !embed_is_frame(first))
		return NULL;
	for (const struct node *at = first->parent; at; at = at->parent)
		if (first->tag == TAG_FRAME && node_is_named(at, "frameset"))
			frameset = at;
	if (frameset) {
		choose_frame(frameset, WINDOW_WIDTH_PX, WINDOW_HEIGHT_PX, &best);
		return best.frame;
	}
	if (embed_next(first, tree->body) || is_widget(first) || has_own_text(tree->body))
		return NULL;
	return first;
}
