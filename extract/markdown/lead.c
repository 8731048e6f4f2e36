#include "extract/markdown/lead.h"

#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/markdown/trim.h"

#define LEAD_MIN_CHARS 24
#define LEAD_MAX_CHARS 256

/* Ample for that many characters, even if each word is a link. */
#define BLOCK_MAX_CHARS (16 * KIB)

static bool has_letter(struct span text)
{
	while (text.len)
		if (u_isalpha((UChar32)utf8_next(&text)))
			return true;
	return false;
}

/* Takes the lines up to the next blank one. */
static struct span next_block(struct span *rest)
{
	struct span block = { rest->data, 0 };

	while (rest->len && span_trim(span_cut(rest, '\n')).len)
		block.len = (size_t)(rest->data - block.data);
	return block;
}

char *markdown_lead(struct span markdown)
{
	while (markdown.len) {
		AUTO(buf) struct buf trimmed = { 0 }, line = { 0 };
		struct span block = next_block(&markdown);

		if (block.len < LEAD_MIN_CHARS)
			continue;
		extract_trim(&trimmed, utf8_first(block, BLOCK_MAX_CHARS));
		text_add_line(&line, buf_span(&trimmed));

		struct span text = buf_span(&line);

		if (utf8_first(text, LEAD_MIN_CHARS - 1).len < text.len && has_letter(text))
			return span_dup(utf8_first(text, LEAD_MAX_CHARS));
	}
	return NULL;
}
