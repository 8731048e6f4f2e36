#include "extract/site/llms_txt.h"

#include "base/limits.h"
#include "base/packed.h"
#include "base/uri.h"
#include "base/utf8.h"

#define TITLE_MAX_BYTES 300

/* Up to the parenthesis that closes it, or to a space. */
static struct span take_target(struct span *rest)
{
	size_t len = 0;

	for (int depth = 0; len < rest->len && !ascii_is_space(rest->data[len]); len++) {
		depth += (rest->data[len] == '(') - (rest->data[len] == ')');
		if (depth < 0)
			break;
	}

	struct span target = span_first(*rest, len);

	*rest = span_after(*rest, len);
	if (span_starts(target, "<") && span_ends(target, ">"))
		return span_first(span_after(target, 1), len - 2);
	return target;
}

/* The title starts at the bracket that matches its end. */
static struct span title_before(struct span text)
{
	size_t start = text.len;

	for (int depth = 0; start > 0; start--) {
		depth += (text.data[start - 1] == ']') - (text.data[start - 1] == '[');
		if (depth < 0)
			break;
	}
	return span_after(text, start);
}

static void add_link(struct buf *rows, const char *url, struct span title)
{
	AUTO(buf) struct buf line = { 0 };

	utf8_add_collapsed(&line, span_first(title, TITLE_MAX_BYTES));
	packed_add(rows, url);
	packed_add(rows, line.data);
}

bool llms_txt_list_links(struct span text, const char *url, struct buf *rows)
{
	AUTO(uri) struct uri base = { 0 };
	size_t count = 0;
	struct span line;

	if (!uri_parse(&base, span_of(url)))
		return true;
	while (span_next_line(&text, &line))
		for (const char *middle; (middle = span_find(line, "]("));) {
			struct span before = span_first(line, (size_t)(middle - line.data));

			line = span_after(line, before.len + strlen("]("));

			struct span target = take_target(&line);
			AUTO_FREE char *link = target.len && target.len <= URL_MAX_BYTES
						       ? uri_resolve(&base, target)
						       : NULL;

			if (link && ++count > LINKS_MAX)
				return false;
			if (link)
				add_link(rows, link, title_before(before));
		}
	return true;
}
