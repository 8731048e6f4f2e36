#include "base/alloc.h"
#include "extract/markdown/converter.h"

/* More would not fit in a document's anchors. */
#define PLACES_MAX 20000

struct span element_id(const struct node *element)
{
	struct span id = node_attribute(element, ATTR_ID);

	return id.len || element->tag != TAG_A ? id : node_attribute(element, ATTR_NAME);
}

static size_t lines_written(struct writer *writer)
{
	struct places *places = &writer->places;
	const struct buf *out = writer->out;

	for (const char *end; places->counted_bytes < out->len &&
			      (end = memchr(out->data + places->counted_bytes, '\n',
					    out->len - places->counted_bytes));
	     places->counted_lines++)
		places->counted_bytes = (size_t)(end + 1 - out->data);
	places->counted_bytes = out->len;
	return places->counted_lines + (out->len > 0);
}

void places_retract(struct places *places, const struct buf *out, size_t len)
{
	if (places->counted_bytes <= len)
		return;
	while (places->counted_bytes > len)
		places->counted_lines -= out->data[--places->counted_bytes] == '\n';
	for (size_t i = places->count; i-- && places->items[i].start > places->counted_lines + 1;)
		places->items[i].start = places->counted_lines + 1;
}

static enum place_kind kind_of(const struct converter *c, const struct node *element)
{
	if (element->tag == TAG_DT)
		return PLACE_TERM;
	if (node_is(element, IS_HEADING))
		return PLACE_HEADING;
	if (node_is(element, IS_BLOCK))
		return PLACE_BLOCK;
	return c->text->marked.len || element->first_child ? PLACE_INLINE : PLACE_EMPTY;
}

size_t place_open(struct converter *c, const struct node *element)
{
	struct places *places = &c->writer->places;
	enum place_kind kind = kind_of(c, element);
	/* A cell's ids have no line of their own, and are given their table's. */
	bool is_wanted = kind == PLACE_TERM || kind == PLACE_HEADING || element->tag == TAG_TABLE ||
			 element_id(element).len;

	if (!is_wanted || c->writer->place != IN_PARAGRAPH || places->count == PLACES_MAX)
		return 0;
	if (node_is(element, IS_BLOCK))
		writer_end_block(c->writer);

	size_t start = lines_written(c->writer);

	places->items =
		xgrow(places->items, &places->capacity, places->count, sizeof(struct place));
	places->items[places->count++] =
		(struct place){ element, kind, start, start, places->open };
	if (kind == PLACE_TERM)
		places->open = places->count;
	return places->count;
}

void place_close(struct converter *c, size_t number)
{
	struct place *place = number ? &c->writer->places.items[number - 1] : NULL;

	if (!place || place->kind == PLACE_TERM)
		return;
	place->end = lines_written(c->writer);
	if (place->kind == PLACE_BLOCK && c->text->marked.len)
		place->kind = PLACE_INLINE;
	else if (place->kind != PLACE_HEADING && place->end == place->start && !c->text->marked.len)
		place->kind = PLACE_EMPTY;
}

static bool is_last_definition(const struct node *definition)
{
	const struct node *next = node_next_solid(definition);

	while (next && node_is_omitted(next))
		next = node_next_solid(next);
	return !next || next->tag != TAG_DD;
}

/* Several terms may share several definitions. */
void convert_definition(struct converter *c, const struct node *definition)
{
	struct places *places = &c->writer->places;
	size_t open = places->open;

	if (!convert_footnote(c, definition))
		convert_block(c, definition);
	if (open && is_last_definition(definition))
		for (; open && places->items[open - 1].element->parent == definition->parent;
		     open = places->items[open - 1].earlier)
			places->items[open - 1].end = lines_written(c->writer);
	places->open = open;
}
