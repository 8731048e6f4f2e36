#include "extract/pdf/outline.h"

#include <unicode/uchar.h>

#include "base/utf8.h"

void pdf_outline_release(struct pdf_outline *outline)
{
	span_map_release(&outline->levels);
	arena_release(&outline->arena);
}

/* False if there is no letter. */
static bool add_key(struct buf *key, struct span text, int page)
{
	while (text.len) {
		UChar32 c = (UChar32)utf8_next(&text);

		if (u_isalpha(c))
			utf8_add(key, (uint32_t)u_tolower(c));
	}
	if (key->len)
		buf_addf(key, "%d", page);
	return key->len;
}

void pdf_outline_add(struct pdf_outline *outline, struct span title, int level, int page)
{
	AUTO(buf) struct buf key = { 0 };

	if (add_key(&key, title, page))
		*span_map_add(&outline->levels, arena_copy(&outline->arena, buf_span(&key))) =
			(size_t)level;
}

int pdf_outline_level(const struct pdf_outline *outline, struct span text, int page)
{
	AUTO(buf) struct buf key = { 0 };

	return outline->levels.count && add_key(&key, text, page)
		       ? (int)span_map_get(&outline->levels, buf_span(&key))
		       : 0;
}
