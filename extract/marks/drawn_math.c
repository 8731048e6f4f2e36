/*
 * Formulas that MathJax drew in SVG, and left no source of. The drawing's groups are named after
 * the MathML that they stand for, and its outlines carry their characters' numbers.
 */
#include "base/utf8.h"
#include "extract/marks/marker.h"

/* Each name is followed by a space, so an element can borrow it as it would from its tag. */
static const char token_names[] = "mi mo mn mtext ms ";
static const char layout_names[] = "mrow mfrac msqrt mroot msub msup msubsup munder mover "
				   "munderover mtable mtr menclose mphantom mspace ";

/* Runs of characters that only say how others look. Those that become 0 are left out. */
static const struct {
	uint32_t first, last, becomes;
} looks[] = {
	/* Variables, which are slanted anyway. */
	{ 0x1D434, 0x1D44D, 'A' },
	{ 0x1D44E, 0x1D467, 'a' },
	{ 0x210E, 0x210E, 'h' },
	{ 0x1D6E2, 0x1D6F2, U'Α' },
	{ 0x1D6F4, 0x1D6FA, U'Σ' },
	{ 0x1D6FC, 0x1D714, U'α' },
	{ 0x1D715, 0x1D715, U'∂' },
	{ 0x1D716, 0x1D716, U'ϵ' },
	{ 0x1D719, 0x1D719, U'ϕ' },
	/* Tall brackets: the top piece stands for all. */
	{ 0x239B, 0x239B, '(' },
	{ 0x239E, 0x239E, ')' },
	{ 0x23A1, 0x23A1, '[' },
	{ 0x23A4, 0x23A4, ']' },
	{ 0x23A7, 0x23A7, '{' },
	{ 0x23AB, 0x23AB, '}' },
	{ 0x239C, 0x23AD, 0 },
	/* Operators that are implied, as between a function and its argument. */
	{ 0x2061, 0x2064, 0 },
};

static void add_glyph(struct buf *out, const struct node *outline)
{
	uint32_t character = code_point_in_hex(node_attribute_named(outline, "data-c"));

	/* A dash that is stretched is a bar. */
	if (character == U'–' && node_is_named(outline->parent, "svg"))
		character = U'―';
	FOR_EACH(run, looks) {
		if (character >= run->first && character <= run->last) {
			character = run->becomes ? run->becomes + (character - run->first) : 0;
			break;
		}
	}
	if (character)
		utf8_add(out, character);
}

static void fill_token(struct tree *tree, struct node *token, const struct node *group)
{
	AUTO(buf) struct buf text = { 0 };

	for (const struct node *at = group; at; at = node_walk(at, group)) {
		if (!node_is_text(at))
			add_glyph(&text, at);
		else if (node_is_named(at->parent, "text"))
			buf_add_span(&text, node_text(at));
	}
	token->flags |= NODE_HOLDS_HTML;
	node_insert(token, tree_new_text(tree, arena_copy(&tree->arena, buf_span(&text))), NULL);
}

static const char *find_name(const char *names, struct span name)
{
	for (struct span rest = span_of(names); rest.len;) {
		struct span word = span_cut(&rest, ' ');

		if (span_same(word, name))
			return word.data;
	}
	return NULL;
}

static const struct node *nth_group(const struct node *parent, int n)
{
	FOR_EACH_CHILD(child, parent)
		if (node_is_named(child, "g") && --n == 0)
			return child;
	return NULL;
}

/* The y of "translate(x,y)", which grows upwards. */
static double height_of(const struct node *group)
{
	struct span rest = span_first(node_attribute_named(group, "transform"), 64);

	span_cut(&rest, ',');

	AUTO_FREE char *number = span_dup(rest);

	return strtod(number, NULL);
}

/* Where a drawing has other parts than its MathML, or has them in another order. */
static void undo_drawing(struct node *element, const struct node *group)
{
	struct node *last = node_last_child(element);
	const struct node *third = nth_group(group, 3);

	if (!last)
		return;
	if (node_is_named(element, "msqrt")) {
		node_detach(last); /* the sign */
	} else if (node_is_named(element, "mfrac")) {
		if (!node_is_named(node_last_child(group), "rect"))
			element->data = find_name(layout_names, SPAN("mtable"));
	} else if (span_is_among(node_name(element), "msubsup munderover")) {
		if (third && node_previous(last) &&
		    height_of(nth_group(group, 2)) > height_of(third))
			node_move(element, last, node_previous(last));
	}
}

static void add_groups(struct tree *tree, struct node *parent, const struct node *drawing)
{
	FOR_EACH_CHILD(group, drawing) {
		struct span name = node_attribute_named(group, "data-mml-node");

		if (!name.len) {
			add_groups(tree, parent, group);
			continue;
		}

		struct node *element = tree_new_element(tree, TAG_UNKNOWN, 0);
		const char *token = find_name(token_names, name);

		if (span_equals(name, "mlabeledtr"))
			name = SPAN("mtr");
		element->data = token ?: find_name(layout_names, name) ?: layout_names;
		element->flags = NODE_FOREIGN;
		node_insert(parent, element, NULL);
		if (token) {
			fill_token(tree, element, group);
		} else {
			add_groups(tree, element, group);
			undo_drawing(element, group);
		}
	}
}

void read_drawn_formula(struct tree *tree, struct node *drawing)
{
	static const struct attribute as_block = { .name = "display=block",
						   .name_len = sizeof("display") - 1,
						   .value_offset = sizeof("display"),
						   .value_len = sizeof("block") - 1 };
	struct node *math = tree_new_element(tree, TAG_MATH, 1);

	FOR_EACH_CHILD(child, drawing)
		if (child->tag == TAG_SVG && !node_is_omitted(child))
			add_groups(tree, math, child);
	if (!math->first_child)
		return;
	if (span_equals(node_attribute_named(drawing, "display"), "true"))
		math->attributes[math->attribute_count++] = as_block;
	math->flags = NODE_FOREIGN;
	node_insert(drawing, math, NULL);
}
