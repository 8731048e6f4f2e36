#include "extract/page/headline.h"

#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/page/site.h"

/* A heading with more children is split into letters or words, for an effect. */
#define PARTS_MAX 16
#define CLASS_MAX_BYTES 200

#define ASIDE_CLASSES                                                                              \
	"kicker eyebrow overline roofline topline dachzeile spitzmarke surtitre antetitulo "       \
	"occhiello supertitle toptitle pretitle pre-title preheadline subtitle sub-title subhead " \
	"untertitel tagline"

static void add_text(struct buf *out, const struct node *node)
{
	bool breaks = node_is(node, IS_BLOCK) || node->tag == TAG_BR;

	if (node_is_omitted(node) || node->tag == TAG_RT)
		return;
	buf_add_repeated(out, ' ', breaks);
	if (node_is_text(node))
		buf_add_span(out, node_text(node));
	FOR_EACH_CHILD(child, node)
		add_text(out, child);
	buf_add_repeated(out, ' ', breaks);
}

static bool may_stand_apart(const struct node *node)
{
	return node->tag == TAG_SPAN || node->tag == TAG_SMALL || node->tag == TAG_TIME ||
	       node_is(node, IS_BLOCK);
}

/* As in "HarbourBridge repairs", which a style sheet sets in two lines; but not "JavaScript". */
static bool are_glued(struct span before, struct span after, const struct facts *facts)
{
	struct span last = utf8_last(before), next = utf8_first(after, 1);

	if (last.len == before.len)
		return false;

	char seam[2 * U8_MAX_LENGTH + 1];

	snprintf(seam, sizeof(seam), "%.*s%.*s", SPAN_ARGS(last), SPAN_ARGS(next));

	UChar32 end = (UChar32)utf8_next(&last), start = (UChar32)utf8_next(&next);

	return u_islower(end) && (u_isupper(start) || start == '"' || start == U'„') &&
	       facts->values[FACT_TITLE] && !strstr(facts->values[FACT_TITLE], seam);
}

char *headline_text(struct headline headline, const struct facts *facts)
{
	AUTO(buf) struct buf text = { 0 }, part = { 0 };
	bool follows_part = false;

	for (const struct node *at = headline.first; at != headline.end; at = at->next) {
		buf_set_len(&part, 0);
		add_text(&part, at);
		if (!part.len)
			continue;
		if ((follows_part || may_stand_apart(at)) &&
		    are_glued(buf_span(&text), buf_span(&part), facts))
			buf_add_char(&text, ' ');
		buf_add_span(&text, buf_span(&part));
		follows_part = may_stand_apart(at);
	}
	return text_to_fact(buf_span(&text));
}

static bool has_words(const struct node *node)
{
	AUTO(buf) struct buf text = { 0 };

	add_text(&text, node);
	return text_has_alnum(buf_span(&text));
}

static bool is_named_as_aside(const struct node *node)
{
	return text_mentions(span_first(node_attribute(node, ATTR_CLASS), CLASS_MAX_BYTES),
			     ASIDE_CLASSES);
}

/* The children that have words. */
struct parts {
	struct node *nodes[PARTS_MAX];
	size_t count;
};

static struct parts parts_of(const struct node *holder)
{
	struct parts parts = { 0 };

	FOR_EACH_CHILD(child, holder) {
		if (!has_words(child))
			continue;
		if (parts.count == PARTS_MAX)
			return (struct parts){ 0 };
		parts.nodes[parts.count++] = child;
	}
	return parts;
}

/* What follows a kicker, less the colon that joins the two. */
static struct node *after_kicker(const struct node *kicker, const struct node *next_part)
{
	struct node *at = kicker->next;

	for (AUTO(buf) struct buf text = { 0 }; at != next_part; at = at->next) {
		add_text(&text, at);

		struct span mark = utf8_trim(buf_span(&text));

		if (mark.len && !span_is_among(mark, ": | - – — · • /"))
			break;
		buf_set_len(&text, 0);
	}
	return at;
}

static bool is_before_break(const struct node *node)
{
	const struct node *next = node_next_solid(node);

	return next && next->tag == TAG_BR;
}

/* Whether the page's title has the greater part of the heading, and does without the rest. */
static bool title_prefers(struct headline part, struct headline whole, const struct facts *facts)
{
	AUTO_FREE char *part_text = headline_text(part, facts);
	AUTO_FREE char *whole_text = headline_text(whole, facts);
	AUTO_FREE char *part_key = name_key(span_of(part_text));
	AUTO_FREE char *whole_key = name_key(span_of(whole_text));
	AUTO_FREE char *title =
		name_key(span_of(facts->values[FACT_SOCIAL_TITLE] ?: facts->values[FACT_TITLE]));

	return 2 * strlen(part_key) > strlen(whole_key) && span_starts(span_of(title), part_key) &&
	       !strstr(title, whole_key);
}

struct headline headline_of(const struct node *heading, const struct facts *facts)
{
	struct headline whole = { heading->first_child, .is_whole = true };
	const struct node *holder = heading;

	for (const struct node *only; (only = node_only_child(holder)) && only->first_child;)
		holder = only;
	whole.first = holder->first_child;
	if (!whole.first || !whole.first->next)
		return whole;

	struct parts parts = parts_of(holder);

	if (parts.count < 2)
		return whole;

	struct node *first = parts.nodes[0], *last = parts.nodes[parts.count - 1];
	struct headline less_first = { after_kicker(first, parts.nodes[1]) };
	struct headline less_last = { whole.first, last };

	if (is_named_as_aside(first)) {
		less_first.end = parts.count > 2 && is_named_as_aside(last) ? last : NULL;
		return less_first;
	}
	if (is_named_as_aside(last))
		return less_last;
	if ((may_stand_apart(first) || is_before_break(first) ||
	     node_is(parts.nodes[1], IS_BLOCK)) &&
	    title_prefers(less_first, whole, facts))
		return less_first;
	if ((last->tag == TAG_SMALL || node_is(last, IS_BLOCK)) &&
	    title_prefers(less_last, whole, facts))
		return less_last;
	return whole;
}

void headline_drop(struct headline headline, struct node *heading)
{
	if (headline.is_whole) {
		heading->flags |= NODE_DROPPED;
		return;
	}
	heading->tag = TAG_P;
	for (struct node *at = headline.first->parent->first_child; at; at = at->next)
		at->flags |= has_words(at) ? NODE_APART : NODE_DROPPED;
	for (struct node *at = headline.first; at != headline.end; at = at->next)
		at->flags |= NODE_DROPPED;
}
