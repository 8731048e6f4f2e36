#include "extract/documents/common/flow.h"

#include <inttypes.h>

#include "base/alloc.h"

#define INDENT_STEP_MIN_TWIPS 200
#define NUMBER_MAX_DIGITS 9
#define STYLE_NAME_MAX_BYTES 40

struct node *flow_interrupt(struct flow *flow)
{
	flow->depth = 0;
	flow->quote = flow->code = NULL;
	return flow->parent;
}

void flow_add_block(struct flow *flow, struct node *block)
{
	if (node_shows_something(block))
		node_insert(flow_interrupt(flow), block, NULL);
}

/* Positive if `a` lies deeper than `b`. */
static int64_t compare_places(const struct item_place *a, const struct item_place *b)
{
	int64_t step = a->indent_twips - b->indent_twips;

	if (a->list != b->list && a->indent_twips && b->indent_twips &&
	    llabs(step) >= INDENT_STEP_MIN_TWIPS)
		return step;
	return a->level - b->level;
}

/* The number of a label that Markdown can write as its own, or -1. */
static int64_t number_of(const struct paragraph_form *form)
{
	struct span label = span_trim(form->label);
	int64_t number;

	if (form->mark != ITEM_LABEL || !label.len || label.len > NUMBER_MAX_DIGITS ||
	    !ascii_is_digit(label.data[0]) || (label.data[0] == '0' && label.len > 2))
		return -1;
	label.len -= span_ends(label, ".") || span_ends(label, ")");
	return span_to_int(label, &number) ? number : -1;
}

static void put_label(struct transcript *t, struct node *paragraph, struct span label)
{
	struct node *lead = transcript_add(t, NULL, TAG_SPAN);

	transcript_add_text(t, lead, label);
	transcript_add_text(t, lead, SPAN(" "));
	node_insert(paragraph, lead, paragraph->first_child);
}

static struct node *open_item(const struct flow *flow)
{
	return flow->depth ? node_last_child(flow->lists[flow->depth - 1].element) : flow->parent;
}

static void open_list(struct flow *flow, const struct item_place *place, int64_t number)
{
	AUTO_FREE char *start = xasprintf("%" PRId64, number);
	struct node *element = number < 0 ? transcript_add(flow->t, open_item(flow), TAG_UL)
					  : transcript_add_with(flow->t, open_item(flow), TAG_OL,
								"start", span_of(start));

	flow->lists[flow->depth++] = (struct open_list){ element, *place, number };
}

static void close_deeper_lists(struct flow *flow, const struct item_place *place)
{
	while (flow->depth && compare_places(&flow->lists[flow->depth - 1].place, place) > 0)
		flow->depth--;
}

static struct node *add_item(struct flow *flow, const struct paragraph_form *form, int64_t number)
{
	struct open_list *list = flow->depth ? &flow->lists[flow->depth - 1] : NULL;
	bool is_beside = list && (flow->depth == LIST_LEVELS ||
				  compare_places(&list->place, &form->place) == 0);

	if (!is_beside || list->next_number != number) {
		flow->depth -= is_beside;
		open_list(flow, &form->place, number);
		list = &flow->lists[flow->depth - 1];
	}
	list->place = form->place;
	list->next_number += number >= 0;
	return transcript_add(flow->t, list->element, TAG_LI);
}

static void add_code(struct flow *flow, struct node *parent, struct node *paragraph)
{
	if (flow->code && flow->code == node_last_child(parent)) {
		transcript_add_text(flow->t, flow->code, SPAN("\n"));
	} else {
		flow->code = transcript_add(flow->t, parent, TAG_PRE);
		flow->code->flags |= NODE_CODE;
	}
	node_move_children(flow->code, paragraph, NULL);
}

static void add_heading(struct flow *flow, struct node *paragraph,
			const struct paragraph_form *form)
{
	int64_t level = form->role == ROLE_TITLE ? 1 : MIN(MAX(form->heading_level, 1), 6);

	if (form->role == ROLE_TITLE)
		fact_offer_node(&flow->t->doc->title, paragraph);
	if (form->mark == ITEM_LABEL)
		put_label(flow->t, paragraph, form->label);
	paragraph->tag = (uint8_t)(TAG_H1 + level - 1);
	node_insert(flow_interrupt(flow), paragraph, NULL);
}

/* The element that a paragraph goes into, as far as lists decide that. */
static struct node *place_among_lists(struct flow *flow, struct node *paragraph,
				      const struct paragraph_form *form)
{
	if (form->mark == ITEM_NONE)
		flow->depth = 0;
	close_deeper_lists(flow, &form->place);
	if (form->mark == ITEM_NONE || form->mark == ITEM_CONTINUED)
		return open_item(flow);

	int64_t number = number_of(form);

	if (form->mark == ITEM_LABEL && number < 0)
		put_label(flow->t, paragraph, form->label);
	return add_item(flow, form, number);
}

void flow_add(struct flow *flow, struct node *paragraph, const struct paragraph_form *form)
{
	bool is_heading = form->role == ROLE_TITLE || form->role == ROLE_HEADING;

	if (!node_shows_something(paragraph) && !(form->role == ROLE_CODE && flow->code) &&
	    !(is_heading && form->mark == ITEM_LABEL))
		return;
	if (is_heading) {
		add_heading(flow, paragraph, form);
		return;
	}

	struct node *parent = place_among_lists(flow, paragraph, form);

	if (form->role == ROLE_CODE) {
		add_code(flow, parent, paragraph);
		return;
	}
	flow->code = NULL;
	if (form->role == ROLE_QUOTE) {
		if (!flow->quote || flow->quote != node_last_child(parent))
			flow->quote = transcript_add(flow->t, parent, TAG_BLOCKQUOTE);
		parent = flow->quote;
	}
	node_insert(parent, paragraph, NULL);
}

/* In lower case, without spaces, and without ODF's spelling of them. */
static char *squeezed(struct span name)
{
	struct buf out = { 0 };

	name = span_first(span_cut(&name, ','), STYLE_NAME_MAX_BYTES);
	for (; name.len; name = span_after(name, span_starts(name, "_20_") ? 4 : 1))
		if (name.data[0] != ' ' && name.data[0] != '_')
			buf_add_char(&out, ascii_lower(name.data[0]));
	return buf_detach(&out);
}

void form_read_style_name(struct paragraph_form *form, struct span name)
{
	AUTO_FREE char *key = squeezed(name);
	struct span text = span_of(key);
	int64_t level;

	if (span_starts(text, "heading") &&
	    span_to_int(span_after(text, strlen("heading")), &level) && level >= 1 &&
	    level <= LIST_LEVELS + 1)
		form_set_outline_level(form, MIN(level, LIST_LEVELS) - 1);
	else if (span_equals(text, "title"))
		form->role = ROLE_TITLE;
	else if (span_is_among(text, "subtitle author date"))
		form->role = ROLE_PLAIN;
	else if (span_is_among(text, "quote intensequote quotations blocktext blockquote"))
		form->role = ROLE_QUOTE;
	else if (span_is_among(
			 text,
			 "sourcecode preformattedtext htmlpreformatted code codeblock macrotext"))
		form->role = ROLE_CODE;
}

bool style_name_is_of_code(struct span name)
{
	AUTO_FREE char *key = squeezed(name);

	return span_is_among(span_of(key), "verbatimchar sourcetext teletype htmlcode htmlkeyboard "
					   "htmltypewriter code codechar inlinecode");
}

void form_set_outline_level(struct paragraph_form *form, int64_t level)
{
	if (level < 0 || form->role == ROLE_TITLE)
		return;
	if (level < LIST_LEVELS)
		form->role = ROLE_HEADING;
	else if (form->role == ROLE_HEADING)
		form->role = ROLE_PLAIN;
	form->heading_level = level + 1;
}
