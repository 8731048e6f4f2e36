/* Pseudo-classes. */
#include "extract/common/span_map.h"
#include "extract/selector/matcher.h"

/* The positions step * n + offset, for n from 0, counted among siblings. */
struct nth {
	int64_t step, offset;
	bool from_end, of_type;
};

static bool read_number(struct matcher *m, int64_t *number)
{
	struct span digits = { m->at, strspn(m->at, "0123456789") };

	if (!digits.len || digits.len > 9 || !span_to_int(digits, number))
		return false;
	m->at += digits.len;
	return true;
}

/* 0 if there is none. */
static int read_sign(struct matcher *m)
{
	return matcher_take(m, "-") ? -1 : matcher_take(m, "+");
}

static bool read_formula(struct matcher *m, struct nth *nth)
{
	matcher_skip_space(m);
	nth->step = 2;
	if ((nth->offset = matcher_take(m, "odd")) || matcher_take(m, "even"))
		return true;

	int sign = read_sign(m) < 0 ? -1 : 1;
	int64_t number = 1;
	bool has_number = read_number(m, &number);

	if (!matcher_take(m, "n")) {
		nth->step = 0;
		nth->offset = sign * number;
		return has_number;
	}
	nth->step = sign * number;
	matcher_skip_space(m);
	if (!(sign = read_sign(m)))
		return true;
	matcher_skip_space(m);
	has_number = read_number(m, &number);
	nth->offset = sign * number;
	return has_number;
}

static bool is_nth(const struct nth *nth, int64_t position)
{
	int64_t distance = position - nth->offset;

	return nth->step ? distance % nth->step == 0 && distance / nth->step >= 0 : distance == 0;
}

static size_t *tally_for(struct span_map *tallies, const struct node *node, const struct nth *nth)
{
	return span_map_add(tallies, nth->of_type ? node_name(node) : SPAN(""));
}

/* Judges the siblings that end with `last`. Only those in `among` count. */
static void keep_nth_siblings(const struct matcher *m, bool *set, const struct nth *nth,
			      const bool *among, uint32_t last)
{
	AUTO(span_map) struct span_map tallies = { 0 };

	for (uint32_t i = last; !nth->from_end && i != NO_ELEMENT; i = m->elements[i].previous)
		*tally_for(&tallies, m->elements[i].node, nth) += among[i];
	for (uint32_t i = last; i != NO_ELEMENT; i = m->elements[i].previous) {
		size_t *tally = tally_for(&tallies, m->elements[i].node, nth);

		set[i] &= among[i] && is_nth(nth, (int64_t)(nth->from_end ? ++*tally : (*tally)--));
	}
}

static void keep_nth(const struct matcher *m, bool *set, struct nth nth, const bool *among)
{
	AUTO_FREE bool *is_last = matcher_full_set(m);

	for (size_t i = 0; i < m->count; i++)
		if (m->elements[i].previous != NO_ELEMENT)
			is_last[m->elements[i].previous] = false;
	for (uint32_t i = 0; i < m->count; i++)
		if (is_last[i])
			keep_nth_siblings(m, set, &nth, among, i);
}

static bool match_nth(struct matcher *m, bool *set, struct span name)
{
	struct nth nth = { .from_end = span_starts(name, "nth-last"),
			   .of_type = span_ends(name, "type") };
	AUTO_FREE bool *among = matcher_full_set(m);

	if (!read_formula(m, &nth))
		return matcher_fail(m, "expected a position such as 2, odd or 3n+1");
	matcher_skip_space(m);
	if (!nth.of_type && matcher_take(m, "of") && !match_list(m, among, false))
		return false;
	keep_nth(m, set, nth, among);
	return true;
}

static void keep_ends(const struct matcher *m, bool *set, struct span name)
{
	struct nth first = { .offset = 1, .of_type = span_ends(name, "type") }, last = first;
	AUTO_FREE bool *all = matcher_full_set(m);

	last.from_end = true;
	if (!span_starts(name, "last"))
		keep_nth(m, set, first, all);
	if (!span_starts(name, "first"))
		keep_nth(m, set, last, all);
}

static bool match_not(struct matcher *m, bool *set)
{
	AUTO_FREE bool *excluded = matcher_full_set(m);

	if (!match_list(m, excluded, false))
		return false;
	for (size_t i = 0; i < m->count; i++)
		set[i] &= !excluded[i];
	return true;
}

static bool match_function(struct matcher *m, bool *set, struct span name)
{
	if (!matcher_take(m, "("))
		return matcher_fail(m, "expected an argument in parentheses");

	bool read = span_starts(name, "nth")   ? match_nth(m, set, name)
		    : span_equals(name, "not") ? match_not(m, set)
					       : match_list(m, set, span_equals(name, "has"));

	return read &&
	       (matcher_take(m, ")") || matcher_fail(m, "expected \")\"; close the parenthesis"));
}

static bool is_in_state(const struct element *element, struct span name)
{
	const struct node *node = element->node;

	if (span_equals(name, "empty"))
		return !node->first_child;
	if (span_ends(name, "link"))
		return node->tag == TAG_A && node_attribute(node, ATTR_HREF).data;
	if (span_equals(name, "root") || span_equals(name, "scope"))
		return element->parent == NO_ELEMENT;
	return node_attribute_named(node, name.data).data;
}

bool match_pseudo_class(struct matcher *m, bool *set)
{
	AUTO(buf) struct buf written = { 0 };
	const char *colon = m->at - 1;

	matcher_read_name(m, &written);

	AUTO_FREE char *lower = span_dup_lower(buf_span(&written));
	struct span name = span_of(lower);

	if (span_is_among_nocase(
		    name, "not is where has nth-child nth-last-child nth-of-type nth-last-of-type"))
		return match_function(m, set, name);
	if (span_is_among_nocase(
		    name,
		    "first-child last-child only-child first-of-type last-of-type only-of-type")) {
		keep_ends(m, set, name);
		return true;
	}
	if (span_is_among_nocase(name, "root scope empty link any-link checked disabled")) {
		for (size_t i = 0; i < m->count; i++)
			set[i] = set[i] && is_in_state(&m->elements[i], name);
		return true;
	}
	m->at = colon;
	return matcher_fail(
		m,
		colon[1] == ':'
			? "a pseudo-element is no part of the page; remove it"
			: "unknown pseudo-class; use :not, :is, :where, :has, :nth-*, :first-*, :last-*, :only-*, :root or :empty, or write \\: for a colon in a name");
}
