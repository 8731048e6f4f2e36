/* Reads only as much of either language as it takes to find a few strings. */
#include "extract/frontmatter.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/text.h"

/* Where each fact goes, and its keys. */
static const struct {
	size_t offset;
	const char *keys;
} facts[] = {
	{ offsetof(struct document, title), "title" },
	{ offsetof(struct document, author), "author authors" },
	{ offsetof(struct document, published),
	  "date published pubdate publishdate published_at date_published" },
	{ offsetof(struct document, updated),
	  "updated lastmod modified last_modified_at last_updated lastupdated updated_at" },
	{ offsetof(struct document, description), "description summary" },
	{ offsetof(struct document, language), "language lang" },
};

struct entry {
	struct span key;
	struct span value; /* with the lines that continue it */
};

static bool is_blank_or_comment(struct span line)
{
	line = span_trim(line);
	return !line.len || *line.data == '#';
}

/* Splits "key: value" or "key = value". */
static bool read_key(struct span line, char separator, struct entry *entry)
{
	size_t end = 0;

	while (end < line.len &&
	       (line.data[end] != separator ||
		(separator == ':' && end + 1 < line.len && !ascii_is_space(line.data[end + 1]))))
		end++;
	entry->key = span_trim(span_first(line, end));
	entry->value = span_after(line, end + 1);
	if (end == line.len || !entry->key.len || strchr("-*>[|", *entry->key.data))
		return false;
	if (entry->key.len > 2 && strchr("\"'", *entry->key.data))
		entry->key = (struct span){ entry->key.data + 1, entry->key.len - 2 };
	return true;
}

/* The three quotes that open a TOML string, if it runs on past this line. */
static const char *open_quotes(struct span value)
{
	value = span_trim(value);

	const char *quotes = span_starts(value, "'''") ? "'''" : "\"\"\"";

	return span_starts(value, quotes) && !span_find(span_after(value, 3), quotes) ? quotes
										      : NULL;
}

static bool continues_value(struct span line, char separator)
{
	if (is_blank_or_comment(line) || strchr("]}", *line.data))
		return true;
	if (separator == '=')
		return !span_find(line, "=") && *line.data != '[';
	return ascii_is_space(*line.data) || span_starts(line, "- ") || span_equals(line, "-");
}

/* Takes the next entry. At a line that is none it returns false, and leaves the line in *rest. */
static bool next_entry(struct span *rest, char separator, struct entry *entry)
{
	struct span ahead = *rest, line;

	while (span_next_line(&ahead, &line) && is_blank_or_comment(line))
		*rest = ahead;
	if (!rest->len || !read_key(line, separator, entry))
		return false;

	const char *quotes = separator == '=' ? open_quotes(entry->value) : NULL;

	for (*rest = ahead;
	     span_next_line(&ahead, &line) && (quotes || continues_value(line, separator));
	     *rest = ahead) {
		entry->value.len = (size_t)(line.data + line.len - entry->value.data);
		if (quotes && span_find(line, quotes))
			quotes = NULL;
	}
	return true;
}

/* Takes what follows a backslash. */
static void take_escape(struct span *rest, struct buf *out)
{
	char letter = *rest->data;
	size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
	AUTO_FREE char *number = span_dup(span_first(span_after(*rest, 1), digits));
	unsigned long code = strtoul(number, NULL, 16);

	if (!digits || strspn(number, "0123456789abcdefABCDEF") != digits) {
		buf_add_char(out, strchr("nrt", letter) ? ' ' : letter);
		digits = 0;
	} else {
		utf8_add(out, code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)
				      ? UTF8_REPLACEMENT
				      : (uint32_t)code);
	}
	*rest = span_after(*rest, 1 + digits);
}

static void take_quoted(struct span *rest, struct buf *out)
{
	char quote = *rest->data;
	char closing[] = { quote, quote, quote, '\0' };

	if (!span_starts(*rest, closing) || !span_find(span_after(*rest, 3), closing))
		closing[1] = '\0';
	for (*rest = span_after(*rest, strlen(closing)); rest->len;) {
		char c = *rest->data;

		if (!closing[1] && quote == '\'' && span_starts(*rest, "''"))
			*rest = span_after(*rest, 1);
		else if (span_starts(*rest, closing))
			break;
		*rest = span_after(*rest, 1);
		if (c == '\\' && quote == '"' && rest->len)
			take_escape(rest, out);
		else
			buf_add_char(out, c);
	}
	*rest = span_after(*rest, strlen(closing));
}

static void add_scalar(struct buf *out, struct span value)
{
	value = span_trim(value);
	if (span_starts(value, "\"") || span_starts(value, "'")) {
		take_quoted(&value, out);
		return;
	}
	for (struct span line; span_next_line(&value, &line);) {
		const char *comment = span_starts(line, "#") ? line.data : span_find(line, " #");

		buf_add_span(out, comment ? span_first(line, (size_t)(comment - line.data)) : line);
		buf_add_char(out, ' ');
	}
}

/* Takes an item of a list or map, which a comma or line end outside quotes ends. */
static struct span next_item(struct span *rest, bool is_bracketed)
{
	struct span item = *rest;
	char quote = '\0';
	size_t end = 0;

	for (; end < item.len; end++) {
		char c = item.data[end];

		if (quote)
			quote = c == quote ? '\0' : quote;
		else if (c == '\n' || (is_bracketed && strchr(",[]{}", c)))
			break;
		else if (strchr("\"'", c) && (!end || !ascii_is_alpha(item.data[end - 1])))
			quote = c;
	}
	*rest = span_after(item, end + 1);
	return span_trim(span_first(item, end));
}

/* Lists the items, and of a map only the name, as in "- name: Ann". */
static void add_items(struct buf *out, struct span rest, char separator)
{
	bool is_bracketed = *rest.data == '[' || *rest.data == '{';

	while (rest.len) {
		struct span item = next_item(&rest, is_bracketed);
		struct entry field;

		item = span_after(item, span_starts(item, "- ") ? 2 : 0);
		if (is_blank_or_comment(item))
			continue;
		if (!strchr("\"'", *item.data) && read_key(item, separator, &field)) {
			if (!span_equals_nocase(field.key, "name"))
				continue;
			item = field.value;
		}
		buf_set_len(out, out->len - span_ends(buf_span(out), " "));
		buf_add_string(out, out->len ? ", " : "");
		add_scalar(out, item);
	}
}

static char *text_of_value(struct span value, char separator)
{
	AUTO(buf) struct buf text = { 0 };
	struct span below = value, first = span_trim(span_cut(&below, '\n'));
	struct span trimmed = span_trim(value), rest = trimmed;
	struct entry field;

	if (span_starts(first, ">") || span_starts(first, "|"))
		return text_to_fact(below);
	if (span_starts(trimmed, "[") || span_starts(trimmed, "{") ||
	    (!first.len &&
	     (span_starts(trimmed, "- ") ||
	      (!span_starts(trimmed, "\"") && read_key(span_cut(&rest, '\n'), ':', &field)))))
		add_items(&text, trimmed, separator);
	else if (!span_is_among_nocase(trimmed, "~ null true false"))
		add_scalar(&text, trimmed);
	return text_to_fact(buf_span(&text));
}

static char **fact_named(struct span key, struct document *doc)
{
	FOR_EACH(fact, facts)
		if (span_is_among_nocase(key, fact->keys))
			return (char **)((char *)doc + fact->offset);
	return NULL;
}

/* Text between two rules may read as YAML too: "Note: mind the step". */
static bool is_yaml(struct span block, struct document *doc)
{
	struct span ahead = block;
	bool has_fact = false, has_only_names = true, has_entry = false;
	bool starts_at_once = span_trim(span_cut(&ahead, '\n')).len;

	for (struct entry entry; next_entry(&block, ':', &entry); has_entry = true) {
		has_fact |= fact_named(entry.key, doc) != NULL;
		has_only_names &= !span_find(entry.key, " ") &&
				  (*entry.key.data == '_' ||
				   (*entry.key.data >= 'a' && *entry.key.data <= 'z'));
	}
	return !block.len && (has_fact || (has_entry && has_only_names && starts_at_once));
}

static bool is_toml(struct span block)
{
	struct entry entry;

	return next_entry(&block, '=', &entry) ? !span_find(entry.key, " ")
					       : span_starts(block, "[");
}

static bool is_fence(struct span line, const char *fence)
{
	return span_starts(line, fence) && span_trim(line).len == strlen(fence);
}

struct span frontmatter_take(struct span markdown, struct document *doc)
{
	struct span rest = markdown, line;

	if (!span_next_line(&rest, &line) || !(is_fence(line, "---") || is_fence(line, "+++")))
		return markdown;

	char separator = *line.data == '-' ? ':' : '=';
	struct span block = { rest.data, 0 };

	do {
		block.len = (size_t)(rest.data - block.data);
		if (!span_next_line(&rest, &line))
			return markdown;
	} while (separator == ':' ? !is_fence(line, "---") && !is_fence(line, "...")
				  : !is_fence(line, "+++"));
	if (block.len && !(separator == ':' ? is_yaml(block, doc) : is_toml(block)))
		return markdown;
	for (struct entry entry; next_entry(&block, separator, &entry);) {
		char **fact = fact_named(entry.key, doc);

		if (fact && !*fact)
			*fact = text_of_value(entry.value, separator);
	}
	for (struct span ahead = rest; span_next_line(&ahead, &line) && !span_trim(line).len;)
		rest = ahead;
	/* A site's front page may keep all that it says in the block. */
	return rest.len ? rest : markdown;
}
