#include "extract/documents/common/transcript.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/limits.h"
#include "base/page_ranges.h"
#include "base/utf8.h"
#include "extract/common/text.h"

#define LABEL_BYTES 32
#define RAISED_MIN_HALF_POINTS 6
#define NUDGED_MIN_HALF_POINTS 2

static const char *const omission_warnings[] = {
	[OMITTED_SHEETS] = "hidden sheets left out",
	[OMITTED_SLIDES] = "hidden slides left out",
	[OMITTED_CELLS] = "cells left out, whose rows or columns are hidden or filtered",
	[OMITTED_OBJECTS] = "embedded objects that were not read",
	[OMITTED_RESULTS] = "formulas shown as written, since the file holds no result for them",
	[OMITTED_PARTS] =
		"parts of the file that are missing or damaged, so that text may be lacking",
};

struct transcript transcript_start(struct document *doc, const char *url, bool want_links)
{
	struct transcript t = { .doc = doc,
				.writer = writer_start(&doc->markdown),
				.links.out = want_links ? &doc->links : NULL };

	links_set_base(&t.base, url, NULL);
	t.tree.root = transcript_add(&t, NULL, TAG_HTML);
	t.tree.body = transcript_add(&t, t.tree.root, TAG_BODY);
	t.notes = transcript_add(&t, NULL, TAG_DIV);
	t.headers = transcript_add(&t, NULL, TAG_DIV);
	t.footers = transcript_add(&t, NULL, TAG_DIV);
	return t;
}

void transcript_release(struct transcript *t)
{
	uri_release(&t->base);
	writer_release(&t->writer);
	link_list_release(&t->links);
	tree_release(&t->tree);
	strset_release(&t->margin_lines);
	error_release(&t->failure);
	buf_release(&t->scratch);
}

bool transcript_expect(struct transcript *t, int64_t nodes)
{
	if (t->nodes_spent + nodes > TRANSCRIPT_MAX_NODES)
		transcript_fail(
			t, ERROR_UPSTREAM,
			"the document passes the limit of %d million pieces, such as paragraphs and cells; split it, or ask for fewer of its pages",
			TRANSCRIPT_MAX_NODES / 1000000);
	return transcript_is_sound(t);
}

bool transcript_spend(struct transcript *t, int64_t nodes, int64_t bytes)
{
	t->nodes_spent += nodes;
	t->bytes_spent += bytes;
	if (t->bytes_spent > TRANSCRIPT_MAX_TEXT_BYTES)
		transcript_fail(
			t, ERROR_UPSTREAM,
			"the document's text passes the limit of %d MiB; split it, or ask for fewer of its pages",
			(int)(TRANSCRIPT_MAX_TEXT_BYTES / MIB));
	return transcript_expect(t, 0);
}

void transcript_flush(struct transcript *t)
{
	struct node *body = t->tree.body;

	node_move_children(body, t->notes, NULL);
	if (!body->first_child)
		return;
	t->has_text |= node_shows_something(body);
	if (transcript_is_sound(t))
		markdown_convert(&t->writer, body, &t->base);
	for (const struct node *at = body; t->links.out && at; at = node_walk_shown(at, body))
		if (at->tag == TAG_A && node_attribute(at, ATTR_HREF).len &&
		    !span_starts(node_attribute(at, ATTR_HREF), "#"))
			link_list_add(&t->links, &t->base, node_attribute(at, ATTR_HREF));
	body->first_child = NULL;
}

bool transcript_start_page(struct transcript *t, bool is_hidden)
{
	transcript_flush(t);
	if (!page_ranges_contain(t->pages, ++t->doc->page_count))
		return false;

	AUTO_FREE char *marker = xasprintf("<!-- page %" PRId64 " -->", t->doc->page_count);

	if (!is_hidden)
		writer_add_block(&t->writer, span_of(marker));
	t->pages_read++;
	return transcript_is_sound(t);
}

bool transcript_start_sheet(struct transcript *t, struct span name, bool is_hidden)
{
	t->omitted[OMITTED_SHEETS] += is_hidden;
	if (is_hidden)
		return !t->pages;
	if (!transcript_start_page(t, false))
		return false;
	transcript_add_block(t, t->tree.body, TAG_H2, name);
	return true;
}

bool transcript_finish(struct transcript *t, struct error *err)
{
	struct document *doc = t->doc;

	transcript_flush(t);
	if (!transcript_is_sound(t))
		return fail_as(err, &t->failure);
	if (doc->page_count && !t->pages_read)
		return fail(err, ERROR_NOT_FOUND,
			    "the document has only %" PRId64 " page%s; ask for a page up to that",
			    doc->page_count, doc->page_count == 1 ? "" : "s");
	t->has_text |= doc->markdown.len && !doc->page_count;
	if (!t->has_text && t->omitted[OMITTED_PARTS])
		return fail(
			err, ERROR_UPSTREAM,
			"the document is damaged, and none of its text can be read; get another copy");
	for (size_t i = 0; i < OMISSION_KINDS; i++)
		if (t->omitted[i])
			document_warn(doc, "%s: %" PRId64, omission_warnings[i], t->omitted[i]);
	if (!t->has_text)
		document_warn(doc, "the document shows no text; it may hold only pictures");
	if (doc->markdown.overflowed)
		return fail(err, ERROR_UPSTREAM, "the Markdown would pass the limit of %d MiB",
			    (int)(BODY_MAX_BYTES / MIB));
	if (t->links.out)
		link_list_finish(&t->links, doc);
	return true;
}

static struct node *append(struct transcript *t, struct node *parent, struct node *node)
{
	transcript_spend(t, 1, 0);
	if (parent)
		node_insert(parent, node, NULL);
	return node;
}

struct node *transcript_add(struct transcript *t, struct node *parent, enum tag tag)
{
	return append(t, parent, tree_new_element(&t->tree, tag, 0));
}

void transcript_set(struct transcript *t, struct node *element, const char *attribute,
		    struct span value)
{
	size_t name_len = strlen(attribute);

	if (!transcript_spend(t, 0, (int64_t)value.len))
		value.len = 0;

	char *both = arena_take(&t->tree.arena, name_len + value.len + 1);

	memcpy(both, attribute, name_len + 1);
	if (value.len)
		memcpy(both + name_len, value.data, value.len);
	element->attributes[element->attribute_count++] =
		(struct attribute){ .name = both,
				    .name_len = (uint8_t)name_len,
				    .value_offset = (uint16_t)name_len,
				    .value_len = (uint32_t)value.len,
				    .id = attribute_find(span_of(attribute)) };
}

struct node *transcript_add_with(struct transcript *t, struct node *parent, enum tag tag,
				 const char *attribute, struct span value)
{
	struct node *element = append(t, parent, tree_new_element(&t->tree, tag, 1));

	transcript_set(t, element, attribute, value);
	return element;
}

void transcript_add_text(struct transcript *t, struct node *parent, struct span text)
{
	if (!text.len || !transcript_spend(t, 0, (int64_t)text.len))
		return;
	if (text_has_invisible(text)) {
		buf_set_len(&t->scratch, 0);
		t->doc->hidden_chars += (int64_t)text_add_visible(&t->scratch, text);
		text = buf_span(&t->scratch);
	}
	append(t, parent, tree_new_text(&t->tree, arena_copy(&t->tree.arena, text)));
}

/* Word processors cut a link, like any text, into runs at will. */
static struct node *link_for(struct transcript *t, struct node *parent, struct span address)
{
	struct node *last = node_last_child(parent);
	struct span its = last && last->tag == TAG_A ? node_attribute(last, ATTR_HREF) : SPAN("");

	if (span_same(its, address))
		return last;
	return transcript_add_with(t, parent, TAG_A, "href", address);
}

static struct node *styled(struct transcript *t, struct node *parent, enum tag tag, uint8_t look)
{
	struct node *last = node_last_child(parent);

	if (!last || last->tag != tag || last->look != look) {
		last = transcript_add(t, parent, tag);
		last->look = look;
	}
	return last;
}

/*
 * A power or an index may be only moved off the line. So is much else, by a little, and then it is
 * not smaller than the text before it.
 */
static uint8_t look_of_run(struct transcript *t, const struct node *parent, struct span text,
			   const struct run *run)
{
	struct base_run *base = &t->base_run,
			own = { parent, run->size ?: t->usual_size, run->rise };

	if (run->look & (LOOK_RAISED | LOOK_LOWERED))
		return run->look;
	if (own.rise >= RAISED_MIN_HALF_POINTS ||
	    (base->parent == parent && own.size < base->size &&
	     MIN(llabs(own.rise), llabs(own.rise - base->rise)) >= NUDGED_MIN_HALF_POINTS))
		return run->look | (own.rise > 0 ? LOOK_RAISED : LOOK_LOWERED);
	if (span_trim(text).len)
		*base = own;
	return run->look;
}

void transcript_add_run(struct transcript *t, struct node *parent, struct span text,
			const struct run *run)
{
	if (!text.len || !transcript_is_sound(t))
		return;
	if (run->is_hidden || run->is_tiny ||
	    (run->is_white && !run->may_have_fill && t->is_on_white)) {
		t->doc->hidden_chars += (int64_t)utf8_count(span_trim(text));
		/* What only cannot be seen still parts the words around it. */
		transcript_add_text(t, parent, run->is_hidden ? SPAN("") : SPAN(" "));
		return;
	}

	uint8_t look = look_of_run(t, parent, text, run);

	if (run->link.len && run->link.len <= URL_MAX_BYTES)
		parent = link_for(t, parent, run->link);
	if (look)
		parent = styled(t, parent, TAG_SPAN, look);
	if (run->is_code)
		parent = styled(t, parent, TAG_CODE, 0);
	transcript_add_text(t, parent, text);
}

void transcript_add_lines(struct transcript *t, struct node *parent, struct span text,
			  const struct run *run)
{
	while (text.len && transcript_is_sound(t)) {
		size_t len = text.len;
		struct span line = span_cut(&text, '\n');

		transcript_add_run(t, parent, line, run);
		if (line.len < len && !run->is_hidden)
			transcript_add(t, parent, TAG_BR);
	}
}

void transcript_add_block(struct transcript *t, struct node *parent, enum tag tag, struct span text)
{
	transcript_add_text(t, transcript_add(t, parent, tag), text);
}

void transcript_add_picture(struct transcript *t, struct node *parent, struct span description)
{
	if (span_trim(description).len)
		transcript_add_with(t, parent, TAG_IMG, "alt", description);
}

void transcript_cite(struct transcript *t, struct node *parent, const struct node *note)
{
	struct span label = node_attribute(note, ATTR_ID);
	char href[LABEL_BYTES];

	snprintf(href, sizeof(href), "#%.*s", SPAN_ARGS(label));
	transcript_add_text(t,
			    transcript_add_with(t, transcript_add(t, parent, TAG_SUP), TAG_A,
						"href", span_of(href)),
			    label);
}

static struct node *add_note(struct transcript *t, struct node *parent, const char *prefix,
			     size_t number)
{
	struct node *note = append(t, t->notes, tree_new_element(&t->tree, TAG_DIV, 2));
	char label[LABEL_BYTES];
	int len = snprintf(label, sizeof(label), "[%s%zu]", prefix, number);

	transcript_set(t, note, "id", (struct span){ label + 1, (size_t)len - 2 });
	transcript_set(t, note, "class", SPAN("footnote"));
	/* The writer drops this, where it would else drop a figure that happens to match it. */
	transcript_add_block(t, note, TAG_SPAN, span_of(label));
	transcript_cite(t, parent, note);
	return note;
}

struct node *transcript_add_note(struct transcript *t, struct node *parent)
{
	return add_note(t, parent, "", ++t->note_count);
}

struct node *transcript_add_comment(struct transcript *t, struct node *parent, struct span author)
{
	struct node *note = add_note(t, parent, "comment", ++t->comment_count);

	transcript_add_text(t, note, author);
	transcript_add_text(t, note, author.len ? SPAN(":") : SPAN(""));
	return note;
}

struct node *transcript_copy(struct transcript *t, struct node *parent, const struct node *node)
{
	size_t size = sizeof(*node) + node->attribute_count * sizeof(struct attribute);
	int64_t bytes = node_is_text(node) ? node->text_len : 0;

	for (size_t i = 0; i < node->attribute_count; i++)
		bytes += node->attributes[i].value_len;
	transcript_spend(t, 0, bytes);

	struct node *copy = memcpy(arena_take(&t->tree.arena, size), node, size);

	copy->parent = copy->first_child = copy->next = NULL;
	append(t, parent, copy);
	FOR_EACH_CHILD(child, node)
		if (transcript_is_sound(t))
			transcript_copy(t, copy, child);
	return copy;
}

void transcript_count_hidden(struct transcript *t, const struct node *node)
{
	for (const struct node *at = node; at; at = node_walk(at, node))
		if (node_is_text(at))
			t->doc->hidden_chars += (int64_t)utf8_count(span_trim(node_text(at)));
}

void fact_offer(char **fact, struct span text)
{
	if (!*fact && text.len)
		*fact = text_to_fact(text);
}

void fact_offer_node(char **fact, const struct node *node)
{
	AUTO(buf) struct buf text = { 0 };

	if (!*fact && node)
		node_add_text(&text, node);
	fact_offer(fact, buf_span(&text));
}

bool node_shows_something(const struct node *node)
{
	for (const struct node *at = node; at; at = node_walk(at, node))
		if (node_is_text(at) ? utf8_trim(node_text(at)).len
				     : at->tag == TAG_IMG || at->tag == TAG_MATH)
			return true;
	return false;
}
