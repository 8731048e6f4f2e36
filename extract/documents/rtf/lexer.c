#include "extract/documents/rtf/lexer.h"

#include "base/scan.h"

static bool starts_with(struct span text, size_t at, bool (*test)(int))
{
	return at < text.len && test(text.data[at]);
}

static struct rtf_token take_word(struct span *rest)
{
	size_t len = 0;

	while (starts_with(*rest, len, ascii_is_alpha))
		len++;

	struct rtf_token token = { RTF_WORD, span_take(rest, len), 1 };
	bool is_negative = span_starts(*rest, "-") && starts_with(*rest, 1, ascii_is_digit);

	span_take(rest, is_negative);
	if (starts_with(*rest, 0, ascii_is_digit))
		token.number = 0;
	while (starts_with(*rest, 0, ascii_is_digit)) {
		int figure = span_take(rest, 1).data[0] - '0';

		token.number = MIN(token.number * 10 + figure, INT32_MAX);
	}
	token.number *= is_negative ? -1 : 1;
	span_take(rest, span_starts(*rest, " "));
	if (span_equals(token.text, "bin"))
		span_take(rest, (size_t)MAX(token.number, 0));
	return token;
}

static struct rtf_token take_symbol(struct rtf_lexer *lexer)
{
	struct span symbol = span_take(&lexer->rest, 1);

	if (span_equals(symbol, "'")) {
		struct span figures = span_take(&lexer->rest, 2);
		char copy[3] = "";

		memcpy(copy, figures.data, figures.len);
		lexer->byte = (char)strtol(copy, NULL, 16);
		return (struct rtf_token){ RTF_BYTES, { &lexer->byte, 1 } };
	}
	if (span_is_among(symbol, "\\ { }"))
		return (struct rtf_token){ RTF_BYTES, symbol };
	/* TextEdit ends its paragraphs so. */
	return (struct rtf_token){ RTF_WORD, span_is_among(symbol, "\n \r") ? SPAN("par") : symbol,
				   1 };
}

struct rtf_token rtf_next(struct rtf_lexer *lexer)
{
	struct span *rest = &lexer->rest;

	while (rest->len && (uint8_t)rest->data[0] < ' ' && rest->data[0] != '\t')
		span_take(rest, 1);
	if (!rest->len)
		return (struct rtf_token){ RTF_END };

	char first = rest->data[0];

	if (first == '{' || first == '}')
		return (struct rtf_token){ first == '{' ? RTF_OPEN : RTF_CLOSE,
					   span_take(rest, 1) };
	if (first == '\\') {
		span_take(rest, 1);
		return starts_with(*rest, 0, ascii_is_alpha) ? take_word(rest) : take_symbol(lexer);
	}

	const char *end = SCAN(rest->data + 1, rest->data + rest->len,
			       (c == '\\') | (c == '{') | (c == '}') | ((c >= 0) & (c < ' ')));

	return (struct rtf_token){ RTF_BYTES, span_take(rest, (size_t)(end - rest->data)) };
}

void rtf_skip_group(struct rtf_lexer *lexer)
{
	enum rtf_token_kind kind = RTF_OPEN;

	for (size_t depth = 1; depth && kind != RTF_END;
	     depth += (size_t)((kind == RTF_OPEN) - (kind == RTF_CLOSE)))
		kind = rtf_next(lexer).kind;
}
