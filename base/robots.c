#include "base/robots.h"

#include <ctype.h>

#include "base/uri.h"

#define SCANNED_MAX_BYTES (16 * MIB)

void robots_add_normal(struct buf *out, struct span text, bool is_pattern)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.data[i];
		bool is_escape = c == '%' && i + 2 < text.len &&
				 isxdigit((unsigned char)text.data[i + 1]) &&
				 isxdigit((unsigned char)text.data[i + 2]);
		bool is_special = c == '*' || (c == '$' && i + 1 == text.len);

		if (is_escape) {
			c = (char)strtol((char[]){ text.data[i + 1], text.data[i + 2], '\0' }, NULL,
					 16);
			i += 2;
		}
		if (!is_escape && ((is_special && is_pattern) || (c && strchr("/?:@!&'()+,;=", c))))
			buf_add_char(out, c);
		else
			uri_add_escaped(out, (struct span){ &c, 1 });
	}
}

static bool has_at(struct span text, size_t at, struct span piece)
{
	return at <= text.len && piece.len <= text.len - at &&
	       memcmp(text.data + at, piece.data, piece.len) == 0;
}

/* The leftmost place is the best for each piece between stars, so nothing is tried twice. */
static bool matches(struct span pattern, struct span path)
{
	bool is_anchored = span_ends(pattern, "$");

	pattern.len -= is_anchored;

	bool has_star = memchr(pattern.data, '*', pattern.len), ends_open = span_ends(pattern, "*");
	struct span piece = span_cut(&pattern, '*');

	if (!has_at(path, 0, piece))
		return false;
	path = span_after(path, piece.len);
	if (!has_star)
		return !is_anchored || path.len == 0;
	while (pattern.len) {
		piece = span_cut(&pattern, '*');
		if (!pattern.len && is_anchored && !ends_open)
			return has_at(path, path.len - piece.len, piece);

		const char *found = memmem(path.data, path.len, piece.data, piece.len);

		if (!found)
			return false;
		path = span_after(path, (size_t)(found - path.data) + piece.len);
	}
	return true;
}

static struct span longest_match(const struct buf *patterns, struct span path)
{
	struct span longest = SPAN("");

	for (struct span rest = buf_span(patterns); rest.len;) {
		struct span pattern = span_cut(&rest, '\n');

		if (pattern.len > longest.len && matches(pattern, path))
			longest = pattern;
	}
	return longest;
}

bool robots_can_judge(const struct robots_group *group, struct span path)
{
	const struct buf *lists[] = { &group->allowed, &group->disallowed, &group->input_allowed,
				      &group->input_disallowed };
	size_t stars = 0;

	FOR_EACH(list, lists)
		for (struct span rest = buf_span(*list); span_cut(&rest, '*'), rest.len;)
			stars++;
	return stars * path.len <= SCANNED_MAX_BYTES;
}

struct span robots_find_disallow(const struct robots_group *group, struct span path)
{
	struct span rule = longest_match(&group->disallowed, path);

	return rule.len && rule.len > longest_match(&group->allowed, path).len ? rule : SPAN("");
}

struct span robots_find_no_input(const struct robots_group *group, struct span path)
{
	struct span rule = longest_match(&group->input_disallowed, path);

	return rule.len && rule.len >= longest_match(&group->input_allowed, path).len ? rule
										      : SPAN("");
}
