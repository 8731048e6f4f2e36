/* Lists, combinators and the simplest selectors. */
#include "base/alloc.h"
#include "base/limits.h"
#include "base/utf8.h"
#include "extract/selector/matcher.h"

#define NESTING_MAX 32

void node_list_release(struct node_list *list)
{
	free(list->nodes);
	*list = (struct node_list){ 0 };
}

bool matcher_fail(struct matcher *m, const char *problem)
{
	if (!m->problem) {
		m->problem = problem;
		m->problem_at = m->at;
	}
	return false;
}

bool matcher_skip_space(struct matcher *m)
{
	const char *start = m->at;

	while (ascii_is_space(*m->at))
		m->at++;
	return m->at > start;
}

bool matcher_take(struct matcher *m, const char *token)
{
	bool found = strncasecmp(m->at, token, strlen(token)) == 0;

	m->at += found ? strlen(token) : 0;
	return found;
}

/* Reads what follows a backslash. */
static void read_escape(struct matcher *m, struct buf *out)
{
	size_t digits = strspn(m->at, "0123456789abcdefABCDEF");

	if (!digits) {
		buf_add_char(out, *m->at++);
		return;
	}

	AUTO_FREE char *hex = xstrndup(m->at, MIN(digits, 6));
	unsigned long c = strtoul(hex, NULL, 16);

	utf8_add(out, c && c <= 0x10FFFF ? (uint32_t)c : UTF8_REPLACEMENT);
	m->at += strlen(hex);
	m->at += ascii_is_space(*m->at);
}

bool matcher_read_name(struct matcher *m, struct buf *name)
{
	for (;;) {
		if (ascii_is_alnum(*m->at) || *m->at == '-' || *m->at == '_' || (*m->at & 0x80))
			buf_add_char(name, *m->at++);
		else if (*m->at == '\\' && m->at[1] && m->at++)
			read_escape(m, name);
		else
			return name->len;
	}
}

static bool read_value(struct matcher *m, struct buf *value)
{
	char quote = *m->at;

	if (quote != '"' && quote != '\'')
		return matcher_read_name(m, value) ||
		       matcher_fail(m, "expected a value; put it in quotes");
	for (m->at++; *m->at != quote;) {
		if (!*m->at)
			return matcher_fail(m, "a string is not closed; add its closing quote");
		if (*m->at == '\\' && m->at[1] && m->at++)
			read_escape(m, value);
		else
			buf_add_char(value, *m->at++);
	}
	m->at++;
	return true;
}

/* `relation` is the character before "=", or "=" itself. */
static bool value_matches(struct span value, char relation, const struct buf *wanted)
{
	const char *text = buf_string(wanted);

	if (relation == '=')
		return span_equals(value, text);
	if (relation == '|')
		return span_starts(value, text) &&
		       (value.len == wanted->len || value.data[wanted->len] == '-');
	return wanted->len && (relation == '~'	 ? has_word(value, text)
			       : relation == '^' ? span_starts(value, text)
			       : relation == '$' ? span_ends(value, text)
						 : span_find(value, text) != NULL);
}

static void keep_attribute(struct matcher *m, bool *set, const char *name, char relation,
			   struct buf *wanted, bool any_case)
{
	for (size_t i = 0; any_case && i < wanted->len; i++)
		wanted->data[i] = ascii_lower(wanted->data[i]);
	for (size_t i = 0; i < m->count; i++) {
		struct span value = set[i] ? node_attribute_named(m->elements[i].node, name)
					   : (struct span){ 0 };
		AUTO_FREE char *lower = any_case && value.data ? span_dup_lower(value) : NULL;

		set[i] = value.data && (!relation || value_matches(lower ? span_of(lower) : value,
								   relation, wanted));
	}
}

static bool match_attribute(struct matcher *m, bool *set)
{
	AUTO(buf) struct buf name = { 0 };
	AUTO(buf) struct buf wanted = { 0 };
	char relation = '\0';
	bool any_case = false;

	matcher_skip_space(m);
	if (!matcher_read_name(m, &name))
		return matcher_fail(m, "expected an attribute's name, as in [href]");
	matcher_skip_space(m);
	if (*m->at == '=' || (*m->at && strchr("~|^$*", *m->at) && m->at[1] == '=')) {
		relation = *m->at;
		m->at += relation == '=' ? 1 : 2;
		matcher_skip_space(m);
		if (!read_value(m, &wanted))
			return false;
		matcher_skip_space(m);
		any_case = matcher_take(m, "i");
		matcher_take(m, any_case ? "" : "s");
		matcher_skip_space(m);
	}
	if (!matcher_take(m, "]"))
		return matcher_fail(m, "expected \"]\"; write [name] or [name=\"value\"]");
	keep_attribute(m, set, name.data, relation, &wanted, any_case);
	return true;
}

static bool match_name(struct matcher *m, bool *set, const char *attribute, char relation)
{
	AUTO(buf) struct buf name = { 0 };

	if (!matcher_read_name(m, &name))
		return matcher_fail(m, "expected a name, as in .note or #main");
	keep_attribute(m, set, attribute, relation, &name, false);
	return true;
}

static bool match_compound(struct matcher *m, bool *set)
{
	AUTO(buf) struct buf type = { 0 };
	const char *start = m->at;

	if (!matcher_take(m, "*") && !ascii_is_digit(*m->at) && matcher_read_name(m, &type))
		for (size_t i = 0; i < m->count; i++)
			set[i] = set[i] && node_is_named(m->elements[i].node, type.data);
	while (!m->problem) {
		if (matcher_take(m, "."))
			match_name(m, set, "class", '~');
		else if (matcher_take(m, "#"))
			match_name(m, set, "id", '=');
		else if (matcher_take(m, "["))
			match_attribute(m, set);
		else if (matcher_take(m, ":"))
			match_pseudo_class(m, set);
		else
			return m->at > start ||
			       matcher_fail(
				       m,
				       "expected a tag, .class, #id, [attribute] or :pseudo-class");
	}
	return false;
}

/* NUL at the end of a complex selector. */
static char read_combinator(struct matcher *m)
{
	char combinator = matcher_skip_space(m) ? ' ' : '\0';

	if (!*m->at || *m->at == ',' || *m->at == ')')
		return '\0';
	if (strchr(">+~", *m->at))
		combinator = *m->at++;
	matcher_skip_space(m);
	return combinator;
}

static uint32_t left_of(const struct matcher *m, size_t i, char combinator)
{
	return combinator == ' ' || combinator == '>' ? m->elements[i].parent
						      : m->elements[i].previous;
}

/* Replaces a set by the elements that the combinator leads to, or, backward, that it leads from. */
static void follow(const struct matcher *m, bool *set, char combinator, bool backward)
{
	AUTO_FREE bool *reached = xcalloc(m->count + 1, sizeof(*reached));
	bool repeats = combinator == ' ' || combinator == '~';

	for (size_t n = 0; n < m->count; n++) {
		size_t right = backward ? m->count - 1 - n : n;
		uint32_t left = left_of(m, right, combinator);
		size_t from = backward ? right : left, to = backward ? left : right;

		if (left != NO_ELEMENT)
			reached[to] |= set[from] || (repeats && reached[from]);
	}
	memcpy(set, reached, m->count);
}

static bool match_complex(struct matcher *m, bool *set)
{
	for (char combinator; match_compound(m, set);) {
		if (!(combinator = read_combinator(m)))
			return true;
		follow(m, set, combinator, false);
	}
	return false;
}

/* For :has(): leaves the elements from which the combinator, and the rest, can be followed. */
static bool match_relative(struct matcher *m, bool *set, char combinator)
{
	AUTO_FREE bool *rest = matcher_full_set(m);

	if (++m->depth > NESTING_MAX)
		return matcher_fail(m, "it is nested more than 32 deep; simplify it");
	if (!match_compound(m, set))
		return false;

	char next = read_combinator(m);

	if (next && !match_relative(m, rest, next))
		return false;
	for (size_t i = 0; i < m->count; i++)
		set[i] &= rest[i];
	follow(m, set, combinator, true);
	m->depth--;
	return true;
}

bool *matcher_full_set(const struct matcher *m)
{
	return memset(xmalloc(m->count + 1), true, m->count + 1);
}

bool match_list(struct matcher *m, bool *set, bool relative)
{
	AUTO_FREE bool *any = xcalloc(m->count + 1, sizeof(*any));

	if (++m->depth > NESTING_MAX)
		return matcher_fail(m, "it is nested more than 32 deep; simplify it");
	do {
		AUTO_FREE bool *one = matcher_full_set(m);

		matcher_skip_space(m);

		char first = relative ? read_combinator(m) : '\0';

		if (!(relative ? match_relative(m, one, first ? first : ' ')
			       : match_complex(m, one)))
			return false;
		for (size_t i = 0; i < m->count; i++)
			any[i] |= one[i];
	} while (matcher_take(m, ","));
	for (size_t i = 0; i < m->count; i++)
		set[i] &= any[i];
	m->depth--;
	return true;
}

static uint32_t list_elements(struct matcher *m, struct node *node, uint32_t parent,
			      uint32_t previous)
{
	uint32_t position = (uint32_t)m->count, last_child = NO_ELEMENT;

	m->elements = xgrow(m->elements, &m->capacity, m->count, sizeof(*m->elements));
	m->elements[m->count++] = (struct element){ node, parent, previous };
	/* As in a browser, a template's content is no part of the document. */
	if (node->tag != TAG_TEMPLATE || node_is_shadow_root(node))
		FOR_EACH_CHILD(child, node)
			if (!node_is_text(child))
				last_child = list_elements(m, child, position, last_child);
	return position;
}

bool selector_match(const char *selector, struct node *root, struct node_list *matches,
		    struct error *err)
{
	struct matcher m = { .at = selector };

	if (strlen(selector) > SELECTOR_MAX_BYTES)
		return fail(err, ERROR_VALIDATION,
			    "invalid selector: it is longer than %d bytes; shorten it",
			    (int)SELECTOR_MAX_BYTES);
	if (root)
		list_elements(&m, root, NO_ELEMENT, NO_ELEMENT);

	AUTO_FREE struct element *elements = m.elements;
	AUTO_FREE bool *set = matcher_full_set(&m);

	if (match_list(&m, set, false) && *m.at)
		matcher_fail(&m, "unexpected character; remove it, or escape it with a backslash");
	if (m.problem && !*m.problem_at)
		return fail(err, ERROR_VALIDATION, "invalid selector \"%s\": at its end, %s",
			    selector, m.problem);
	if (m.problem)
		return fail(err, ERROR_VALIDATION, "invalid selector \"%s\": at \"%.*s\", %s",
			    selector, SPAN_ARGS(utf8_first(span_of(m.problem_at), 16)), m.problem);
	for (size_t i = 0; i < m.count; i++) {
		if (!set[i])
			continue;
		matches->nodes = xgrow(matches->nodes, &matches->capacity, matches->count,
				       sizeof(*matches->nodes));
		matches->nodes[matches->count++] = elements[i].node;
	}
	return true;
}
