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
/* A box with more text is no byline or teaser, whatever its name. */
#define CARD_MAX_BYTES 500
#define ASIDE_MAX_BYTES 200
#define NAMES_MAX_BYTES 120
#define ELEMENTS_MAX 600
#define ANCESTORS_MAX 12

#define ROLES_OF_BOXES (ROLE_FOREIGN | ROLE_COMMENTS | ROLE_ASIDE)

#define STEM(text, roles)                                                                          \
	{                                                                                          \
		text, sizeof(text) - 1, roles                                                      \
	}

/* How the words of a class start, by their first letters. The first that fits holds. */
static const struct stem {
	const char *text;
	size_t len;
	unsigned roles;
} stems[] = {
	STEM("auteur", ROLE_BYLINE),
	STEM("authorit", 0),
	STEM("authoriz", 0),
	STEM("author", ROLE_BYLINE),
	STEM("autoref", 0),
	STEM("autoriz", 0),
	STEM("autor", ROLE_BYLINE),
	STEM("breadcrumb", ROLE_FOREIGN),
	STEM("byline", ROLE_BYLINE),
	STEM("caption", ROLE_FOREIGN),
	STEM("categor", ROLE_TOPIC),
	STEM("changed", ROLE_UPDATED),
	STEM("clock", ROLE_FOREIGN),
	STEM("coment", ROLE_COMMENTS),
	STEM("comment", ROLE_COMMENTS),
	STEM("created", ROLE_PUBLISHED),
	STEM("date", ROLE_DATE),
	STEM("datum", ROLE_DATE),
	STEM("descri", ROLE_TOPIC),
	STEM("disqus", ROLE_COMMENTS),
	STEM("event", ROLE_FOREIGN),
	STEM("fecha", ROLE_DATE),
	STEM("info", ROLE_DETAILS),
	STEM("kommentar", ROLE_COMMENTS),
	STEM("lastmod", ROLE_UPDATED),
	STEM("masthead", ROLE_FOREIGN),
	STEM("meta", ROLE_DETAILS),
	STEM("modif", ROLE_UPDATED),
	STEM("popular", ROLE_FOREIGN),
	STEM("postdate", ROLE_PUBLISHED),
	STEM("posted", ROLE_PUBLISHED),
	STEM("postmeta", ROLE_DETAILS),
	STEM("pubdate", ROLE_PUBLISHED),
	STEM("publish", ROLE_PUBLISHED),
	STEM("pubtime", ROLE_PUBLISHED),
	STEM("recent", ROLE_FOREIGN),
	STEM("recommend", ROLE_FOREIGN),
	STEM("related", ROLE_FOREIGN),
	STEM("replies", ROLE_COMMENTS),
	STEM("reviews", ROLE_COMMENTS),
	STEM("sidebar", ROLE_ASIDE),
	STEM("submitted", ROLE_DETAILS),
	STEM("testimonial", ROLE_FOREIGN),
	STEM("time", ROLE_DATE),
	STEM("today", ROLE_FOREIGN),
	STEM("topbar", ROLE_FOREIGN),
	STEM("update", ROLE_UPDATED),
	STEM("writer", ROLE_BYLINE),
};

static unsigned roles_of_word(struct span word)
{
	static const struct stem *by_letter[128];
	char first = ascii_lower(word.data[0]);

	if (!by_letter['a'])
		for (size_t i = LENGTH(stems); i--;)
			by_letter[(int)stems[i].text[0]] = &stems[i];
	for (const struct stem *stem = by_letter[(int)first];
	     stem && stem < stems + LENGTH(stems) && stem->text[0] == first; stem++)
		if (word.len >= stem->len && ascii_lower(word.data[1]) == stem->text[1] &&
		    strncasecmp(word.data, stem->text, stem->len) == 0)
			return stem->roles;
	return 0;
}

/* Words end at anything but a letter, and before a capital. */
static unsigned roles_of_names(struct span names)
{
	unsigned roles = 0;

	names = span_first(names, NAMES_MAX_BYTES);
	for (size_t start = 0, end; start < names.len; start = end) {
		end = start + 1;
		if (!ascii_is_alpha(names.data[start]))
			continue;
		while (end < names.len && names.data[end] >= 'a' && names.data[end] <= 'z')
			end++;

		unsigned own =
			end - start >= 4
				? roles_of_word((struct span){ names.data + start, end - start })
				: 0;

		if (own && !span_ends(span_first(names, start), "no-"))
			roles |= own;
	}
	return roles;
}

static unsigned roles_of_link(const struct node *link)
{
	struct span href = node_attribute(link, ATTR_HREF);

	if (has_word(node_attribute(link, ATTR_REL), "author") ||
	    (href.len && (span_find(href, "/aut") || span_find(href, "?aut")) &&
	     text_mentions(href, "/author/ /authors/ /autor/ /autoren/ /autores/ /auteur/ "
				 "/auteurs/ ?author=")))
		return ROLE_LINK | ROLE_BYLINE | ROLE_NAME;
	return ROLE_LINK;
}

static unsigned roles_of_tag(const struct node *element)
{
	switch (element->tag) {
	case TAG_A:
		return roles_of_link(element);
	case TAG_TIME:
		return ROLE_DATE;
	case TAG_ADDRESS:
		return ROLE_DETAILS;
	case TAG_ASIDE:
		return ROLE_ASIDE;
	case TAG_TD:
		return ROLE_CELL;
	case TAG_NAV:
	case TAG_FIGCAPTION:
	case TAG_BLOCKQUOTE:
	case TAG_PRE:
	case TAG_CODE:
		return ROLE_FOREIGN;
	default:
		return node_is(element, IS_HEADING) ? ROLE_HEADING : 0;
	}
}

static unsigned roles_of(const struct node *element, unsigned outer)
{
	struct span classes = span_first(node_attribute(element, ATTR_CLASS), NAMES_MAX_BYTES);
	unsigned roles = roles_of_names(classes) |
			 roles_of_names(node_attribute(element, ATTR_ID)) |
			 roles_of_names(node_attribute(element, ATTR_ITEMPROP));

	if ((roles & ~ROLES_OF_BOXES) && !node_is_small(element, CARD_MAX_BYTES))
		roles &= ROLES_OF_BOXES;
	/* hAtom demands this class, so it is put on a page's only date. */
	if ((roles & ROLE_UPDATED) && (roles & (ROLE_DATE | ROLE_PUBLISHED)) &&
	    has_word(classes, "updated"))
		roles &= ~ROLE_UPDATED;
	if (((roles | outer) & ROLE_BYLINE) &&
	    (has_word(classes, "fn") || text_mentions(classes, "name")))
		roles |= ROLE_NAME;
	return roles | roles_of_tag(element);
}

bool story_is_in_comment(const struct node *element)
{
	for (int i = 0; element && element->tag != TAG_BODY && i < ANCESTORS_MAX;
	     i++, element = element->parent) {
		struct span type =
			span_first(node_attribute(element, ATTR_ITEMTYPE), NAMES_MAX_BYTES);

		/* The nearest item is the one that a property belongs to. */
		if (type.len && !text_mentions(type, "person organization"))
			return text_mentions(type, "comment answer") ||
			       (span_ends(type, "/Review") &&
				node_attribute(element, ATTR_ITEMPROP).len);
		if ((element->tag == TAG_LI || element->tag == TAG_DIV) &&
		    has_word(span_first(node_attribute(element, ATTR_CLASS), NAMES_MAX_BYTES),
			     "comment"))
			return true;
	}
	return false;
}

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
	unsigned roles = node->first_child && !is_in_prose ? roles_of(node, outer.roles) : 0;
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
