#include "extract/page/anchors.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/utf8.h"
#include "extract/common/text.h"

#define ID_MAX_BYTES 200
#define HEADING_MAX_BYTES 1000
#define INNER_NODES_MAX 16
#define ENTRY_MAX_BYTES (INNER_NODES_MAX * (ID_MAX_BYTES + 1) + 32)

static void add_id(struct buf *line, const struct node *node)
{
	if (!node || node_is_text(node))
		return;

	struct span id = node_attribute(node, ATTR_ID), word;

	if (!id.len && node->tag == TAG_A)
		id = node_attribute(node, ATTR_NAME);
	if (id.len <= ID_MAX_BYTES && next_word(&id, &word) && !id.len)
		buf_addf(line, "%.*s ", SPAN_ARGS(word));
}

static void add_inner_ids(struct buf *line, const struct node *element)
{
	const struct node *at = element;

	for (int i = 0; at && i < INNER_NODES_MAX; i++, at = node_walk(at, element))
		add_id(line, at);
}

/* An id lies on the heading, on an empty element in or before it, or on a section that it opens. */
static void add_ids(struct buf *line, const struct node *heading)
{
	const struct node *at = heading;

	add_inner_ids(line, heading);
	for (int i = 0; at->parent && i < INNER_NODES_MAX; i++) {
		const struct node *before = node_previous_solid(at);

		if (before && (node_is_text(before) || before->first_child))
			return;
		at = before ?: at->parent;
		add_id(line, at);
	}
}

static void add_headings(struct buf *lines, const struct node *body)
{
	AUTO(buf) struct buf text = { 0 };
	size_t needed = 0;

	for (const struct node *at = body; at && lines->len < ANCHORS_MAX_BYTES / 2;
	     at = node_walk_shown(at, body)) {
		if (at->tag < TAG_H1 || at->tag > TAG_H6 || !node_is_small(at, HEADING_MAX_BYTES))
			continue;

		size_t start = lines->len;

		add_ids(lines, at);

		bool has_ids = lines->len > start;

		buf_set_len(&text, 0);
		node_add_text(&text, at);
		buf_add_char(lines, '\t');
		text_add_line(lines, utf8_first(buf_span(&text), HEADING_MAX_BYTES));
		buf_add_char(lines, '\n');
		needed = has_ids ? lines->len : needed;
	}
	buf_set_len(lines, needed);
}

static void add_entries(struct buf *lines, const struct entries *entries)
{
	for (size_t i = 0; i < entries->count && lines->len < ANCHORS_MAX_BYTES - ENTRY_MAX_BYTES;
	     i++) {
		const struct entry *entry = &entries->items[i];
		size_t start = lines->len;

		if (entry->end > entry->start)
			add_inner_ids(lines, entry->term);
		if (lines->len > start)
			buf_addf(lines, "\t\t%zu %zu\n", entry->start, entry->end);
	}
}

char *anchors_list(const struct node *body, const struct entries *entries)
{
	AUTO(buf) struct buf lines = { 0 };

	add_headings(&lines, body);
	add_entries(&lines, entries);
	return lines.len ? buf_detach(&lines) : NULL;
}
