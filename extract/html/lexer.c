#include "extract/html/lexer.h"

#include "base/scan.h"
#include "extract/html/entities.h"

enum { SPACE = 1, SLASH = 2, CLOSE = 4, EQUALS = 8 };

#define ENDS_TAG_NAME (SPACE | SLASH | CLOSE)

static const uint8_t classes[256] = {
	['\t'] = SPACE, ['\n'] = SPACE, ['\f'] = SPACE, ['\r'] = SPACE,
	[' '] = SPACE,	['/'] = SLASH,	['>'] = CLOSE,	['='] = EQUALS,
};

static inline const char *skip_while(const char *at, const char *end, unsigned wanted)
{
	while (at < end && (classes[(unsigned char)*at] & wanted))
		at++;
	return at;
}

static inline const char *skip_until(const char *at, const char *end, unsigned wanted)
{
	while (at < end && !(classes[(unsigned char)*at] & wanted))
		at++;
	return at;
}

static inline const char *find_char(const char *at, const char *end, char c)
{
	const char *found = memchr(at, c, (size_t)(end - at));

	return found ? found : end;
}

/* Finds `c`, and notes whether a character reference may come before it. */
static inline const char *find_past_references(const char *at, const char *end, char c,
					       bool *has_ampersand)
{
	at = scan_for_either(at, end, (signed char)c, '&');
	if (at == end || *at == c)
		return at;
	*has_ampersand = true;
	return find_char(at, end, c);
}

static struct span decode_text(struct lexer *lexer, struct span text)
{
	buf_set_len(&lexer->scratch, 0);
	entities_decode(&lexer->scratch, text, false);
	return arena_copy(lexer->arena, buf_span(&lexer->scratch));
}

static struct attribute make_attribute(struct lexer *lexer, struct span name, struct span value,
				       bool has_ampersand)
{
	if (has_ampersand || value.data - name.data > UINT16_MAX) {
		buf_set_len(&lexer->scratch, 0);
		buf_add_span(&lexer->scratch, name);
		entities_decode(&lexer->scratch, value, true);

		struct span both = arena_copy(lexer->arena, buf_span(&lexer->scratch));

		name.data = both.data;
		value = span_after(both, name.len);
	}
	return (struct attribute){
		.name = name.data,
		.name_len = (uint8_t)name.len,
		.value_offset = (uint16_t)(value.data - name.data),
		.value_len = (uint32_t)value.len,
	};
}

/* Reads what follows an attribute's name, and returns the place after it. */
static const char *read_value(const char *at, const char *end, struct span *value,
			      bool *has_ampersand)
{
	*value = span_between(at, at);
	at = skip_while(at, end, SPACE);
	if (at == end || *at != '=')
		return at;
	at = skip_while(at + 1, end, SPACE);
	if (at < end && (*at == '"' || *at == '\'')) {
		const char *close = find_past_references(at + 1, end, *at, has_ampersand);

		*value = span_between(at + 1, close);
		return close < end ? close + 1 : end;
	}
	*value = span_between(at, skip_until(at, end, SPACE | CLOSE));
	*has_ampersand = memchr(at, '&', value->len);
	return at + value->len;
}

/* False if the input ends inside the tag, which then counts for nothing. */
static bool read_tag(struct lexer *lexer, const char *at, struct token *token)
{
	const char *end = lexer->end;
	uint64_t seen = 0;

	_Static_assert(ATTR_COUNT <= 64, "`seen` has a bit for each known attribute");
	token->text = span_between(at, skip_until(at, end, ENDS_TAG_NAME));
	token->tag = tag_find(token->text);
	token->attribute_count = 0;
	for (at += token->text.len;;) {
		const char *start = skip_while(at, end, SPACE | SLASH);

		if (start == end || *start == '>') {
			token->self_closing = start > at && start[-1] == '/';
			lexer->at = start < end ? start + 1 : end;
			return start < end;
		}

		struct span name =
			span_between(start, skip_until(start + 1, end, ENDS_TAG_NAME | EQUALS));
		enum attribute_id id = attribute_find(name);
		bool has_ampersand = false;
		struct span value;

		at = read_value(start + name.len, end, &value, &has_ampersand);
		if (id ? seen >> id & 1
		       : token->attribute_count >= UNKNOWN_ATTRIBUTES_MAX || name.len > UINT8_MAX)
			continue;
		seen |= UINT64_C(1) << id;
		token->attributes[token->attribute_count] =
			make_attribute(lexer, name, value, has_ampersand);
		token->attributes[token->attribute_count++].id = id;
	}
}

/* `at` is just past the "<!--". */
static const char *skip_comment(const char *at, const char *end)
{
	for (const char *close = at; (close = find_char(close, end, '>')) < end; close++)
		if (memcmp(close - 2, "--", 2) == 0 ||
		    (close - at >= 3 && memcmp(close - 3, "--!", 3) == 0))
			return close + 1;
	return end;
}

/* Reads what starts with "<!", "<?", or "</" and no letter. True if that gave a token. */
static bool read_declaration(struct lexer *lexer, struct token *token)
{
	struct span rest = span_between(lexer->at, lexer->end);

	if (span_starts(rest, "<!--")) {
		lexer->at = skip_comment(lexer->at + 4, lexer->end);
		token->kind = TOKEN_FALLBACK_END;
		return span_starts(rest, "<!--/$-->");
	}

	bool is_cdata = lexer->allow_cdata && span_starts(rest, "<![CDATA[");
	const char *terminator = is_cdata ? "]]>" : ">";
	const char *close = span_find(rest, terminator);

	token->kind = TOKEN_TEXT;
	token->text = span_after(span_between(lexer->at, close ? close : lexer->end),
				 strlen("<![CDATA["));
	lexer->at = close ? close + strlen(terminator) : lexer->end;
	return is_cdata && token->text.len;
}

static inline bool starts_markup(const char *at, const char *end)
{
	return end - at > 1 && at[0] == '<' &&
	       (ascii_is_alpha(at[1]) || (at[1] == '/' && end - at > 2) || at[1] == '!' ||
		at[1] == '?');
}

static void read_text(struct lexer *lexer, struct token *token)
{
	bool has_ampersand = *lexer->at == '&';
	const char *stop = lexer->at;

	do
		stop = find_past_references(stop + 1, lexer->end, '<', &has_ampersand);
	while (stop < lexer->end && !starts_markup(stop, lexer->end));
	token->kind = TOKEN_TEXT;
	token->text = span_between(lexer->at, stop);
	if (has_ampersand)
		token->text = decode_text(lexer, token->text);
	lexer->at = stop;
}

void lexer_next(struct lexer *lexer, struct token *token)
{
	while (lexer->at < lexer->end) {
		const char *at = lexer->at;

		if (!starts_markup(at, lexer->end)) {
			read_text(lexer, token);
			return;
		}

		const char *name = at + (at[1] == '/' ? 2 : 1);

		token->kind = at[1] == '/' ? TOKEN_END_TAG : TOKEN_START_TAG;
		if (ascii_is_alpha(*name) ? read_tag(lexer, name, token)
					  : read_declaration(lexer, token))
			return;
	}
	token->kind = TOKEN_END;
}

static bool starts_with_name(const char *at, const char *end, const char *name)
{
	if (at == end || ascii_lower(*at) != name[0])
		return false;

	size_t len = strlen(name);

	return (size_t)(end - at) > len && span_starts_nocase(span_between(at, end), name) &&
	       (classes[(unsigned char)at[len]] & ENDS_TAG_NAME);
}

static inline bool is_end_tag(const char *at, const char *end, const char *name)
{
	return end - at > 2 && at[1] == '/' && starts_with_name(at + 2, end, name);
}

const char *lexer_find_end_tag(const struct lexer *lexer, enum tag tag)
{
	const char *at = lexer->at;

	while ((at = find_char(at, lexer->end, '<')) < lexer->end &&
	       !is_end_tag(at, lexer->end, tag_name(tag)))
		at++;
	return at;
}

/*
 * Within "<!--" in a script, "<script>" takes the next "</script>" for its own. Returns the place
 * after the "-->", or that of an end tag that does end the script.
 */
static const char *skip_script_comment(const char *at, const char *end)
{
	bool nested = false;

	for (at += strlen("<!--"); at < end; at++) {
		if (*at == '>' && at[-1] == '-' && at[-2] == '-')
			return at + 1;
		if (*at != '<')
			continue;
		if (is_end_tag(at, end, "script")) {
			if (!nested)
				break;
			nested = false;
		} else if (starts_with_name(at + 1, end, "script")) {
			nested = true;
		}
	}
	return at;
}

static const char *find_script_end(const char *at, const char *end)
{
	while ((at = find_char(at, end, '<')) < end && !is_end_tag(at, end, "script"))
		at = end - at >= 4 && memcmp(at, "<!--", 4) == 0 ? skip_script_comment(at, end)
								 : at + 1;
	return at;
}

struct span lexer_take_raw_text(struct lexer *lexer, enum tag tag)
{
	const char *stop = tag == TAG_PLAINTEXT ? lexer->end
			   : tag == TAG_SCRIPT	? find_script_end(lexer->at, lexer->end)
						: lexer_find_end_tag(lexer, tag);
	struct span text = span_between(lexer->at, stop);

	lexer->at = stop;
	return tag == TAG_TITLE || tag == TAG_TEXTAREA ? decode_text(lexer, text) : text;
}

static struct span without_nul(struct arena *arena, struct span text)
{
	if (!text.len || !memchr(text.data, '\0', text.len))
		return text.len ? text : SPAN("");

	char *copy = arena_take(arena, text.len);
	size_t len = 0;

	for (size_t i = 0; i < text.len; i++)
		if (text.data[i])
			copy[len++] = text.data[i];
	return (struct span){ copy, len };
}

struct lexer lexer_start(struct span text, struct arena *arena)
{
	names_init();
	text = without_nul(arena, text);
	return (struct lexer){ .at = text.data, .end = text.data + text.len, .arena = arena };
}

bool token_names(const struct token *token, const struct node *element)
{
	if (element->tag != TAG_UNKNOWN)
		return element->tag == token->tag;
	if (ascii_lower(element->data[0]) != ascii_lower(token->text.data[0]))
		return false;

	struct span name = node_name(element);

	return name.len == MIN(token->text.len, NODE_NAME_MAX_BYTES) &&
	       strncasecmp(name.data, token->text.data, name.len) == 0;
}

struct node *token_to_element(const struct token *token, struct tree *tree, enum tag tag)
{
	struct node *element = tree_new_element(tree, tag, token->attribute_count);

	element->data = token->text.data;
	for (size_t i = 0; i < token->attribute_count; i++)
		element->attributes[i] = token->attributes[i];
	element->attribute_count = (uint8_t)token->attribute_count;
	return element;
}
