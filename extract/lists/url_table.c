#include "extract/lists/url_table.h"

#include "base/alloc.h"
#include "base/url.h"
#include "base/utf8.h"
#include "extract/lists/cells.h"

/* Exports put a title, a date or "sep=;" above their header. */
#define HEADER_MAX_LINES 20
#define HEADING_SHOWN_BYTES 200
#define NO_COLUMN SIZE_MAX

static const char separators[] = { '\t', ';', ',' };

struct table {
	struct span rows;
	char separator;
	size_t width, column;
	struct span heading; /* of that column, if there is a header */
};

/* Rows of one kind that deserve a word. */
struct remark {
	size_t count;
	const char *first;
};

static bool names_urls(struct span heading)
{
	return span_is_among_nocase(heading, "url urls uri link links href loc");
}

static bool is_url_heading(struct span heading)
{
	return span_equals_nocase(heading, "url");
}

static bool is_filled(struct span text)
{
	return text.len > 0;
}

static size_t find_column(const struct row *row, size_t from, bool (*wanted)(struct span text))
{
	for (size_t i = from; i < row->count; i++)
		if (wanted(row->cells[i].text))
			return i;
	return NO_COLUMN;
}

static bool is_blank_or_comment(struct span line)
{
	return line.len == 0 || line.data[0] == '#';
}

static bool has_byte(struct span text, char byte)
{
	return memchr(text.data, byte, text.len) != NULL;
}

static void remark_on(struct remark *remark, struct span row)
{
	remark->first = remark->count++ ? remark->first : row.data;
}

static void warn_of(const struct remark *remark, struct span text, struct listed *list,
		    const char *what)
{
	struct span before = text, line;
	size_t number = 1;

	if (!remark->count)
		return;
	for (before.len = (size_t)(remark->first - text.data); span_next_line(&before, &line);)
		number++;
	strlist_add_owned(&list->warnings,
			  remark->count == 1
				  ? xasprintf("%s, line %zu: %s", list->name, number, what)
				  : xasprintf("%s, line %zu and %zu more: %s", list->name, number,
					      remark->count - 1, what));
}

/* A header that calls a column "url" or the like. */
static bool read_named_header(struct span text, char separator, struct table *table)
{
	AUTO(row) struct row header = { 0 };

	if (!row_next(&header, &text, separator))
		return false;

	size_t column = find_column(&header, 0, is_url_heading);
	struct span first = header.cells[0].text;

	if (column == NO_COLUMN)
		column = find_column(&header, 0, names_urls);
	/* A lone "#" heads a column of numbers, and anything longer is a comment. */
	if (column == NO_COLUMN || (span_starts(first, "#") && first.len > 1))
		return false;
	*table = (struct table){ text, separator, header.count, column, header.cells[column].text };
	return true;
}

/* A header in other words, which is known by being as wide as the first row, and having no URL. */
static bool read_other_header(struct span text, char separator, struct listed *list,
			      struct table *table)
{
	AUTO(row) struct row header = { 0 }, first = { 0 };

	if (!row_next(&header, &text, separator) || header.count < 2)
		return false;
	for (struct span rest = text; row_next(&first, &rest, separator);)
		if (find_column(&first, 0, is_filled) != NO_COLUMN)
			break;

	size_t column = find_column(&first, 0, starts_as_url);

	if (first.count != header.count || column == NO_COLUMN)
		return false;

	struct span heading = header.cells[column].text;

	/* A row whose URL lacks its scheme is no header, and must be heard of. */
	if (has_byte(heading, '.') || has_byte(heading, '/'))
		return false;
	if (find_column(&first, column + 1, starts_as_url) != NO_COLUMN)
		strlist_add_owned(
			&list->warnings,
			xasprintf(
				"%s has several columns of URLs, and \"%.*s\" is read; to choose, name one \"url\"",
				list->name, SPAN_ARGS(span_first(heading, HEADING_SHOWN_BYTES))));
	*table = (struct table){ text, separator, header.count, column, heading };
	return true;
}

static bool find_header(struct span text, struct listed *list, struct table *table)
{
	struct span starts[HEADER_MAX_LINES], line;
	size_t count = 0;

	for (struct span here = text; count < LENGTH(starts) && span_next_line(&text, &line);
	     here = text) {
		if (span_starts(utf8_trim(line), "# "))
			continue;
		if (span_find(line, "://"))
			break;
		starts[count++] = here;
		FOR_EACH(separator, separators)
			if (read_named_header(here, *separator, table))
				return true;
	}
	for (size_t i = 0; i < count; i++)
		FOR_EACH(separator, separators)
			if (read_other_header(starts[i], *separator, list, table))
				return true;
	return false;
}

static bool has_quoted_cell(const struct row *row)
{
	for (size_t i = 0; i < row->count; i++)
		if (row->cells[i].is_quoted)
			return true;
	return false;
}

/* A spreadsheet quotes only the cells that need it, so one such cell speaks for all the rows. */
static bool find_quoted_table(struct span text, char separator, struct table *table)
{
	AUTO(row) struct row row = { 0 };
	bool has_quotes = false;

	*table = (struct table){ text, separator, .column = NO_COLUMN };
	while (row_next(&row, &text, separator)) {
		size_t column = find_column(&row, 0, starts_as_url);

		if (column == NO_COLUMN)
			continue;
		if (row.count < 2 || (table->width && row.count != table->width))
			return false;
		table->width = row.count;
		table->column = MIN(table->column, column);
		has_quotes |= has_quoted_cell(&row);
	}
	return has_quotes;
}

static bool find_table(struct span text, struct listed *list, struct table *table)
{
	if (find_header(text, list, table))
		return true;
	FOR_EACH(separator, separators)
		if (has_byte(text, '"') && find_quoted_table(text, *separator, table))
			return true;
	return false;
}

/* A note follows white space, which a fragment never does. */
static struct span without_note(struct span text)
{
	for (const char *mark = text.data, *end = mark + text.len;
	     (mark = memchr(mark, '#', (size_t)(end - mark))); mark++)
		if (mark > text.data && ascii_is_space(mark[-1]))
			return utf8_trim(span_first(text, (size_t)(mark - text.data)));
	return text;
}

static void add_cell(struct strlist *urls, struct cell cell)
{
	cell.text = without_note(cell.text);
	strlist_add_owned(urls, cell_dup(&cell));
}

static void read_rows(const struct table *table, struct span text, struct listed *list)
{
	AUTO(row) struct row row = { 0 };
	struct remark empty = { 0 }, wide = { 0 };

	for (struct span rest = table->rows, here = rest; row_next(&row, &rest, table->separator);
	     here = rest) {
		struct cell cell = table->column < row.count ? row.cells[table->column]
							     : (struct cell){ SPAN("") };
		/* Files that were joined repeat their header. */
		bool is_header = cell.text.len && span_same(cell.text, table->heading);
		bool is_comment = span_starts(row.cells[0].text, "#") && !starts_as_url(cell.text);

		if (is_header || is_comment || find_column(&row, 0, is_filled) == NO_COLUMN)
			continue;
		if (cell.text.len == 0) {
			remark_on(&empty, here);
			continue;
		}
		if (table->separator != '\t' && !cell.is_quoted &&
		    find_column(&row, table->width, is_filled) != NO_COLUMN)
			remark_on(&wide, here);
		add_cell(&list->urls, cell);
	}
	warn_of(&empty, text, list, "the cell for the URL is empty, so the row is left out");
	warn_of(&wide, text, list,
		"there are more cells than headings, so the URL may be cut short; put it in quotes");
}

/* The URL's cell, if a tab or quotes show that the line has cells. */
static bool find_cell(struct span line, struct row *row, struct cell *cell)
{
	FOR_EACH(separator, separators) {
		struct span rest = line;
		bool has_tabs = *separator == '\t' && has_byte(line, '\t');

		if (!(has_tabs || has_byte(line, '"')) || !row_next(row, &rest, *separator) ||
		    !(has_tabs || has_quoted_cell(row)))
			continue;

		size_t column = find_column(row, 0, starts_as_url);

		*cell = row->cells[column == NO_COLUMN ? 0 : column];
		return true;
	}
	return false;
}

static void read_lines(struct span text, struct listed *list)
{
	AUTO(row) struct row row = { 0 };
	struct remark doubtful = { 0 };

	for (struct span rest = text, whole; span_next_line(&rest, &whole);) {
		struct span line = utf8_trim(whole);
		struct cell cell = { without_note(line) };

		if (is_blank_or_comment(line))
			continue;
		if (!find_cell(starts_as_url(line) && !has_byte(line, '\t') ? cell.text : line,
			       &row, &cell) &&
		    starts_as_url(line) && has_byte(cell.text, ' ') &&
		    (has_byte(cell.text, ',') || has_byte(cell.text, ';')))
			remark_on(&doubtful, whole);
		add_cell(&list->urls, cell);
	}
	warn_of(&doubtful, text, list,
		"the whole line is taken as one URL; if it has columns, add a header row such as: url,title");
}

void url_table_read(struct span text, struct listed *list)
{
	struct table table;

	if (find_table(text, list, &table))
		read_rows(&table, text, list);
	else
		read_lines(text, list);
}
