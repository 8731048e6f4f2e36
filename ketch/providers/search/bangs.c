#include "ketch/providers/search/bangs.h"

#include "base/buf.h"

#define SPACES " \t\n\v\f\r"

char *bangs_quote(const char *query, const char *mark)
{
	struct buf quoted = { 0 };
	bool within_quotes = false;

	while (*query) {
		struct span word = { query, strcspn(query, SPACES) };
		struct span gap = { query + word.len, strspn(query + word.len, SPACES) };
		bool is_bang = !within_quotes && span_starts(word, mark) &&
			       ascii_is_alnum(query[strlen(mark)]);

		buf_addf(&quoted, is_bang ? "\"%.*s\"" : "%.*s", SPAN_ARGS(word));
		buf_add_span(&quoted, gap);
		for (size_t i = 0; i < word.len; i++)
			within_quotes ^= word.data[i] == '"';
		query += word.len + gap.len;
	}
	return buf_detach(&quoted);
}
