#include "extract/lists/cells.h"

#include "base/alloc.h"
#include "base/utf8.h"

void row_release(struct row *row)
{
	free(row->cells);
}

char *cell_dup(const struct cell *cell)
{
	char *copy = span_dup(cell->text), *to = copy;

	if (!cell->is_quoted)
		return copy;
	for (const char *from = copy; *from; from += *from == '"' ? 2 : 1)
		*to++ = *from;
	*to = '\0';
	return copy;
}

static size_t bare_length(struct span text, char separator)
{
	size_t len = 0;

	while (len < text.len && text.data[len] != separator && text.data[len] != '\n' &&
	       text.data[len] != '\r')
		len++;
	return len;
}

/* The place of the quote that closes the one at the start, or 0. */
static size_t closing_quote(struct span text)
{
	for (size_t at = 1; at < text.len; at++)
		if (text.data[at] == '"' && (++at == text.len || text.data[at] != '"'))
			return at - 1;
	return 0;
}

/* Leaves *rest at the separator or the line's end. */
static struct cell take_cell(struct span *rest, char separator)
{
	size_t len = bare_length(*rest, separator);
	struct span bare = utf8_trim(span_first(*rest, len));
	struct span opened = span_after(*rest, (size_t)(bare.data - rest->data));
	size_t close = span_starts(bare, "\"") ? closing_quote(opened) : 0;

	if (close) {
		struct span after = span_after(opened, close + 1);
		size_t padding = bare_length(after, separator);

		if (utf8_trim(span_first(after, padding)).len == 0) {
			*rest = span_after(after, padding);
			return (struct cell){ utf8_trim(span_after(span_first(opened, close), 1)),
					      true };
		}
	}
	*rest = span_after(*rest, len);
	return (struct cell){ bare };
}

bool row_next(struct row *row, struct span *rest, char separator)
{
	struct span line_end;

	if (rest->len == 0)
		return false;
	for (row->count = 0;; *rest = span_after(*rest, 1)) {
		row->cells = xgrow(row->cells, &row->capacity, row->count, sizeof(*row->cells));
		row->cells[row->count++] = take_cell(rest, separator);
		if (rest->len == 0 || rest->data[0] != separator)
			break;
	}
	span_next_line(rest, &line_end);
	return true;
}
