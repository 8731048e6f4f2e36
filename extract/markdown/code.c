/* Code, freed from whatever a highlighter made of it. */
#include "extract/common/text.h"
#include "extract/markdown/converter.h"
#include "extract/markdown/markdown.h"

#define LANGUAGE_MAX_BYTES 32
/* How far around a block its language is looked for. */
#define WRAPPERS_MAX 3
#define INNER_NODES_MAX 12
#define CLASSES_MAX_BYTES 256
#define INDENT_MAX_LEVELS 24

struct listing {
	struct buf *text;
	bool is_preformatted;
	bool has_line_ends;   /* in the text itself, so that "line" elements add none */
	bool ended_by_markup; /* the last line end was an element's */
	bool from_editor;     /* lines are made by markup, so no-break spaces stand for spaces */
	bool is_diff;	      /* lines are shown as added or removed, with no sign in their text */
	char sign;	      /* of the text that is being gathered */
	size_t lists;	      /* around that text; outside pre, each indents it */
};

static bool holds_line_end(const struct node *element)
{
	for (const struct node *at = element; at; at = node_walk_shown(at, element))
		if (at->tag == TAG_BR || (node_is_text(at) && memchr(at->data, '\n', at->text_len)))
			return true;
	return false;
}

static bool is_line(const struct listing *listing, const struct node *element)
{
	if (node_is(element, IS_BLOCK))
		return element->tag != TAG_TD;
	return !listing->has_line_ends &&
	       (node_has_class(element, "line") || node_has_class(element, "code-line") ||
		node_has_class(element, "token-line") ||
		node_attribute_named(element, "data-line").data);
}

/* '+' or '-' if a colour is all that says so, and else NUL. */
static char change_of(const struct node *node)
{
	if (node->tag == TAG_INS || node->tag == TAG_DEL)
		return node->tag == TAG_INS ? '+' : '-';
	if (node_is_text(node) || !(node->look & LOOK_CHANGED))
		return '\0';

	struct span classes = node_attribute(node, ATTR_CLASS);

	if (has_word(classes, "ins") || text_mentions(classes, "add"))
		return '+';
	return has_word(classes, "del") || text_mentions(classes, "remove delet") ? '-' : '\0';
}

static bool has_unsigned_changes(const struct node *block)
{
	bool found = false;

	for (const struct node *at = block; at; at = node_walk_shown(at, block)) {
		char sign = at == block ? '\0' : change_of(at);
		const struct node *text = at;

		while (sign && text && !node_is_text(text))
			text = node_walk_shown(text, at);
		found |= sign && !(text && text->text_len && text->data[0] == sign);
	}
	return found;
}

static void end_line(struct listing *listing, bool even_if_empty)
{
	const struct buf *text = listing->text;

	if (even_if_empty || (text->len && text->data[text->len - 1] != '\n')) {
		buf_add_char(listing->text, '\n');
		listing->ended_by_markup = true;
	}
}

/* In a diff each line starts with its sign or a space, so that indents stay in step. */
static void add_signed(struct listing *listing, struct span text)
{
	struct buf *out = listing->text;

	while (listing->is_diff && text.len) {
		const char *end = memchr(text.data, '\n', text.len);
		struct span line = span_first(text, end ? (size_t)(end - text.data) + 1 : text.len);

		if ((!out->len || out->data[out->len - 1] == '\n') &&
		    (listing->sign || end != text.data))
			buf_add_char(out, listing->sign ?: ' ');
		buf_add_span(out, line);
		text = span_after(text, line.len);
	}
	buf_add_span(out, text);
}

static void add_code_text(struct listing *listing, struct span text)
{
	if (TAKE(listing->ended_by_markup) && text.len && text.data[0] == '\n')
		text = span_after(text, 1);
	if (listing->lists && text.len && span_ends(buf_span(listing->text), "\n"))
		buf_add_repeated(listing->text, ' ', 2 * MIN(listing->lists, INDENT_MAX_LEVELS));
	while (text.len && memchr(text.data, '\r', text.len)) {
		add_signed(listing, span_cut(&text, '\r'));
		buf_add_repeated(listing->text, '\n', !span_starts(text, "\n"));
	}
	add_signed(listing, text);
}

/* A lone space only keeps an empty line from collapsing. */
static bool is_placeholder(struct span line)
{
	return span_equals(line, " ") || span_equals(line, "\u00A0");
}

static void gather(struct listing *listing, const struct node *parent)
{
	char sign = listing->sign;
	bool indents = parent->tag == TAG_UL && !listing->is_preformatted;

	listing->lists += indents;
	FOR_EACH_CHILD(child, parent) {
		if (node_is_omitted(child))
			continue;
		listing->sign = change_of(child) ?: sign;
		if (node_is_text(child)) {
			add_code_text(listing, node_text(child));
		} else if (child->tag == TAG_BR) {
			buf_add_char(listing->text, '\n');
			/* Outside pre, the line end that follows a br only tidies the markup. */
			listing->ended_by_markup = !listing->is_preformatted;
			listing->from_editor = true;
		} else if (is_line(listing, child)) {
			end_line(listing, false);

			size_t start = listing->text->len;

			listing->ended_by_markup = false;
			gather(listing, child);
			if (is_placeholder(span_after(buf_span(listing->text), start)))
				buf_set_len(listing->text, start);
			end_line(listing, listing->text->len == start);
			listing->from_editor = true;
		} else {
			gather(listing, child);
		}
	}
	listing->lists -= indents;
}

static void replace_no_break_spaces(struct buf *text)
{
	size_t len = 0;

	for (size_t i = 0; i < text->len; i++) {
		bool found = text->data[i] == '\xC2' && text->data[i + 1] == '\xA0';

		text->data[len++] = found ? ' ' : text->data[i];
		i += found;
	}
	buf_set_len(text, len);
}

/* Without blank lines at either end. */
static struct span code_of(struct buf *storage, const struct node *element, bool is_diff)
{
	struct listing listing = { .text = storage,
				   .is_diff = is_diff,
				   .has_line_ends = holds_line_end(element),
				   .is_preformatted = node_is(element, IS_PREFORMATTED) ||
						      node_is(element->parent, IS_PREFORMATTED) };

	buf_set_len(storage, 0);
	gather(&listing, element);
	if (listing.from_editor)
		replace_no_break_spaces(storage);

	struct span all = buf_span(storage), code = span_trim(all);

	if (!code.len)
		return code;
	while (code.data > all.data && code.data[-1] != '\n')
		code = (struct span){ code.data - 1, code.len + 1 };
	code.len += strcspn(code.data + code.len, "\n");
	return code;
}

bool code_has_lines(const struct node *element)
{
	AUTO(buf) struct buf storage = { 0 };

	return span_find(code_of(&storage, element, false), "\n");
}

struct span markdown_language(struct span name)
{
	if (name.len > LANGUAGE_MAX_BYTES ||
	    span_is_among_nocase(
		    name, "none default plain plaintext text txt undefined null auto nohighlight"))
		return SPAN("");
	for (size_t i = 0; i < name.len; i++)
		if (!ascii_is_alnum(name.data[i]) && !strchr("+#-_.", name.data[i]))
			return SPAN("");
	return name;
}

static struct span language_in_classes(struct span classes, bool is_wrapper)
{
	static const char *const prefixes[] = {
		"language-", "lang-", "highlight-source-", "highlight-text-", "mw-highlight-lang-",
		"brush:",    "lang:"
	};
	static const char common_names[] =
		"bash c cpp csharp css diff go haskell html ini java javascript js json "
		"kotlin lua mermaid perl php python r ruby rust scala sh shell sql swift "
		"toml ts typescript xml yaml";
	/* After "highlight-" comes a language only where little else is said: it could be a colour.
	 */
	bool is_terse = has_word(classes, "notranslate") || !span_find(classes, " ");
	struct span guess = { 0 };

	for (struct span name; next_word(&classes, &name);) {
		if (span_equals(name, "brush:") && next_word(&classes, &name))
			return span_cut(&name, ';');
		FOR_EACH(prefix, prefixes) {
			struct span rest = span_after(name, strlen(*prefix));

			if (span_starts(name, *prefix))
				return span_cut(&rest, ';');
		}
		if (is_terse && span_starts(name, "highlight-") &&
		    !text_mentions(name, "wrap container block box"))
			guess = span_after(name, strlen("highlight-"));
		else if (!is_wrapper && !guess.len && span_is_among_nocase(name, common_names))
			guess = name;
	}
	return guess;
}

/* As "en" and "pt-BR" are, which a page may give in the same ways. */
static bool is_human_language(struct span name)
{
	return (name.len == 2 || (name.len > 2 && name.data[2] == '-')) &&
	       !span_is_among_nocase(name, "js ts sh go py rb rs md hs");
}

static struct span language_on(const struct node *element, bool is_wrapper)
{
	struct span name = node_attribute_named(element, "data-language");
	struct span lang = node_attribute(element, ATTR_LANG);

	if (!name.len)
		name = node_attribute_named(element, "data-lang");
	if (!name.len)
		name = language_in_classes(
			span_first(node_attribute(element, ATTR_CLASS), CLASSES_MAX_BYTES),
			is_wrapper);
	if (!name.len && !is_wrapper && !is_human_language(lang))
		name = lang;
	return is_wrapper && is_human_language(name) ? SPAN("") : name;
}

static struct span language_of(const struct node *block)
{
	const struct node *at = node_walk_shown(block, block);
	struct span name = language_on(block, false);

	for (int i = 0; at && !name.len && i < INNER_NODES_MAX;
	     i++, at = node_walk_shown(at, block))
		if (at->tag == TAG_CODE || at->tag == TAG_PRE)
			name = language_on(at, false);
	at = block->parent;
	for (int i = 0; at && !name.len && i < WRAPPERS_MAX && at->tag != TAG_BODY;
	     i++, at = at->parent)
		name = language_on(at, true);
	return markdown_language(name);
}

void convert_code_block(struct converter *c, const struct node *element)
{
	bool is_diff = has_unsigned_changes(element);
	struct span code = code_of(&c->scratch, element, is_diff);

	writer_end_block(c->writer);
	if (code.len && c->writer->place == IN_PARAGRAPH) {
		writer_add_code(c->writer, is_diff ? SPAN("diff") : language_of(element), code);
		return;
	}
	for (struct span line; span_next_line(&code, &line);) {
		inline_add_code(c->text, line);
		writer_end_block(c->writer);
	}
}

void convert_code_span(struct converter *c, const struct node *element)
{
	const struct node *only = node_only_child(element);

	if (node_holds_early(element, IS_BLOCK) || (only && only->tag == TAG_IMG)) {
		convert_children(c, element);
	} else if (only && only->tag == TAG_A) {
		/* A link may hold code, but code no link. */
		c->link_is_code = true;
		convert_children(c, element);
		c->link_is_code = false;
	} else {
		inline_add_code(c->text, converter_text_of(c, element));
	}
}
