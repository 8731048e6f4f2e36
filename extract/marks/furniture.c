/* Parts of a page that are on show, or never meant to be, and are not its text. */
#include "extract/common/text.h"
#include "extract/marks/marker.h"

/* A button's text is a question or a title from this length, and no longer a command. */
#define LONG_LABEL_BYTES 40
#define TOGGLE_LABEL_BYTES 12
/* How many nodes a look inside an element may visit. */
#define GLANCE_NODES 24

/* Whether a small element has no word or number in it, and no picture that says anything. */
static bool is_mere_sign(const struct node *element)
{
	size_t visited = 0;

	for (const struct node *at = element; at;) {
		if (++visited > GLANCE_NODES || at->tag == TAG_IMG ||
		    (node_is_text(at) && text_has_alnum(node_text(at))))
			return false;
		at = at->tag == TAG_SVG ? node_skip(at, element) : node_walk(at, element);
	}
	return true;
}

static bool has_text_among(const struct node *element, const char *signs)
{
	const struct node *text = element;

	while (text->first_child)
		text = text->first_child;
	return node_is_text(text) && text_mentions(node_text(text), signs);
}

static bool holds_only_numbers(const struct node *element)
{
	for (const struct node *at = element; at; at = node_walk(at, element))
		for (size_t i = 0; node_is_text(at) && i < at->text_len; i++)
			if (!ascii_is_digit(at->data[i]) && !ascii_is_space(at->data[i]))
				return false;
	return true;
}

/* A heading's permalink, or the way back from a footnote. */
static bool is_signpost(const struct node *link)
{
	struct span href = node_attribute(link, ATTR_HREF);

	if (!href.len || !memchr(href.data, '#', href.len))
		return false;
	if (span_equals(node_attribute(link, ATTR_ROLE), "doc-backlink"))
		return !holds_only_numbers(link) && !node_is(link->parent, IS_HEADING) &&
		       !node_has_class(link->parent, "label");
	return is_mere_sign(link) &&
	       (node_is(link->parent, IS_HEADING) || has_text_among(link, "# ¶ § ↩ ↑ ^ 🔗 ⚓ ◆") ||
		text_mentions(node_attribute(link, ATTR_CLASS), "headerlink permalink"));
}

static bool is_in_sentence(const struct node *element)
{
	const struct node *before = node_previous(element), *after = element->next;

	return before && after && node_is_text(before) && node_is_text(after) &&
	       text_has_alnum(node_text(before)) && span_trim(node_text(after)).len;
}

/* As a method and a path are, where a command is a word or two. */
static bool has_several_labels(const struct node *button)
{
	size_t labels = 0;

	FOR_EACH_CHILD(child, button)
		labels += !node_is_text(child) && child->tag != TAG_SVG && child->tag != TAG_I &&
			  !node_attribute(child, ATTR_ARIA_HIDDEN).len &&
			  !text_mentions(node_attribute(child, ATTR_CLASS), "icon sr- hid") &&
			  !is_mere_sign(child);
	return labels > 1;
}

bool names_request_or_reply(const struct node *button)
{
	const struct node *first = node_first_solid(button);
	const struct node *text = first ? first->first_child : NULL;
	struct span word = text && node_is_text(text) ? span_trim(node_text(text)) : SPAN("");
	const struct node *rest = text ? node_next_solid(first) : NULL;

	if (!rest)
		return false;
	if (word.len == 3 && word.data[0] >= '1' && word.data[0] <= '5')
		return (first->tag == TAG_STRONG || first->tag == TAG_B) && node_is(rest, IS_BLOCK);
	return span_is_among_nocase(word, "get head post put patch delete options") &&
	       has_text_among(rest, "/");
}

static bool unfolds_contents(const struct node *button)
{
	struct span classes = node_attribute(button, ATTR_CLASS);

	for (struct span name; next_word(&classes, &name);)
		if (span_starts(name, "toc"))
			return true;
	return false;
}

/* Most buttons give commands, but some carry the title of the section that they unfold. */
static bool button_is_text(const struct node *button)
{
	const struct node *parent = button->parent;
	bool unfolds = node_attribute(button, ATTR_ARIA_EXPANDED).data ||
		       node_attribute(button, ATTR_ARIA_CONTROLS).data ||
		       text_mentions(node_attribute(button, ATTR_CLASS), "accordion faq collaps");

	if (node_is(parent, IS_HEADING) || parent->tag == TAG_DT || parent->tag == TAG_TH)
		return unfolds || node_is_alone(button);
	if (span_equals(node_attribute(button, ATTR_ROLE), "tab") || is_in_sentence(button) ||
	    node_holds_early(button, IS_HEADING) || names_request_or_reply(button))
		return true;
	if (node_attribute_named(button, "aria-haspopup").data || unfolds_contents(button))
		return false;

	size_t least = unfolds ? TOGGLE_LABEL_BYTES : LONG_LABEL_BYTES;

	return node_text_size(button, least) >= least || (unfolds && has_several_labels(button));
}

bool is_tex_script(const struct node *node)
{
	return node && node->tag == TAG_SCRIPT &&
	       span_starts(node_attribute(node, ATTR_TYPE), "math/tex");
}

/* A formula's drawing is furniture when its source stands beside it. */
static bool has_source_beside(const struct node *drawing)
{
	const struct node *before = node_previous(drawing);

	return is_tex_script(node_next_solid(drawing)) ||
	       (before && node_has_class(before, "katex-mathml"));
}

bool is_furniture(const struct node *element, uint64_t hints, bool in_code)
{
	switch (element->tag) {
	case TAG_HEAD:
	case TAG_TITLE:
	case TAG_STYLE:
	case TAG_SVG:
	case TAG_SELECT:
	case TAG_DATALIST:
	case TAG_IFRAME:
	case TAG_NOEMBED:
	case TAG_NOFRAMES:
	case TAG_CANVAS:
	case TAG_AUDIO:
	case TAG_VIDEO:
	case TAG_RP:
		return true;
	case TAG_TEXTAREA:
		return !node_attribute_named(element, "readonly").data;
	case TAG_SCRIPT:
		return !is_tex_script(element);
	case TAG_TEMPLATE:
		return !node_is_shadow_root(element);
	case TAG_BUTTON:
		return in_code || (hints & HINT_FURNITURE) || !button_is_text(element);
	case TAG_SUMMARY:
		/* It shows only while what it unfolds does not. */
		return (hints & HINT_FURNITURE) ||
		       (node_has_class(element, "hideme") &&
			node_attribute_named(element->parent, "open").data);
	case TAG_A:
		return (hints & HINT_FURNITURE) || (!in_code && is_signpost(element));
	default:
		return (hints & HINT_FURNITURE) ||
		       ((hints & HINT_RENDERED_MATH) && has_source_beside(element)) ||
		       ((hints & HINT_GUTTER) && in_code && element->tag != TAG_CODE &&
			holds_only_numbers(element));
	}
}

static bool is_numbered_code(const struct node *row, const struct sheet *sheet)
{
	const struct node *numbers = row->first_child;
	const struct node *code = numbers ? numbers->next : NULL;

	if (row->tag != TAG_TR || !code || code->next)
		return false;
	if (!(class_hints(node_attribute(numbers, ATTR_CLASS), sheet) & HINT_GUTTER) &&
	    !node_holds_early(numbers, IS_PREFORMATTED))
		return false;
	return (node_holds_early(code, IS_PREFORMATTED) ||
		text_mentions(node_attribute(code, ATTR_CLASS), "code")) &&
	       holds_only_numbers(numbers);
}

static bool is_title_row(const struct node *row)
{
	return row->first_child && !row->first_child->next &&
	       !node_holds_early(row, IS_PREFORMATTED);
}

void mark_code_table(struct node *table, const struct sheet *sheet)
{
	struct node *section = node_last_child(table);
	struct node *top = table->first_child ? table->first_child->first_child : NULL;
	struct node *title = top && is_title_row(top) ? top : NULL;

	if (!top || !section->first_child || node_last_child(section) == title ||
	    (section != table->first_child &&
	     (!title || title->next || top->parent->next != section)))
		return;
	FOR_EACH_CHILD(row, section)
		if (row != title && !is_numbered_code(row, sheet))
			return;
	FOR_EACH_CHILD(row, section)
		if (row != title)
			row->first_child->flags |= NODE_FURNITURE;
	if (!title) {
		table->flags |= NODE_CODE;
		return;
	}
	/* The title is to be a paragraph above the block, so they can be no table. */
	table->tag = title->tag = title->parent->tag = section->tag = TAG_DIV;
	title->first_child->tag = TAG_P;
	title->first_child->look |= LOOK_BOLD;
	node_move(table, title, table->first_child);
	section->flags |= NODE_CODE;
}
