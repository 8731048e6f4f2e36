/* HTML's tokeniser. Doctypes, and comments but for one kind, yield no token. */
#pragma once

#include "extract/html/tree.h"

/* Further attributes are dropped, but for those known by number: "hidden" cannot be buried. */
#define UNKNOWN_ATTRIBUTES_MAX 64
#define ATTRIBUTES_MAX (UNKNOWN_ATTRIBUTES_MAX + ATTR_COUNT)

struct token {
	enum {
		TOKEN_END,
		TOKEN_TEXT,
		TOKEN_START_TAG,
		TOKEN_END_TAG,
		TOKEN_FALLBACK_END, /* <!--/$-->, in a page that React streams */
	} kind;
	struct span text; /* or the tag's name */
	enum tag tag;
	bool self_closing;
	size_t attribute_count;
	struct attribute attributes[ATTRIBUTES_MAX];
};

struct lexer {
	const char *at, *end;
	struct arena *arena; /* for text with references in it */
	struct buf scratch;
	bool allow_cdata;
};

/* NUL bytes are left out. The caller releases the scratch buffer. */
struct lexer lexer_start(struct span text, struct arena *arena);

void lexer_next(struct lexer *lexer, struct token *token);

/* After the start tag of an IS_RAW_TEXT element: takes its text, and leaves its end tag. */
struct span lexer_take_raw_text(struct lexer *lexer, enum tag tag);

/* Where the next end tag of this name starts, or else the end of the input. */
const char *lexer_find_end_tag(const struct lexer *lexer, enum tag tag);

/* Whether a tag has the element's name. */
bool token_names(const struct token *token, const struct node *element);

/* A new element, with a start tag's name and attributes. */
struct node *token_to_element(const struct token *token, struct tree *tree, enum tag tag);
