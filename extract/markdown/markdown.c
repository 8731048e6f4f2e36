/* The walk over the tree, and the elements that need no file of their own. */
#include "extract/markdown/converter.h"

/* More text than this, in blocks, is what follows a heading that was never closed. */
#define HEADING_MAX_BYTES 600

static const struct container quote = { .marker = "> " };

struct span converter_text_of(struct converter *c, const struct node *node)
{
	buf_set_len(&c->scratch, 0);
	node_add_text(&c->scratch, node);
	return buf_span(&c->scratch);
}

static void convert_between(struct converter *c, const struct node *element, const char *before,
			    const char *after)
{
	if (!node_text_size(element, 1))
		return;
	inline_add_text(c->text, span_of(before));
	convert_children(c, element);
	inline_add_text(c->text, span_of(after));
}

void convert_block(struct converter *c, const struct node *element)
{
	writer_end_block(c->writer);
	convert_children(c, element);
	writer_end_block(c->writer);
}

static void convert_bold_block(struct converter *c, const struct node *element)
{
	writer_end_block(c->writer);
	convert_children_as(c, element, LOOK_BOLD);
	writer_end_block(c->writer);
}

void convert_within(struct converter *c, const struct node *element,
		    const struct container *container)
{
	struct list *outer = TAKE(c->list);

	writer_open(c->writer, container);
	convert_children(c, element);
	writer_close(c->writer);
	c->list = outer;
}

static void convert_alert(struct converter *c, const struct node *box)
{
	static const char *const names[] = { [ALERT_NOTE] = "NOTE",
					     [ALERT_TIP] = "TIP",
					     [ALERT_IMPORTANT] = "IMPORTANT",
					     [ALERT_WARNING] = "WARNING",
					     [ALERT_CAUTION] = "CAUTION" };
	struct list *outer = TAKE(c->list);

	writer_open(c->writer, &quote);
	if (node_text_size(box, 1))
		writer_add_alert_name(c->writer, names[box->alert]);
	convert_children(c, box);
	writer_close(c->writer);
	c->list = outer;
}

static void convert_heading(struct converter *c, const struct node *heading)
{
	struct writer *writer = c->writer;
	unsigned muted = c->text->muted;

	if (node_holds_early(heading, IS_BLOCK) &&
	    node_text_size(heading, HEADING_MAX_BYTES) >= HEADING_MAX_BYTES) {
		convert_block(c, heading);
		return;
	}
	c->text->muted &= ~(1U << STYLE_LINK);
	if (writer->place != IN_PARAGRAPH) {
		convert_bold_block(c, heading);
	} else {
		writer_end_block(writer);
		writer->place = IN_HEADING;
		c->text->muted |= 1U << STYLE_STRONG;
		convert_children(c, heading);
		writer_end_heading(writer, heading->tag - TAG_H1 + 1);
		writer->place = IN_PARAGRAPH;
	}
	c->text->muted = muted;
}

/* Reference manuals give a function's signature as a term, in a patchwork of styles. */
static void convert_term(struct converter *c, const struct node *term)
{
	if (!node_has_class(term, "sig")) {
		convert_bold_block(c, term);
		return;
	}
	writer_end_block(c->writer);
	inline_add_code(c->text, converter_text_of(c, term));
	writer_end_block(c->writer);
}

static void convert_tex_script(struct converter *c, const struct node *script)
{
	convert_tex(c, converter_text_of(c, script),
		    span_find(node_attribute(script, ATTR_TYPE), "display"));
}

static void convert_inline(struct converter *c, const struct node *element)
{
	switch (element->tag) {
	case TAG_A:
		if (!convert_footnote_marker(c, element))
			convert_link(c, element);
		break;
	case TAG_CODE:
	case TAG_KBD:
	case TAG_SAMP:
	case TAG_TT:
		convert_code_span(c, element);
		break;
	case TAG_Q:
		convert_between(c, element, "“", "”");
		break;
	case TAG_RT:
		convert_between(c, element, "(", ")");
		break;
	case TAG_BR:
		writer_add_line_break(c->writer);
		break;
	case TAG_IMG:
		convert_image(c, element);
		break;
	case TAG_MATH:
		convert_mathml(c, element);
		break;
	case TAG_SCRIPT:
		convert_tex_script(c, element);
		break;
	default:
		convert_children(c, element);
	}
}

static void convert_block_element(struct converter *c, const struct node *element)
{
	if (element->alert) {
		if (!convert_footnote(c, element))
			convert_alert(c, element);
		return;
	}
	switch (element->tag) {
	case TAG_UL:
	case TAG_OL:
	case TAG_MENU:
	case TAG_DIR:
		convert_list(c, element);
		break;
	case TAG_LI:
		convert_list_item(c, element);
		break;
	case TAG_BLOCKQUOTE:
		convert_within(c, element, &quote);
		break;
	case TAG_TABLE:
		convert_table(c, element);
		break;
	case TAG_DT:
		convert_term(c, element);
		break;
	case TAG_DD:
		convert_definition(c, element);
		break;
	case TAG_SUMMARY:
	case TAG_LEGEND:
		(node_holds_early(element, IS_HEADING) ? convert_block
						       : convert_bold_block)(c, element);
		break;
	case TAG_HR:
		if (!precedes_footnotes(c, element))
			writer_add_rule(c->writer);
		break;
	default:
		if (node_is(element, IS_HEADING))
			convert_heading(c, element);
		else if (!convert_footnote(c, element))
			convert_block(c, element);
	}
}

static void convert_text(struct converter *c, struct span text, unsigned flags)
{
	if (flags & NODE_TEX)
		convert_text_with_tex(c, text);
	else
		inline_add_text(c->text, text);
}

static void convert_lines(struct converter *c, const struct node *node)
{
	struct span rest = node_text(node);

	for (const char *end; (end = memchr(rest.data, '\n', rest.len));) {
		convert_text(c, span_first(rest, (size_t)(end - rest.data)), node->flags);
		writer_add_line_break(c->writer);
		rest = span_after(rest, (size_t)(end - rest.data) + 1);
	}
	convert_text(c, rest, node->flags);
}

static void convert_node(struct converter *c, const struct node *node)
{
	if (node_is_text(node)) {
		if (node->flags & NODE_LINES)
			convert_lines(c, node);
		else
			convert_text(c, node_text(node), node->flags);
		return;
	}

	size_t place = place_open(c, node);

	if (node->flags & NODE_CODE)
		convert_code_block(c, node);
	else if (node->look || tag_looks[node->tag])
		convert_with_look(c, node);
	else
		convert_element(c, node);
	place_close(c, place);
}

void convert_element(struct converter *c, const struct node *element)
{
	if (node_is(element, IS_BLOCK))
		convert_block_element(c, element);
	else
		convert_inline(c, element);
}

static bool is_widget(const struct node *node)
{
	return node->tag == TAG_A || node->tag == TAG_BUTTON || node->tag == TAG_LABEL ||
	       node->tag == TAG_TIME || node->tag == TAG_OPTION || node->tag == TAG_IMG;
}

/* Word processors cut a text into runs at will, and number their classes: "c12". */
static bool is_named_part(const struct node *node)
{
	struct span classes = node_attribute(node, ATTR_CLASS), first;

	return is_widget(node) || node->tag == TAG_UNKNOWN ||
	       (next_word(&classes, &first) &&
		!(first.len > 1 && first.len <= 4 && ascii_is_digit(first.data[1])));
}

static bool may_be_laid_out(const struct node *node)
{
	return is_widget(node) || node_attribute(node, ATTR_CLASS).len ||
	       node->tag == TAG_UNKNOWN || (node->flags & NODE_BOXED);
}

/* A counter gives each digit of one figure a box of its own. */
static bool may_be_two_figures(const struct node *before, const struct node *after, char last)
{
	return ascii_is_digit(last) &&
	       (node_text_size(before, 2) > 1 || node_text_size(after, 2) > 1);
}

/* A style sheet often parts neighbours that touch in the markup. */
static enum gap gap_between(const struct node *before, const struct node *after, char last)
{
	if ((before->flags | after->flags) & NODE_APART)
		return GAP_SPACE;
	if (((before->flags | after->flags) & NODE_BOXED) &&
	    may_be_two_figures(before, after, last))
		return GAP_IF_FIGURES;
	if (node_is_text(before) || node_is_text(after))
		return last == ':' && node_attribute(before, ATTR_CLASS).len ? GAP_IF_FUSED
									     : GAP_NONE;
	if ((after->parent->flags & NODE_SPACED) ||
	    (is_widget(before) && before->tag == after->tag))
		return GAP_SPACE;
	/* A formula goes on after its index. */
	if ((before->look | tag_looks[before->tag]) & LOOK_LOWERED)
		return GAP_NONE;
	if (may_be_two_figures(before, after, last) &&
	    (is_named_part(before) || is_named_part(after)))
		return GAP_IF_FIGURES;
	return may_be_laid_out(before) || may_be_laid_out(after) ? GAP_IF_FUSED : GAP_NONE;
}

static void pass_over(struct converter *c, const struct node *node)
{
	if ((node->flags & NODE_LABEL) && node_text_size(node->parent, 1))
		convert_bold_block(c, node);
	else if (node_is(node, IS_BLOCK) && (node->flags & NODE_DROPPED))
		writer_end_block(c->writer);
	else if (node->flags & NODE_DROPPED)
		inline_add_gap(c->text, GAP_SPACE);
}

void convert_children(struct converter *c, const struct node *parent)
{
	const struct node *before = NULL;

	FOR_EACH_CHILD(child, parent) {
		if (c->writer->out->overflowed || c->text->marked.overflowed)
			return;
		if (node_is_omitted(child) || child == c->skipped) {
			pass_over(c, child);
			continue;
		}
		if (before && c->text->marked.len && c->text->gap == GAP_NONE)
			inline_add_gap(c->text, gap_between(before, child, c->text->last));
		convert_node(c, child);
		before = child;
	}
}

void markdown_convert(struct writer *writer, const struct node *element, const struct uri *base)
{
	struct converter c = { .writer = writer, .text = &writer->text, .base = base };

	footnotes_find(&c.footnotes, element);
	/* A selector may pick a part out of the whole that gives it its form. */
	if (element->tag == TAG_CODE && element->parent->tag == TAG_PRE)
		convert_code_block(&c, element);
	else if (element->tag == TAG_TR)
		convert_row_as_line(&c, element);
	else if (element->tag == TAG_TBODY || element->tag == TAG_THEAD ||
		 element->tag == TAG_TFOOT)
		convert_table(&c, element);
	else
		convert_node(&c, element);
	writer_end_block(writer);
	footnotes_release(&c.footnotes);
	buf_release(&c.scratch);
}
