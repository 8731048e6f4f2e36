#include <inttypes.h>

#include "extract/markdown/converter.h"

/* Markdown's item numbers have at most nine digits. */
#define NUMBER_MAX 999999999

struct list {
	char delimiter; /* after the number; NUL for bullets */
	int64_t number, step;
	size_t start_len; /* of the output, when the list began */
	/* An item stays open until the next, so that a list put beside it nests under it. */
	bool item_open;
	struct container item;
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

static const char *task_box(const struct node *item)
{
	const struct node *at = item->first_child;

	for (int i = 0; at && i < 4; i++, at = node_walk(at, item)) {
		if (at->tag == TAG_INPUT &&
		    span_equals_nocase(node_attribute(at, ATTR_TYPE), "checkbox"))
			return node_is_omitted(at)			  ? ""
			       : node_attribute_named(at, "checked").data ? "[x] "
									  : "[ ] ";
		if (node_is_text(at) && span_trim(node_text(at)).len)
			break;
	}
	return "";
}

static void open_item(struct converter *c, struct list *list, const struct node *item)
{
	struct container *container = &list->item;

	*container = (struct container){ .marker = "- " };

	if (list->delimiter) {
		list->number = number_in(item, "value", MIN(MAX(list->number, 0), NUMBER_MAX));
		snprintf(container->marker, sizeof(container->marker), "%" PRId64 "%c ",
			 list->number, list->delimiter);
		list->number += list->step;
	}
	container->indent = (uint8_t)strlen(container->marker);
	container->item = c->writer->out->len > list->start_len ? LATER_ITEM : FIRST_ITEM;
	writer_open(c->writer, container);
	list->item_open = true;
	/* A cell cannot hold a list, so there the marker is mere text. */

	c->text->lead = span_of(c->writer->place == IN_CELL ? container->marker : task_box(item));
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
