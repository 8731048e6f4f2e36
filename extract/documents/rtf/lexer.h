/* RTF's groups, control words and text. */
#pragma once

#include "base/span.h"

enum rtf_token_kind { RTF_END, RTF_OPEN, RTF_CLOSE, RTF_WORD, RTF_BYTES };

struct rtf_token {
	enum rtf_token_kind kind;
	struct span
		text; /* a word or symbol without its backslash, or bytes in the font's code page */
	int64_t number; /* that follows a word; 1 if there is none */
};

struct rtf_lexer {
	struct span rest;
	char byte; /* holds the text of the last token, if that was an escape */
};

/* Passes over line ends and binary data. */
struct rtf_token rtf_next(struct rtf_lexer *lexer);

/* Moves past the end of the group that is open. */
void rtf_skip_group(struct rtf_lexer *lexer);

static inline bool rtf_is(const struct rtf_token *token, const char *word)
{
	return token->kind == RTF_WORD && span_equals(token->text, word);
}
