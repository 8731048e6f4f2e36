#include <inttypes.h>

#include "extract/common/text.h"
#include "extract/markdown/converter.h"

/* Markdown's item numbers have at most nine digits. */
#define NUMBER_MAX 999999999
#define ROMAN_MAX 3999
#define BOX_NODES 4

struct list {
	char delimiter; /* after the number; NUL for bullets */
	char letters;	/* 'a', 'A', 'i' or 'I' if it counts in them, which Markdown cannot */
	int64_t number, step;
	size_t start_len; /* of the output, when the list began */
	/* An item stays open until the next, so that a list put beside it nests under it. */
	bool item_open;
	struct container item;
	char lead[2 * MARKER_BYTES];
};

static int64_t number_in(const struct node *element, const char *attribute, int64_t otherwise)
{
	int64_t number;

	if (!span_to_int(span_trim(node_attribute_named(element, attribute)), &number))
		return otherwise;
	return MIN(MAX(number, 0), NUMBER_MAX);
}

static void close_item(struct converter *c, struct list *list)
{
	if (TAKE(list->item_open))
		writer_close(c->writer);
}

static char letters_of(const struct node *list)
{
	struct span type = node_attribute(list, ATTR_TYPE);
	struct span names[] = { node_attribute(list, ATTR_STYLE),
				node_attribute(list, ATTR_CLASS) };

	FOR_EACH(name, names) {
		if (text_mentions(*name, "upper-roman upperroman"))
			return 'I';
		if (text_mentions(*name, "lower-roman lowerroman"))
			return 'i';
		if (text_mentions(*name, "upper-alpha upper-latin upperalpha"))
			return 'A';
		if (text_mentions(*name, "lower-alpha lower-latin loweralpha"))
			return 'a';
	}
	return span_is_among(type, "a A i I") ? type.data[0] : '\0';
}

static void add_letters(struct buf *out, int64_t number)
{
	if (number > 26)
		add_letters(out, (number - 1) / 26);
	buf_add_char(out, (char)('a' + (number - 1) % 26));
}

static void add_roman(struct buf *out, int64_t number)
{
	static const struct {
		int value;
		const char *letters;
	} numerals[] = { { 1000, "m" }, { 900, "cm" }, { 500, "d" }, { 400, "cd" }, { 100, "c" },
			 { 90, "xc" },	{ 50, "l" },   { 40, "xl" }, { 10, "x" },   { 9, "ix" },
			 { 5, "v" },	{ 4, "iv" },   { 1, "i" } };

	FOR_EACH(numeral, numerals)
		for (; number >= numeral->value; number -= numeral->value)
			buf_add_string(out, numeral->letters);
}

static void letter_item(struct list *list)
{
	AUTO(buf) struct buf label = { 0 };

	if (ascii_lower(list->letters) == 'a')
		add_letters(&label, list->number);
	else
		add_roman(&label, list->number);
	for (size_t i = 0; list->letters <= 'Z' && i < label.len; i++)
		label.data[i] = ascii_upper(label.data[i]);
	snprintf(list->lead, sizeof(list->lead), "%s. ", buf_string(&label));
}

static void start_numbering(const struct converter *c, const struct node *element,
			    struct list *list)
{
	int64_t first = 1;

	if (node_attribute_named(element, "reversed").data) {
		list->step = -1;
		first = 0;
		FOR_EACH_CHILD(child, element)
			first += child->tag == TAG_LI;
	}
	list->number = number_in(element, "start", first);
	list->delimiter = '.';
	list->letters = letters_of(element);
	/* Only another delimiter keeps a list from carrying on with the numbers of the one before.
	 */
	if (c->last_list.delimiter && c->last_list.out_len == list->start_len &&
	    c->last_list.depth == c->writer->depth &&
	    (c->last_list.delimiter == '.') == (c->last_list.number != list->number))
		list->delimiter = ')';
}

void convert_list(struct converter *c, const struct node *element)
{
	struct list *outer = c->list;

	writer_end_block(c->writer);

	struct list list = { .step = 1, .start_len = c->writer->out->len };

	if (element->tag == TAG_OL)
		start_numbering(c, element, &list);
	c->list = &list;
	convert_children(c, element);
	close_item(c, &list);
	writer_end_block(c->writer);
	c->list = outer;
	if (c->writer->out->len > list.start_len)
		c->last_list = (struct list_end){ c->writer->out->len, c->writer->depth,
						  list.number, list.delimiter };
}

static bool is_in_checklist(const struct node *node)
{
	for (int i = 0; node && i <= BOX_NODES; i++, node = node->parent)
		if (node->tag == TAG_UL)
			return has_word(span_first(node_attribute(node, ATTR_CLASS), 64),
					"checklist");
	return false;
}

/* As a checkbox says it, or an editor's own markup. NULL if the element says nothing. */
static const char *box_of(const struct node *node)
{
	static const char *const states[] = { "aria-checked", "data-checked", "data-list" };
	struct span classes = node_attribute(node, ATTR_CLASS);

	if (node->tag == TAG_INPUT &&
	    span_equals_nocase(node_attribute(node, ATTR_TYPE), "checkbox"))
		return node_attribute_named(node, "checked").data ? "[x] " : "[ ] ";
	if (has_word(classes, "checkbox-on") || has_word(classes, "checkbox-off"))
		return has_word(classes, "checkbox-on") ? "[x] " : "[ ] ";
	if (text_mentions(classes, "-square") && is_in_checklist(node))
		return text_mentions(classes, "check-square") ? "[x] " : "[ ] ";
	if (node->tag == TAG_LI && node_has_class(node->parent, "inline-task-list"))
		return has_word(classes, "checked") ? "[x] " : "[ ] ";
	FOR_EACH(name, states) {
		struct span state = node_attribute_named(node, *name);

		if (span_is_among(state, "true checked false unchecked"))
			return span_is_among(state, "true checked") ? "[x] " : "[ ] ";
	}
	return NULL;
}

static const char *task_box(const struct node *item)
{
	const struct node *at = item;

	for (int i = 0; at && i <= BOX_NODES; i++, at = node_walk(at, item)) {
		const char *box = node_is_text(at) ? NULL : box_of(at);

		if (box)
			return node_is_omitted(at) ? "" : box;
		if (node_is_text(at) && span_trim(node_text(at)).len)
			break;
	}
	return "";
}

static void open_item(struct converter *c, struct list *list, const struct node *item)
{
	struct container *container = &list->item;

	*container = (struct container){ .marker = "- " };

	list->lead[0] = '\0';
	if (list->delimiter) {
		list->number = number_in(item, "value", MIN(MAX(list->number, 0), NUMBER_MAX));
		if (list->letters && list->number > 0 && list->number <= ROMAN_MAX)
			letter_item(list);
		else
			snprintf(container->marker, sizeof(container->marker), "%" PRId64 "%c ",
				 list->number, list->delimiter);
		list->number += list->step;
	}
	container->indent = (uint8_t)strlen(container->marker);
	container->item = c->writer->out->len > list->start_len ? LATER_ITEM : FIRST_ITEM;
	writer_open(c->writer, container);
	list->item_open = true;
	/* A cell cannot hold a list, so there the marker is mere text. */
	if (!list->lead[0])
		snprintf(list->lead, sizeof(list->lead), "%s%s",
			 c->writer->place == IN_CELL ? container->marker : "", task_box(item));
	c->text->lead = span_of(list->lead);
}

void convert_list_item(struct converter *c, const struct node *item)
{
	struct list *outer = TAKE(c->list);
	struct list alone = { 0 };
	struct list *list = outer ? outer : &alone;

	close_item(c, list);
	if (convert_footnote(c, item)) {
		list->number += list->step;
	} else {
		open_item(c, list, item);
		convert_block(c, item);
		c->text->lead.len = 0;
		close_item(c, &alone);
	}
	c->list = outer;
}
