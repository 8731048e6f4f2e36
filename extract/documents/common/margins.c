#include "extract/documents/common/margins.h"

#include "base/utf8.h"

/* As many as "Страница 1 из 2" has. */
#define PAGE_LABEL_MAX_LETTERS 10
#define RUNNING_TITLE_MAX_BYTES 400

void margins_mark_page_number(struct transcript *t, struct node *paragraph)
{
	transcript_add(t, paragraph, TAG_WBR);
}

/* What stays the same from page to page, without spaces and punctuation. */
static char *wording_of(const struct node *line, bool has_page_number)
{
	AUTO(buf) struct buf text = { 0 };
	struct buf wording = { 0 };

	node_add_text(&text, line);
	for (size_t i = 0; i < text.len; i++)
		if ((text.data[i] & 0x80) || ascii_is_alpha(text.data[i]) ||
		    (ascii_is_digit(text.data[i]) && !has_page_number))
			buf_add_char(&wording, ascii_lower(text.data[i]));
	return buf_detach(&wording);
}

static bool take_if_new(struct transcript *t, const char *wording)
{
	return *wording && strset_add(&t->margin_lines, wording);
}

bool margins_is_new(struct transcript *t, const struct node *footer)
{
	AUTO_FREE char *wording = wording_of(footer, false);

	return take_if_new(t, wording);
}

static bool is_line(const struct node *node)
{
	return node_is(node, IS_BLOCK) && node->first_child &&
	       !node_is(node->first_child, IS_BLOCK);
}

/* A running title repeats a heading or another short line of the text. */
static void note_short_lines(struct transcript *t)
{
	FOR_EACH_CHILD(block, t->tree.body)
		if (node_text_size(block, RUNNING_TITLE_MAX_BYTES) < RUNNING_TITLE_MAX_BYTES)
			margins_is_new(t, block);
}

static bool says_something_new(struct transcript *t, struct node *line)
{
	bool has_page_number = node_find(line, TAG_WBR);
	AUTO_FREE char *wording = wording_of(line, has_page_number);

	return (!has_page_number || utf8_count(span_of(wording)) > PAGE_LABEL_MAX_LETTERS) &&
	       take_if_new(t, wording);
}

static void add_lines(struct transcript *t, struct node *within, struct span label)
{
	FOR_EACH_CHILD(block, within) {
		if (!is_line(block)) {
			add_lines(t, block, label);
		} else if (says_something_new(t, block)) {
			struct node *paragraph = transcript_add(t, t->tree.body, TAG_P);

			transcript_add_text(t, paragraph, label);
			node_move_children(paragraph, block, NULL);
		}
	}
}

void margins_finish(struct transcript *t)
{
	if (!t->headers->first_child && !t->footers->first_child)
		return;
	note_short_lines(t);
	add_lines(t, t->headers, SPAN("Header: "));
	add_lines(t, t->footers, SPAN("Footer: "));
}
