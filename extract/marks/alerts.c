/* Notes and warnings: boxes that a colour and a sign set apart from the text around them. */
#include "extract/common/text.h"
#include "extract/marks/marker.h"

/* A larger box is a part of the page that happens to have such a name. */
#define ALERT_MAX_BYTES (16 * KIB)
#define ALERT_MAX_NODES 2048
#define TITLE_MAX_BYTES 160
#define TITLE_NODES 12
#define CLASSES_MAX_BYTES 256

/* The first word of each is the kind's own name. */
static const char *const kinds[] = {
	[ALERT_NOTE] = "note info information seealso remark",
	[ALERT_TIP] = "tip hint success",
	[ALERT_IMPORTANT] = "important",
	[ALERT_WARNING] = "warning warn attention",
	[ALERT_CAUTION] = "caution danger error failure",
};

enum alert alert_named(struct span word)
{
	for (enum alert kind = ALERT_NOTE; kind <= ALERT_CAUTION; kind++)
		if (span_is_among_nocase(word, kinds[kind]))
			return kind;
	return ALERT_NONE;
}

/* The same classes are given to a whole entry, which starts with its name instead. */
static bool announces_deprecation(const struct node *element)
{
	const struct node *at = element;

	for (int i = 0; at && i < TITLE_NODES; i++, at = node_walk_shown(at, element))
		if (node_is_text(at) && text_has_alnum(node_text(at)))
			return span_starts_nocase(span_trim(node_text(at)), "deprecated");
	return false;
}

/* The gravest that any name ends in, as "admonition-warning" and "note warning" do. */
static enum alert kind_of(const struct node *element)
{
	struct span classes = span_first(node_attribute(element, ATTR_CLASS), CLASSES_MAX_BYTES);
	enum alert kind = alert_named(node_attribute_named(element, "data-callout"));
	struct span role = node_attribute(element, ATTR_ROLE);
	bool is_admonition = text_mentions(classes, "admonition notecard") ||
			     span_starts(role, "doc-") || (role.len && element->tag == TAG_ASIDE);

	if (text_mentions(classes, "deprecat") && announces_deprecation(element))
		kind = MAX(kind, ALERT_WARNING);
	for (struct span name; next_word(&classes, &name);) {
		name.len -= span_ends(name, "-box") ? strlen("-box") : 0;

		size_t start = name.len;

		while (start && ascii_is_alpha(name.data[start - 1]))
			start--;

		enum alert named = alert_named(span_after(name, start));

		/* Docusaurus names the kind, and then a colour that another kind is called. */
		if (named && span_starts(name, "theme-admonition-"))
			return named;
		kind = MAX(kind, named);
	}
	return kind ?: is_admonition ? ALERT_NOTE : ALERT_NONE;
}

static bool is_box(const struct node *element)
{
	static const uint8_t boxes[] = { TAG_DIV, TAG_ASIDE,	  TAG_SECTION, TAG_P,
					 TAG_DL,  TAG_BLOCKQUOTE, TAG_DETAILS };
	size_t size = 0, visited = 0;

	if (!memchr(boxes, element->tag, sizeof(boxes)) || (element->flags & NODE_CODE))
		return false;
	for (const struct node *at = element; at; at = node_walk_shown(at, element)) {
		size += node_is_text(at) ? span_trim(node_text(at)).len : 0;
		if (at->tag == TAG_H1 || size > ALERT_MAX_BYTES || ++visited > ALERT_MAX_NODES)
			return false;
	}
	return size;
}

static bool is_title(const struct node *node)
{
	return !node_is_text(node) &&
	       (node_is(node, IS_HEADING) || node->tag == TAG_SUMMARY || node->tag == TAG_DT ||
		text_mentions(node_attribute(node, ATTR_CLASS), "title heading header label")) &&
	       node_text_size(node, 1) && node_text_size(node, TITLE_MAX_BYTES) < TITLE_MAX_BYTES;
}

/* A title comes before any other text. */
static struct node *title_in(const struct node *box)
{
	struct node *at = node_walk_shown(box, box);

	for (int i = 0; at && i < TITLE_NODES; i++, at = node_walk_shown(at, box)) {
		if (node_is_text(at) && span_trim(node_text(at)).len)
			break;
		if (is_title(at))
			return at;
	}
	return NULL;
}

static bool repeats_kind(const struct node *title, enum alert kind)
{
	AUTO(buf) struct buf text = { 0 };
	struct span names = span_of(kinds[kind]), own = span_cut(&names, ' ');

	node_add_text(&text, title);

	struct span said = span_trim(buf_span(&text));

	said.len -= span_ends(said, ":");
	return said.len == own.len && strncasecmp(said.data, own.data, own.len) == 0;
}

/* Some set a note as a table, with its sign in the first cell and its text in the last. */
static void undo_table(struct node *table, enum alert kind)
{
	struct node *section = table->first_child, *row = section ? section->first_child : NULL;
	struct node *sign = row ? row->first_child : NULL;

	if (!sign || section->next || !sign->next || sign->next->next)
		return;

	/* With a title beside it, the sign spans a second row. */
	bool is_picture = node_attribute(sign, ATTR_ROWSPAN).len && node_find(sign, TAG_IMG);

	if (row->next ? !is_picture || row->next->next : !node_has_class(sign, "icon"))
		return;
	if (is_picture || repeats_kind(sign, kind))
		sign->flags |= NODE_FURNITURE;
	table->tag = section->tag = TAG_DIV;
	FOR_EACH_CHILD(each, section) {
		each->tag = TAG_DIV;
		FOR_EACH_CHILD(cell, each)
			if (cell->tag == TAG_TD || cell->tag == TAG_TH)
				cell->tag = cell->tag == TAG_TH ? TAG_H6 : TAG_DIV;
	}
}

void mark_alert(struct node *element)
{
	enum alert kind = element->alert ?: kind_of(element);

	element->alert = kind && is_box(element) ? kind : ALERT_NONE;
	if (!element->alert)
		return;

	struct node *inner = node_only_child(element);

	/* Some wrap one box in another. */
	if (inner && node_alert(inner)) {
		element->alert = ALERT_NONE;
		return;
	}
	if (inner && inner->tag == TAG_TABLE)
		undo_table(inner, kind);

	struct node *title = title_in(element);

	if (!title)
		return;
	if (repeats_kind(title, kind) &&
	    node_text_size(element, TITLE_MAX_BYTES) > node_text_size(title, TITLE_MAX_BYTES))
		title->flags |= NODE_FURNITURE;
	if (node_is(title, IS_HEADING))
		title->tag = TAG_P;
	title->look = LOOK_BOLD;
}
