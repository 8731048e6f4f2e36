#include "ketch/config/rewrites.h"

#include "base/alloc.h"
#include "base/pattern.h"
#include "base/utf8.h"

struct rewrite {
	struct pattern match;
	char *replace;
};

void rewrites_release(struct rewrites *rewrites)
{
	for (size_t i = 0; i < rewrites->count; i++) {
		pattern_release(&rewrites->rules[i].match);
		free(rewrites->rules[i].replace);
	}
	free(rewrites->rules);
	*rewrites = (struct rewrites){ 0 };
}

static const char *part_of(json_object *rule, const char *name)
{
	return json_as_string(json_member_nocase(rule, name));
}

bool rewrites_load(struct rewrites *rewrites, json_object *rules, struct error *err)
{
	rewrites->count = json_length(rules);
	rewrites->rules = xcalloc(rewrites->count, sizeof(*rewrites->rules));
	for (size_t i = 0; i < rewrites->count; i++) {
		json_object *rule = json_object_array_get_idx(rules, i);
		const char *match = part_of(rule, "match"), *replace = part_of(rule, "replace");

		if (!match || !replace)
			return fail(
				err, ERROR_VALIDATION,
				"rule %zu must be {\"match\": \"PATTERN\", \"replace\": \"TEXT\"}",
				i + 1);
		if (!pattern_compile(&rewrites->rules[i].match, match, err))
			return fail_within(err, "rule %zu", i + 1);
		rewrites->rules[i].replace = xstrdup(replace);
	}
	return true;
}

/* Takes "name" or "{name}" from after a dollar sign. Empty if neither is there. */
static struct span take_reference(struct span *rest)
{
	size_t brace = span_starts(*rest, "{"), len = 0;
	struct span name = span_after(*rest, brace);

	while (len < name.len && (ascii_is_alnum(name.data[len]) || name.data[len] == '_'))
		len++;
	if (len == 0 || (brace && !span_starts(span_after(name, len), "}")))
		return SPAN("");
	*rest = span_after(name, len + brace);
	return span_first(name, len);
}

/* Go's rules, which existing configs were written for: "$1x" is the unknown group "1x". */
static void add_replacement(struct buf *out, const struct rewrite *rule, struct span url)
{
	struct span rest = span_of(rule->replace);

	while (span_find(rest, "$")) {
		buf_add_span(out, span_cut(&rest, '$'));

		struct span reference = take_reference(&rest);

		if (reference.len) {
			buf_add_span(out, pattern_group(&rule->match, url, reference));
		} else {
			buf_add_char(out, '$');
			rest = span_after(rest, span_starts(rest, "$"));
		}
	}
	buf_add_span(out, rest);
}

static enum pattern_result replace_all(struct buf *out, const struct rewrite *rule, struct span url)
{
	enum pattern_result result = PATTERN_ABSENT, next = PATTERN_ABSENT;
	size_t copied = 0, from = 0;

	while (from <= url.len && (next = pattern_find(&rule->match, url, from)) == PATTERN_FOUND) {
		struct span match = pattern_group(&rule->match, url, SPAN("0"));
		size_t start = (size_t)(match.data - url.data);

		/* An empty match that touches the one before it does not count. */
		if (match.len || result == PATTERN_ABSENT || start > copied) {
			buf_add(out, url.data + copied, start - copied);
			add_replacement(out, rule, url);
			copied = start + match.len;
		}
		result = PATTERN_FOUND;
		from = start + (match.len ?: MAX(utf8_first(span_after(url, start), 1).len, 1));
	}
	buf_add_span(out, span_after(url, copied));
	return next == PATTERN_GAVE_UP ? next : result;
}

bool rewrites_apply(const struct rewrites *rewrites, const char *url, char **rewritten,
		    struct error *err)
{
	for (size_t i = 0; i < rewrites->count; i++) {
		AUTO(buf) struct buf out = { 0 };
		enum pattern_result result = replace_all(&out, &rewrites->rules[i], span_of(url));

		if (result == PATTERN_GAVE_UP)
			return fail(
				err, ERROR_PRECONDITION,
				"rule %zu of config url_rewrites passed its match limit; simplify its pattern",
				i + 1);
		if (result == PATTERN_ABSENT)
			continue;
		if (strcmp(buf_string(&out), url) != 0)
			*rewritten = buf_detach(&out);
		break;
	}
	return true;
}
