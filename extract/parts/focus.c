/* The sections that best match a phrase, by BM25. */
#include <math.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "base/words.h"
#include "extract/common/span_map.h"
#include "extract/markdown/trim.h"
#include "extract/parts/modes.h"
#include "extract/parts/pieces.h"
#include "extract/parts/terms.h"

#define K1 1.2
#define B 0.75
#define HEADING_WEIGHT 3
#define TERMS_MAX 32
/* What scores below this share of the best only has some word in common. */
#define WEAKEST_SHARE 0.2
#define PIECE_MIN_BYTES 100
#define OMITTED_MAX 100
#define GAP "\n\n"

/* A section's body, or a piece of one that is too long. */
struct unit {
	size_t section;
	struct span text;
	uint32_t terms, *hits; /* `hits` has a count for each term of the phrase, or is NULL */
	double score;
	bool is_kept;
};

struct focusing {
	const struct contents *contents;
	struct strlist phrase;
	struct span_map places; /* of each term in the phrase, from 1 */
	struct unit *units;
	size_t count, capacity;
	uint32_t weight; /* of the terms being counted into the last unit */
	bool *has_kept;	 /* for each section */
};

static void focusing_release(struct focusing *focusing)
{
	for (size_t i = 0; i < focusing->count; i++)
		free(focusing->units[i].hits);
	free(focusing->units);
	free(focusing->has_kept);
	span_map_release(&focusing->places);
	strlist_release(&focusing->phrase);
}
DEFINE_AUTO_RELEASE(focusing)

static void note_term(void *list, const char *term)
{
	strlist_add(list, term);
}

/* Common words count only in a phrase that has no others. */
static void read_phrase(struct focusing *focusing, const char *text)
{
	AUTO(strlist) struct strlist terms = { 0 };
	struct strlist *phrase = &focusing->phrase;

	terms_for_each(span_of(text), note_term, &terms);
	for (int takes_common = 0; takes_common < 2 && !phrase->count; takes_common++)
		for (size_t i = 0; i < terms.count && phrase->count < TERMS_MAX; i++)
			if ((takes_common || !word_is_common(terms.items[i])) &&
			    !strlist_contains(phrase, terms.items[i]))
				strlist_add(phrase, terms.items[i]);
	for (size_t i = 0; i < phrase->count; i++)
		*span_map_add(&focusing->places, span_of(phrase->items[i])) = i + 1;
}

static void count_term(void *arg, const char *term)
{
	struct focusing *focusing = arg;
	struct unit *unit = &focusing->units[focusing->count - 1];
	size_t place = span_map_get(&focusing->places, span_of(term));

	unit->terms++;
	if (!place)
		return;
	unit->hits = unit->hits ?: xcalloc(focusing->phrase.count, sizeof(*unit->hits));
	unit->hits[place - 1] += focusing->weight;
}

static void add_unit(struct focusing *focusing, size_t section, struct span text)
{
	AUTO(buf) struct buf plain = { 0 };

	focusing->units =
		xgrow(focusing->units, &focusing->capacity, focusing->count, sizeof(struct unit));
	focusing->units[focusing->count++] = (struct unit){ section, text };
	focusing->weight = HEADING_WEIGHT;
	terms_for_each(span_of(focusing->contents->headings.items[section]), count_term, focusing);
	extract_trim(&plain, text);
	focusing->weight = 1;
	terms_for_each(buf_span(&plain), count_term, focusing);
}

static void cut_units(struct focusing *focusing, size_t budget)
{
	const struct contents *contents = focusing->contents;

	for (size_t i = 0; i < contents->sections.count; i++) {
		const struct section *section = &contents->sections.items[i];
		struct pieces pieces = { contents_range(contents, section->body, section->end) };
		bool fits = utf8_count(contents_range(contents, section->start, section->end)) <=
			    budget;

		do
			add_unit(focusing, i,
				 pieces_next(&pieces,
					     fits ? SIZE_MAX : MAX(budget / 3, PIECE_MIN_BYTES)));
		while (pieces.rest.len);
	}
}

static void score(struct focusing *focusing)
{
	struct unit *end = focusing->units + focusing->count;
	double count = (double)focusing->count, all_terms = 1;

	for (struct unit *unit = focusing->units; unit < end; unit++)
		all_terms += unit->terms;
	for (size_t term = 0; term < focusing->phrase.count; term++) {
		double holders = 0;

		for (struct unit *unit = focusing->units; unit < end; unit++)
			holders += unit->hits && unit->hits[term];

		double rarity = log(1 + (count - holders + 0.5) / (holders + 0.5));

		for (struct unit *unit = focusing->units; unit < end; unit++) {
			double hits = unit->hits ? unit->hits[term] : 0;

			unit->score += rarity * hits * (K1 + 1) /
				       (hits + K1 * (1 - B + B * unit->terms * count / all_terms));
		}
	}
}

static int compare_places(const void *first, const void *second)
{
	const struct unit *a = first, *b = second;

	if (a->section != b->section)
		return a->section < b->section ? -1 : 1;
	return (a->text.data > b->text.data) - (a->text.data < b->text.data);
}

static int compare_scores(const void *first, const void *second)
{
	const struct unit *a = first, *b = second;

	return (a->score < b->score) - (a->score > b->score) ?: compare_places(a, b);
}

static struct span heading_line(const struct contents *contents, size_t index)
{
	const struct section *section = &contents->sections.items[index];

	return span_trim(contents_range(contents, section->start, section->body));
}

/* The best is kept even if it alone is too long. */
static void choose(struct focusing *focusing, size_t budget)
{
	size_t used = 0;

	sort_array(focusing->units, focusing->count, sizeof(struct unit), compare_scores);
	for (struct unit *unit = focusing->units; unit < focusing->units + focusing->count;
	     unit++) {
		size_t cost = utf8_count(unit->text) + strlen(GAP);

		if (unit->score <= WEAKEST_SHARE * focusing->units[0].score)
			break;
		if (!focusing->has_kept[unit->section])
			cost += utf8_count(heading_line(focusing->contents, unit->section)) +
				strlen(GAP);
		if (used && used + cost > budget)
			continue;
		used += cost;
		unit->is_kept = focusing->has_kept[unit->section] = true;
	}
	sort_array(focusing->units, focusing->count, sizeof(struct unit), compare_places);
}

static void add_block(struct buf *out, struct span text)
{
	while (span_starts(text, "\n"))
		text = span_after(text, 1);
	if (!span_trim(text).len)
		return;
	while (out->len && ascii_is_space(out->data[out->len - 1]))
		buf_set_len(out, out->len - 1);
	buf_add_string(out, out->len ? GAP : "");
	buf_add_span(out, text);
}

static void add_kept(const struct focusing *focusing, struct buf *out)
{
	const struct unit *last = NULL;

	for (const struct unit *unit = focusing->units; unit < focusing->units + focusing->count;
	     unit++) {
		bool is_same_section = last && last->section == unit->section;

		if (!unit->is_kept)
			continue;
		if (!is_same_section)
			add_block(out, heading_line(focusing->contents, unit->section));
		(is_same_section && last + 1 == unit ? buf_add_span : add_block)(out, unit->text);
		last = unit;
	}
}

bool take_focus(const struct contents *contents, struct part *part, struct error *err)
{
	AUTO(focusing)
	struct focusing focusing = { contents,
				     .has_kept = xcalloc(contents->sections.count, sizeof(bool)) };
	AUTO(buf) struct buf kept = { 0 };

	if (!contents->sections.count)
		return false;
	read_phrase(&focusing, contents->request->subject);
	cut_units(&focusing, (size_t)contents->request->size);
	score(&focusing);
	choose(&focusing, (size_t)contents->request->size);
	add_kept(&focusing, &kept);
	contents_add(contents, &part->text, span_trim(buf_span(&kept)));
	for (size_t i = 0; i < contents->sections.count; i++)
		if (!focusing.has_kept[i] && *contents->headings.items[i] &&
		    part->total++ < OMITTED_MAX)
			part_add_cell(part, span_of(contents->headings.items[i]));
	return kept.len > 0;
}
