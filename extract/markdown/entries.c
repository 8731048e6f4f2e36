#include "base/alloc.h"
#include "extract/markdown/converter.h"

static size_t lines_written(struct writer *writer)
{
	struct entries *entries = &writer->entries;

	writer_end_block(writer);
	for (; entries->counted_bytes < writer->out->len; entries->counted_bytes++)
		entries->counted_lines += writer->out->data[entries->counted_bytes] == '\n';
	return entries->counted_lines + (writer->out->len > 0);
}

void note_term(struct converter *c, const struct node *term)
{
	struct entries *entries = &c->writer->entries;

	if (c->writer->place != IN_PARAGRAPH)
		return;
	entries->items =
		xgrow(entries->items, &entries->capacity, entries->count, sizeof(*entries->items));
	entries->items[entries->count++] =
		(struct entry){ term, lines_written(c->writer), .earlier = entries->open };
	entries->open = entries->count;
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
	struct entries *entries = &c->writer->entries;
	size_t open = entries->open;

	if (!convert_footnote(c, definition))
		convert_block(c, definition);
	if (open && is_last_definition(definition))
		for (; open && entries->items[open - 1].term->parent == definition->parent;
		     open = entries->items[open - 1].earlier)
			entries->items[open - 1].end = lines_written(c->writer);
	entries->open = open;
}
