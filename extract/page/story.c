#include "extract/page/story.h"

#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/page/headline.h"

/* A longer line is prose. */
#define LINE_MAX_BYTES 200
#define BARE_LINE_MAX_BYTES 64
/* A byline may follow this much prose, which is a summary, or this much text of any kind. */
#define SUMMARY_MAX_BYTES 700
#define TOP_MAX_BYTES 2000
#define ABOVE_MAX_BYTES 200
#define ABOVE_MAX_NODES 12
/* The story lies in the least box around the headline that has this much text. */
#define STORY_MIN_BYTES 800
#define ASIDE_MAX_BYTES 200
#define ELEMENTS_MAX 600
#define ANCESTORS_MAX 12

struct reader {
	struct story *story;
	enum story_place place;
	size_t line_start; /* the first piece of the line that is being read */
	size_t line_bytes, prose_bytes, total_bytes;
	size_t elements;
	bool is_in_article, is_done;
};

/* Until here its pieces borrow their text from the tree. */
static void keep_line(struct story *story, size_t first)
{
	struct buf *text = &story->text;
	size_t start = text->len;

	for (struct piece *piece = story->pieces + first; piece < story->pieces + story->count;
	     piece++) {
		size_t before = text->len;

		text_add_line(text, piece->text);
		piece->text = span_after(buf_span(text), before);
		buf_add_char(text, ' ');
	}
	for (size_t i = first; i < story->count; i++)
		story->pieces[i].line = span_trim(span_after(buf_span(text), start));
}

/* Far from the headline, only what is marked or very short can be a byline or a date. */
static bool is_prose(const struct reader *reader)
{
	const struct story *story = reader->story;

	if (reader->line_bytes > LINE_MAX_BYTES)
		return true;
	if (reader->place != BELOW_TEXT || reader->line_bytes <= BARE_LINE_MAX_BYTES)
		return false;
	for (size_t i = reader->line_start; i < story->count; i++)
		if (story->pieces[i].roles &
		    (ROLE_BYLINE | ROLE_DATE | ROLE_PUBLISHED | ROLE_DETAILS))
			return false;
	return true;
}

static void end_line(struct reader *reader)
{
	struct story *story = reader->story;

	if (!reader->line_bytes)
		return;
	if (is_prose(reader)) {
		reader->prose_bytes += reader->line_bytes;
		story->count = reader->line_start;
	} else if (story->text.capacity - story->text.len > 2 * LINE_MAX_BYTES) {
		keep_line(story, reader->line_start);
	} else {
		story->count = reader->line_start;
		reader->is_done = true;
	}
	reader->total_bytes += TAKE(reader->line_bytes);
	if (reader->place == BELOW_HEADLINE &&
	    (reader->prose_bytes > SUMMARY_MAX_BYTES || reader->total_bytes > TOP_MAX_BYTES))
		reader->place = BELOW_TEXT;
	/* With no prose by now, it is a list or a shop's page, and nobody signs it at the end. */
	reader->is_done |= reader->total_bytes > TOP_MAX_BYTES && !reader->prose_bytes;
	reader->line_start = story->count;
}

static void add_piece(struct reader *reader, struct piece piece)
{
	struct story *story = reader->story;

	piece.text = span_trim(piece.text);
	piece.place = reader->place;
	reader->line_bytes += piece.text.len;
	reader->is_done |= story->count == STORY_PIECES_MAX;
	if (piece.text.len && !reader->is_done && reader->line_bytes <= LINE_MAX_BYTES)
		story->pieces[story->count++] = piece;
}

/* A link with a heading, or with words enough for one, leads to another story. */
static bool is_teaser(const struct node *text, unsigned roles)
{
	struct span words = span_trim(node_text(text));

	if (!(roles & ROLE_LINK) || (roles & (ROLE_BYLINE | ROLE_DATE | ROLE_PUBLISHED)) ||
	    words.len < 16)
		return false;
	if (span_starts(node_attribute(text->parent, ATTR_HREF), "#"))
		return false;
	return (roles & ROLE_HEADING) ||
	       (!(roles & ROLE_DETAILS) && !text_mentions(words, "20 19") &&
		(utf8_count_words(words) >= 5 || words.len > 2 * utf8_count(words) + 9));
}

static bool names_comments(const struct node *heading)
{
	AUTO(buf) struct buf text = { 0 };

	if (!node_is_small(heading, 40))
		return false;
	node_add_text(&text, heading);
	return text_mentions(
		buf_span(&text),
		"comments commentaire kommentar comentario replies responses омментари 评论 コメント");
}

static bool is_foreign(const struct reader *reader, const struct node *element, unsigned roles)
{
	if (element->tag == TAG_ARTICLE && (reader->is_in_article || reader->place == BELOW_TEXT))
		return true;
	/* A little box beside the headline has the story's details. */
	if ((roles & ROLE_ASIDE) && !(roles & (ROLE_BYLINE | ROLE_DETAILS)) &&
	    (reader->place == BELOW_TEXT || !node_is_small(element, ASIDE_MAX_BYTES)))
		return true;
	return roles & (ROLE_FOREIGN | ROLE_COMMENTS);
}

/* Returns how many boxes further out may be the card of a teaser that it met. */
static int read_node(struct reader *reader, const struct node *node, struct piece outer)
{
	if (node_is_omitted(node) || reader->is_done)
		return 0;
	if (node_is_text(node)) {
		outer.text = node_text(node);
		add_piece(reader, outer);
		return !is_teaser(node, outer.roles) ? 0 : outer.roles & ROLE_HEADING ? 4 : 1;
	}

	bool is_block = node_is(node, IS_BLOCK);
	bool is_in_prose = !is_block && reader->line_bytes > LINE_MAX_BYTES;
	unsigned roles = node->first_child && !is_in_prose ? story_roles_of(node, outer.roles) : 0;
	int card_depth = 0;

	reader->is_done = ++reader->elements > ELEMENTS_MAX ||
			  ((roles & ROLE_HEADING) && reader->prose_bytes && names_comments(node));
	if (is_block || node->tag == TAG_BR)
		end_line(reader);
	if (is_foreign(reader, node, roles))
		return 0;

	size_t first = reader->story->count, bytes_before = reader->total_bytes;

	outer.roles |= roles;
	if (node->tag == TAG_TIME || (node->tag == TAG_ABBR && (roles & ROLE_PUBLISHED)))
		outer.datetime =
			node_attribute_named(node, node->tag == TAG_TIME ? "datetime" : "title");
	/* A script is to fill it. */
	if (node->tag == TAG_TIME && !node->first_child && outer.datetime.len)
		add_piece(reader, (struct piece){ SPAN("-"), .datetime = outer.datetime,
						  outer.roles | ROLE_DATE });
	FOR_EACH_CHILD(child, node) {
		int depth = read_node(reader, child, outer);

		card_depth = MAX(card_depth, depth);
	}
	if (!is_block)
		return card_depth;
	end_line(reader);
	if (!card_depth || reader->total_bytes - bytes_before > CARD_MAX_BYTES)
		return 0;
	reader->line_start = reader->story->count = first;
	return card_depth - 1;
}

static const struct node *box_of(const struct node *headline)
{
	const struct node *box = headline->parent;

	/* Counting at every depth would cost the square of it. */
	for (int i = 0; i < ANCESTORS_MAX && box->tag != TAG_BODY && box->tag != TAG_MAIN &&
			box->tag != TAG_ARTICLE && node_is_small(box, STORY_MIN_BYTES);
	     i++)
		box = box->parent;
	return box;
}

static void read_below(struct reader *reader, const struct node *headline, const struct node *box)
{
	for (const struct node *at = headline; at != box; at = at->parent)
		for (const struct node *next = at->next; next; next = next->next)
			read_node(reader, next, (struct piece){ 0 });
	end_line(reader);
}

/* The site's frame ends where it has its menu, and may show today's date before that. */
static bool ends_frame(const struct node *node)
{
	return node->tag == TAG_NAV || node->tag == TAG_HEADER || node->tag == TAG_ARTICLE ||
	       node->tag == TAG_H1;
}

static void read_above(struct reader *reader, const struct node *headline, const struct node *box)
{
	const struct node *nodes[ABOVE_MAX_NODES];
	size_t count = 0, bytes = 0;
	bool is_near = true;

	for (const struct node *at = headline; is_near && at != box && at->parent->tag != TAG_BODY;
	     at = at->parent) {
		for (const struct node *before = node_previous_solid(at); is_near && before;
		     before = node_previous_solid(before)) {
			if (node_is_omitted(before))
				continue;
			bytes += node_text_size(before, ABOVE_MAX_BYTES);
			is_near = bytes < ABOVE_MAX_BYTES && count < ABOVE_MAX_NODES &&
				  (box->tag == TAG_ARTICLE || !ends_frame(before));
			if (is_near)
				nodes[count++] = before;
		}
	}
	while (count)
		read_node(reader, nodes[--count], (struct piece){ 0 });
	end_line(reader);
}

/* Whether the text is the title, or the greater part of it, at either end. */
static bool shows_title(struct span text, struct span title)
{
	if (text.len > title.len || 2 * text.len < title.len)
		return false;
	return memcmp(text.data, title.data, text.len) == 0 ||
	       memcmp(text.data, title.data + title.len - text.len, text.len) == 0;
}

/* A headline need not be a heading. A link to the page is one only if it is. */
static const struct node *find_title(const struct tree *tree, struct span title)
{
	for (const struct node *at = tree->body; at && title.len;
	     at = at->tag == TAG_NAV ? node_skip(at, tree->body)
				     : node_walk_shown(at, tree->body)) {
		if (!node_is_text(at) || 2 * (size_t)at->text_len < title.len ||
		    !shows_title(span_trim(node_text(at)), title))
			continue;

		const struct node *holder = at->parent;

		if (holder->tag == TAG_A && node_is(holder->parent, IS_HEADING))
			return holder->parent;
		if (holder->tag != TAG_BODY && holder->tag != TAG_A && holder->tag != TAG_LI)
			return holder;
	}
	return NULL;
}

/* A kicker may be a date. */
static void read_kicker(struct reader *reader, const struct node *heading,
			const struct facts *facts)
{
	struct headline headline = headline_of(heading, facts);

	if (headline.is_whole)
		return;
	for (const struct node *at = headline.first->parent->first_child; at != headline.first;
	     at = at->next)
		read_node(reader, at, (struct piece){ 0 });
	end_line(reader);
}

void story_read(struct story *story, const struct html_page *page)
{
	const struct tree *tree = &page->tree;
	const struct node *headline = page->headline ?: find_title(tree, span_of(page->title));
	struct reader reader = { story, ABOVE_HEADLINE };

	if (!headline && tree->tag_counts[TAG_ARTICLE] != 1)
		return;

	const struct node *box = headline ? box_of(headline) : node_find(tree->body, TAG_ARTICLE);

	if (!box)
		return;
	/* Once and for all, since pieces point into it. */
	buf_reserve(&story->text, 8 * KIB);
	if (headline)
		read_above(&reader, headline, box);
	if (page->headline)
		read_kicker(&reader, headline, &page->facts);
	reader = (struct reader){ story, BELOW_HEADLINE, story->count,
				  .is_in_article = headline && box->tag == TAG_ARTICLE };
	if (headline)
		read_below(&reader, headline, box);
	else
		read_node(&reader, box, (struct piece){ 0 });
	end_line(&reader);
}

struct span story_before(const struct story *story, const struct piece *piece, const char *place)
{
	struct span before = span_trim(span_first(piece->line, (size_t)(place - piece->line.data)));

	return before.len || piece == story->pieces ? before : piece[-1].line;
}

void story_release(struct story *story)
{
	buf_release(&story->text);
}
