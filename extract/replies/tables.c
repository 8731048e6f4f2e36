#include "base/pattern.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/replies/paths.h"
#include "extract/replies/replies.h"
#include "extract/selector/selector.h"

#define ELLIPSIS "…"

struct reading {
	const struct reply_table *table;
	struct pattern pattern;
	bool gave_up;
};

static void add_cell(struct buf *cells, struct span text, size_t max_bytes)
{
	AUTO(buf) struct buf valid = { 0 };
	size_t start = cells->len;

	utf8_add_safe_text(&valid, text);
	for (struct span rest = buf_span(&valid), line; span_next_line(&rest, &line);) {
		text_add_visible_code(cells, line);
		buf_add_string(cells, rest.len ? "\n" : "");
	}
	if (cells->len - start > max_bytes) {
		size_t end = start + max_bytes - strlen(ELLIPSIS);

		while ((cells->data[end] & 0xC0) == 0x80)
			end--;
		buf_set_len(cells, end);
		buf_add_string(cells, ELLIPSIS);
	}
	buf_add_char(cells, '\0');
}

/* A string's own NULs are part of it. */
static struct span scalar_text(json_object *value)
{
	switch (json_object_get_type(value)) {
	case json_type_string:
		return (struct span){ json_object_get_string(value),
				      (size_t)json_object_get_string_len(value) };
	case json_type_int:
	case json_type_double:
		return json_compact(value);
	case json_type_boolean:
		return json_object_get_boolean(value) ? SPAN("true") : SPAN("");
	default:
		return SPAN("");
	}
}

static bool gather_value(void *text, json_object *value)
{
	struct buf *gathered = text;
	struct span piece = scalar_text(value);

	buf_add_string(gathered, gathered->len && piece.len ? "\n" : "");
	buf_add_span(gathered, piece);
	return true;
}

static bool take_json_row(void *arg, json_object *row)
{
	const struct reply_table *table = ((struct reading *)arg)->table;
	AUTO(buf) struct buf cells = { 0 }, text = { 0 };

	for (size_t i = 0; i < table->columns->count; i++) {
		buf_set_len(&text, 0);
		for (struct span paths = span_of(table->columns->items[i]); paths.len && !text.len;)
			path_visit(row, span_cut(&paths, '|'), gather_value, &text);
		add_cell(&cells, buf_span(&text), table->cell_max_bytes);
	}
	return table->take(table->arg, &cells);
}

static bool take_matches(void *arg, json_object *row)
{
	struct reading *reading = arg;
	const struct reply_table *table = reading->table;
	struct span text = scalar_text(row);
	enum pattern_result result;

	for (size_t from = 0;
	     from <= text.len &&
	     (result = pattern_find(&reading->pattern, text, from)) != PATTERN_ABSENT;) {
		AUTO(buf) struct buf cells = { 0 };

		reading->gave_up = result == PATTERN_GAVE_UP;
		if (reading->gave_up)
			return false;
		for (size_t i = 0; i < table->columns->count; i++)
			add_cell(&cells,
				 pattern_group(&reading->pattern, text,
					       span_of(table->columns->items[i])),
				 table->cell_max_bytes);
		if (!table->take(table->arg, &cells))
			return false;

		struct span match = pattern_group(&reading->pattern, text, SPAN("0"));

		from = (size_t)(match.data - text.data) + MAX(match.len, 1);
	}
	return true;
}

static bool read_json_table(json_object *root, const struct reply_table *table, struct error *err)
{
	struct reading reading = { table };

	if (table->pattern && !pattern_compile(&reading.pattern, table->pattern, err))
		return false;
	path_visit(root, span_of(table->rows), table->pattern ? take_matches : take_json_row,
		   &reading);
	pattern_release(&reading.pattern);
	return !reading.gave_up ||
	       fail(err, ERROR_UPSTREAM, "its reply is text in an unknown layout");
}

static bool add_html_cell(struct buf *cells, struct node *row, struct span column,
			  struct error *err)
{
	AUTO_FREE char *selector = span_dup(span_cut(&column, '@'));
	AUTO(node_list) struct node_list found = { 0 };
	AUTO(buf) struct buf text = { 0 };

	if (*selector && !selector_match(selector, row, &found, err))
		return false;
	if ((found.count || !*selector) && column.len)
		buf_add_span(&text,
			     node_attribute_named(*selector ? found.nodes[0] : row, column.data));
	else if (found.count)
		node_add_text(&text, found.nodes[0]);
	add_cell(cells, buf_span(&text), CELL_MAX_BYTES);
	return true;
}

static bool read_html_table(struct node *root, const struct reply_table *table, struct error *err)
{
	AUTO(node_list) struct node_list rows = { 0 };

	if (!selector_match(*table->rows ? table->rows : ":root", root, &rows, err))
		return false;
	for (size_t row = 0; row < rows.count; row++) {
		AUTO(buf) struct buf cells = { 0 };

		for (size_t i = 0; i < table->columns->count; i++)
			if (!add_html_cell(&cells, rows.nodes[row],
					   span_of(table->columns->items[i]), err))
				return false;
		if (!table->take(table->arg, &cells))
			break;
	}
	return true;
}

bool reply_read_table(const struct reply *reply, const struct reply_table *table, struct error *err)
{
	return reply->format == REPLY_HTML ? read_html_table(reply->tree.root, table, err)
					   : read_json_table(reply->json, table, err);
}
