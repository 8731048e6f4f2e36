#include "extract/xml/mend.h"

#include "base/utf8.h"
#include "extract/html/entities.h"
#include "extract/html/lexer.h"
#include "extract/xml/prolog.h"

#define NAME_MAX_BYTES UINT8_MAX

struct mender {
	struct buf *out;
	struct xml *xml;
	bool keep_entities;
	struct span open[HTML_MAX_DEPTH];
	size_t depth;
	size_t flattened; /* start tags past that depth, not yet ended */
	struct buf scratch;
};

struct start_tag {
	struct span name;
	bool is_empty;
	struct {
		struct span name, value;
	} attributes[ATTRIBUTES_MAX];
	size_t count;
};

static bool take(struct span *rest, const char *prefix)
{
	bool is_there = span_starts(*rest, prefix);

	*rest = span_after(*rest, is_there ? strlen(prefix) : 0);
	return is_there;
}

/* Takes all that comes before the next `end`, or else all that there is. */
static struct span take_until(struct span *rest, const char *end)
{
	const char *found = span_find(*rest, end);
	struct span taken = span_first(*rest, found ? (size_t)(found - rest->data) : rest->len);

	*rest = span_after(*rest, taken.len);
	return taken;
}

static bool is_same_name(struct span a, struct span b)
{
	return a.len == b.len && ascii_lower(*a.data) == ascii_lower(*b.data) &&
	       strncasecmp(a.data, b.data, a.len) == 0;
}

static void add_literal(struct mender *mender, struct span text)
{
	static const char *const escapes[] = { ['<'] = "&lt;",	 ['>'] = "&gt;", ['&'] = "&amp;",
					       ['"'] = "&quot;", ['\v'] = " ",	 ['\f'] = " " };

	while (text.len) {
		uint32_t c = utf8_next(&text);

		if (c < LENGTH(escapes) && escapes[c])
			buf_add_string(mender->out, escapes[c]);
		else if ((c < ' ' && !ascii_is_space((int)c)) || c == 0xFFFE || c == 0xFFFF)
			mender->xml->control_chars++;
		else
			utf8_add(mender->out, c);
	}
}

/* References are read as in an attribute of HTML, so "&copy=2" stays part of its URL. */
static void add_text(struct mender *mender, struct span text)
{
	struct buf *decoded = &mender->scratch;

	add_literal(mender, take_until(&text, "&"));
	while (take(&text, "&")) {
		struct span piece = take_until(&text, "&"), after = piece;
		struct span name = xml_take_name(&after);

		if (mender->keep_entities && name.len && name.len <= NAME_MAX_BYTES &&
		    take(&after, ";")) {
			buf_addf(mender->out, "&%.*s;", SPAN_ARGS(name));
			add_literal(mender, after);
			continue;
		}
		buf_set_len(decoded, 0);
		entities_decode(decoded, (struct span){ piece.data - 1, piece.len + 1 }, true);
		add_literal(mender, buf_span(decoded));
	}
}

/* Takes what follows an attribute's name. A quote that is left open takes the rest. */
static struct span take_value(struct span *rest)
{
	struct span value = SPAN("");

	xml_skip_blanks(rest);
	if (!take(rest, "="))
		return value;
	xml_skip_blanks(rest);
	if (take(rest, "\""))
		return span_cut(rest, '"');
	if (take(rest, "'"))
		return span_cut(rest, '\'');
	for (value.data = rest->data; rest->len && *rest->data != '>'; value.len++) {
		if (ascii_is_space(*rest->data) || span_starts(*rest, "/>"))
			break;
		*rest = span_after(*rest, 1);
	}
	return value;
}

static void keep_attribute(struct start_tag *tag, struct span name, struct span value)
{
	if (name.len > NAME_MAX_BYTES ||
	    (tag->count >= UNKNOWN_ATTRIBUTES_MAX && !attribute_find(name)))
		return;
	for (size_t i = 0; i < tag->count; i++)
		if (is_same_name(tag->attributes[i].name, name))
			return;
	tag->attributes[tag->count].name = name;
	tag->attributes[tag->count++].value = value;
}

/* *rest is just past the "<". False if it is no tag, as "<bob@example.com>" is none. */
static bool take_start_tag(struct span *rest, struct start_tag *tag)
{
	tag->name = xml_take_name(rest);
	tag->count = 0;
	if (!tag->name.len || tag->name.len > NAME_MAX_BYTES)
		return false;
	for (;;) {
		xml_skip_blanks(rest);
		tag->is_empty = take(rest, "/>");
		if (tag->is_empty || take(rest, ">"))
			return true;

		struct span name = xml_take_name(rest);

		if (!name.len)
			return false;
		keep_attribute(tag, name, take_value(rest));
	}
}

static void open_element(struct mender *mender, const struct start_tag *tag)
{
	bool is_empty = tag->is_empty || span_is_among_nocase(tag->name, "br hr img");

	if (!is_empty && mender->depth == HTML_MAX_DEPTH - 1) {
		mender->flattened++;
		mender->xml->tree.flattened = is_empty = true;
	}
	buf_addf(mender->out, "<%.*s", SPAN_ARGS(tag->name));
	for (size_t i = 0; i < tag->count; i++) {
		buf_addf(mender->out, " %.*s=\"", SPAN_ARGS(tag->attributes[i].name));
		add_text(mender, tag->attributes[i].value);
		buf_add_char(mender->out, '"');
	}
	buf_add_string(mender->out, is_empty ? "/>" : ">");
	if (!is_empty)
		mender->open[mender->depth++] = tag->name;
}

static void close_down_to(struct mender *mender, size_t depth)
{
	while (mender->depth > depth) {
		struct span name = mender->open[--mender->depth];

		buf_addf(mender->out, "</%.*s>", SPAN_ARGS(name));
	}
}

/* It also ends what was left open inside its element. One that ends nothing is left out. */
static void close_element(struct mender *mender, struct span name)
{
	size_t depth = mender->depth;

	if (mender->flattened) {
		mender->flattened--;
		return;
	}
	while (depth && !is_same_name(mender->open[depth - 1], name))
		depth--;
	mender->xml->has_stray_tags |= !depth || depth < mender->depth;
	if (depth)
		close_down_to(mender, depth - 1);
}

/* The name in an end tag, or nothing. *rest is just past the "<". */
static struct span take_end_tag(struct span *rest)
{
	if (!take(rest, "/"))
		return SPAN("");

	struct span name = xml_take_name(rest);

	xml_skip_blanks(rest);
	return take(rest, ">") ? name : SPAN("");
}

/* As in "<title>Using vector<int> well</title>": it follows text, and its parent ends first. */
static bool is_prose(const struct mender *mender, const struct start_tag *tag, struct span before,
		     struct span next)
{
	if (tag->is_empty || !mender->depth || !span_trim(before).len || !take(&next, "<") ||
	    tag_find(tag->name) != TAG_UNKNOWN)
		return false;

	struct span ended = take_end_tag(&next);

	return is_same_name(ended, mender->open[mender->depth - 1]) &&
	       !is_same_name(ended, tag->name);
}

/* Reads from a "<" up to the next, which no tag reaches past. Returns the text in that stretch. */
static struct span add_tag(struct mender *mender, struct start_tag *tag, struct span before,
			   struct span *rest)
{
	const char *start = rest->data;

	take(rest, "<");

	struct span stretch = take_until(rest, "<"), after_end = stretch, after_start = stretch;
	struct span ended = take_end_tag(&after_end);

	if (ended.len) {
		close_element(mender, ended);
		return after_end;
	}
	if (take_start_tag(&after_start, tag) && !is_prose(mender, tag, before, *rest)) {
		open_element(mender, tag);
		return after_start;
	}
	/* Half of an end tag, where the text was cut off, says nothing. */
	if (!rest->len && span_starts(stretch, "/"))
		return SPAN("");
	return (struct span){ start, stretch.len + 1 };
}

void xml_mend(struct buf *out, struct span text, bool keep_entities, struct xml *xml)
{
	struct mender mender = { out, xml, keep_entities };
	struct span doctype = xml_skip_prolog(&text), run = SPAN("");
	struct start_tag tag;

	if (keep_entities)
		buf_add_span(out, doctype);
	buf_add_string(out, "<mended>");
	while (text.len) {
		if (take(&text, "<![CDATA[")) {
			add_literal(&mender, take_until(&text, "]]>"));
			take(&text, "]]>");
		} else if (!xml_take_declaration(&text).len) {
			run = span_starts(text, "<") ? add_tag(&mender, &tag, run, &text)
						     : take_until(&text, "<");
			add_text(&mender, run);
		}
	}
	xml->is_cut = mender.depth > 0;
	close_down_to(&mender, 0);
	buf_add_string(out, "</mended>");
	buf_release(&mender.scratch);
}
