/* The sections that best match a phrase, by BM25, the best first. */
#include <math.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "base/words.h"
#include "extract/common/span_map.h"
#include "extract/markdown/trim.h"
#include "extract/parts/modes.h"
#include "extract/parts/sentences.h"
#include "extract/parts/terms.h"

#define K1 1.2
#define B 0.75
#define HEADING_WEIGHT 3
#define TERMS_MAX 32
/* What scores below this share of the best only has some word in common. */
#define WEAKEST_SHARE 0.3
#define PIECE_BYTES 400
#define PIECE_MIN_BYTES 40
#define OMITTED_MAX 100
#define GAP "[…]"
/* With the blank lines around it. */
#define GAP_CHARS 7

/* A section, or a piece of one. */
struct unit {
	struct piece piece;
	uint32_t terms, *hits; /* `hits` has a count for each term of the phrase, or is NULL */
	double score;
	bool is_kept;

	/* Of a section. One with no text of its own takes in the next. */
	const struct division *first, *last;
	size_t first_piece, piece_count;
};

struct units {
	struct unit *items;
	size_t count, capacity;
};

struct focusing {
	const struct contents *contents;
	struct strlist phrase;
	struct span_map places; /* of each term in the phrase, from 1 */
	struct units sections, pieces;
	struct unit
		*counted[2]; /* those that terms are being counted into; the second may be NULL */
	uint32_t weight;
	size_t room;	 /* in characters */
	bool *is_shown;	 /* for each division */
	const char *end; /* in the page, of what was written last */
	struct buf out;
};

static void units_release(struct units *units)
{
	for (size_t i = 0; i < units->count; i++)
		free(units->items[i].hits);
	free(units->items);
}

static void focusing_release(struct focusing *focusing)
{
	units_release(&focusing->sections);
	units_release(&focusing->pieces);
	free(focusing->is_shown);
	span_map_release(&focusing->places);
	strlist_release(&focusing->phrase);
	buf_release(&focusing->out);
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
	size_t place = span_map_get(&focusing->places, span_of(term));

	for (size_t i = 0; i < LENGTH(focusing->counted) && focusing->counted[i]; i++) {
		struct unit *unit = focusing->counted[i];

		unit->terms++;
		if (!place)
			continue;
		unit->hits = unit->hits ?: xcalloc(focusing->phrase.count, sizeof(*unit->hits));
		unit->hits[place - 1] += focusing->weight;
	}
}

static void count_terms(struct focusing *focusing, struct span text, uint32_t weight,
			struct unit *section, struct unit *piece)
{
	focusing->counted[0] = section;
	focusing->counted[1] = piece;
	focusing->weight = weight;
	terms_for_each(text, count_term, focusing);
}

static struct unit *add_unit(struct units *units, struct unit unit)
{
	units->items = xgrow(units->items, &units->capacity, units->count, sizeof(unit));
	units->items[units->count] = unit;
	return &units->items[units->count++];
}

static struct span body_of(const struct contents *contents, const struct division *division)
{
	return contents_range(contents, division->body, division->end);
}

static void add_section(struct focusing *focusing, const struct division *first,
			const struct division *last)
{
	const struct contents *contents = focusing->contents;
	struct sentences sentences = { body_of(contents, last) };
	size_t enough = MAX(MIN(focusing->room / 6, PIECE_BYTES), PIECE_MIN_BYTES);
	struct unit *section =
		add_unit(&focusing->sections,
			 (struct unit){ { contents_range(contents, first->start, last->end) },
					.first = first,
					.last = last,
					.first_piece = focusing->pieces.count });

	for (const struct division *at = first; at <= last; at++) {
		count_terms(focusing, span_of(at->heading), HEADING_WEIGHT, section, NULL);
		if (at->is_entry)
			count_terms(focusing, at->id, HEADING_WEIGHT, section, NULL);
	}
	for (; sentences.rest.len; section->piece_count++) {
		struct piece piece =
			sentences_next(&sentences, enough, MAX(focusing->room / 2, 4 * enough));
		AUTO(buf) struct buf plain = { 0 };

		extract_trim(&plain, piece.text);
		count_terms(focusing, buf_span(&plain), 1, section,
			    add_unit(&focusing->pieces, (struct unit){ piece }));
	}
}

static void add_sections(struct focusing *focusing)
{
	const struct contents *contents = focusing->contents;
	const struct division *first = contents->divisions;

	FOR_EACH_DIVISION(last, contents)
		if (span_trim(body_of(contents, last)).len ||
		    last + 1 == contents->divisions + contents->count ||
		    last[1].start >= last->until) {
			add_section(focusing, first, last);
			first = last + 1;
		}
}

static void score(struct units *units, size_t term_count)
{
	double count = (double)units->count, all_terms = 1;

	for (size_t i = 0; i < units->count; i++)
		all_terms += units->items[i].terms;
	for (size_t term = 0; term < term_count; term++) {
		double holders = 0;

		for (size_t i = 0; i < units->count; i++)
			holders += units->items[i].hits && units->items[i].hits[term];

		double rarity = log(1 + (count - holders + 0.5) / (holders + 0.5));

		for (size_t i = 0; i < units->count; i++) {
			struct unit *unit = &units->items[i];
			double hits = unit->hits ? unit->hits[term] : 0;

			unit->score += rarity * hits * (K1 + 1) /
				       (hits + K1 * (1 - B + B * unit->terms * count / all_terms));
		}
	}
}

static int compare_places(const void *first, const void *second)
{
	const struct unit *a = first, *b = second;

	return (a->piece.text.data > b->piece.text.data) -
	       (a->piece.text.data < b->piece.text.data);
}

static int compare_scores(const void *first, const void *second)
{
	const struct unit *a = first, *b = second;

	return (a->score < b->score) - (a->score > b->score) ?: compare_places(a, b);
}

static bool is_named(const struct unit *section, const char *phrase)
{
	AUTO_FREE char *ending = xasprintf(".%s", phrase);

	for (const struct division *at = section->first; at <= section->last; at++)
		if (strcasecmp(at->heading, phrase) == 0 || span_equals(at->id, phrase) ||
		    span_ends(at->id, ending))
			return true;
	return false;
}

/* A long section is not to lose by its length if one piece of it says it all. */
static void rank_sections(struct focusing *focusing, const char *phrase)
{
	score(&focusing->sections, focusing->phrase.count);
	score(&focusing->pieces, focusing->phrase.count);
	for (size_t i = 0; i < focusing->sections.count; i++) {
		struct unit *section = &focusing->sections.items[i];
		double best = 0;

		for (size_t j = 0; j < section->piece_count; j++)
			best = MAX(best, focusing->pieces.items[section->first_piece + j].score);
		section->score += best / 2;
		if (section->score > 0 && is_named(section, phrase))
			section->score *= 2;
	}
	sort_array(focusing->sections.items, focusing->sections.count, sizeof(struct unit),
		   compare_scores);
}

static void add_block(struct buf *out, struct span text)
{
	while (span_starts(text, "\n"))
		text = span_after(text, 1);
	if (!span_trim(text).len)
		return;
	while (out->len && ascii_is_space(out->data[out->len - 1]))
		buf_set_len(out, out->len - 1);
	buf_add_string(out, out->len ? "\n\n" : "");
	buf_add_span(out, text);
}

static void add_gap(struct focusing *focusing)
{
	if (focusing->end)
		add_block(&focusing->out, SPAN(GAP));
	focusing->end = NULL;
}

/* Marks a gap unless the piece goes on from the last. */
static void add_piece(struct focusing *focusing, const struct piece *piece)
{
	if (focusing->end == piece->text.data) {
		buf_add_span(&focusing->out, piece->text);
	} else {
		add_gap(focusing);
		add_block(&focusing->out, piece->opening.len ? piece->opening : piece->text);
		if (piece->opening.len)
			buf_addf(&focusing->out, "\n%.*s", SPAN_ARGS(piece->text));
	}
	focusing->end = piece->text.data + piece->text.len;
}

static size_t cost_of(const struct piece *piece)
{
	return utf8_count(piece->text) + utf8_count(piece->opening) + piece->closing.len + 2 +
	       GAP_CHARS;
}

static bool spend(struct focusing *focusing, size_t cost)
{
	if (cost > focusing->room)
		return false;
	focusing->room -= cost;
	return true;
}

/* The opening says what the section is about, so it comes next after the best piece. */
static bool choose_pieces(struct focusing *focusing, struct unit *pieces, size_t count,
			  size_t head_cost)
{
	const char *opening = pieces[0].piece.text.data;
	bool is_first = !focusing->out.len;

	sort_array(pieces, count, sizeof(*pieces), compare_scores);
	if (!spend(focusing, head_cost + cost_of(&pieces[0].piece))) {
		if (!is_first)
			return false;
		focusing->room = 0;
	}
	pieces[0].is_kept = true;
	for (size_t i = 1; i < count; i++)
		if (pieces[i].piece.text.data == opening)
			pieces[i].is_kept = spend(focusing, cost_of(&pieces[i].piece));
	for (size_t i = 1; i < count && pieces[i].score > WEAKEST_SHARE * pieces[0].score; i++)
		pieces[i].is_kept = pieces[i].is_kept || spend(focusing, cost_of(&pieces[i].piece));
	sort_array(pieces, count, sizeof(*pieces), compare_places);
	return true;
}

static bool add_in_pieces(struct focusing *focusing, const struct unit *section)
{
	struct piece head = { contents_range(focusing->contents, section->first->start,
					     section->last->body) };
	size_t count = section->piece_count;
	struct unit *pieces = count ? &focusing->pieces.items[section->first_piece] : NULL;

	if (!pieces || !choose_pieces(focusing, pieces, count, cost_of(&head) + GAP_CHARS))
		return false;
	if (head.text.len)
		add_piece(focusing, &head);
	for (size_t i = 0; i < count; i++) {
		const struct piece *piece = &pieces[i].piece;

		if (!pieces[i].is_kept)
			continue;
		add_piece(focusing, piece);
		if (i + 1 == count || pieces[i + 1].is_kept)
			continue;
		if (piece->closing.len)
			buf_addf(&focusing->out, "%s%.*s", span_ends(piece->text, "\n") ? "" : "\n",
				 SPAN_ARGS(piece->closing));
		add_gap(focusing);
	}
	return true;
}

/* The best is given even if its heading alone is too long. */
static void add_best(struct focusing *focusing)
{
	const struct unit *sections = focusing->sections.items;

	for (size_t i = 0;
	     i < focusing->sections.count && sections[i].score > WEAKEST_SHARE * sections[0].score;
	     i++) {
		const struct unit *section = &sections[i];
		size_t cost = utf8_count(span_trim(section->piece.text)) + (i ? GAP_CHARS : 0);

		if (spend(focusing, cost) || (!i && !section->piece_count))
			add_piece(focusing, &section->piece);
		else if (!add_in_pieces(focusing, section))
			continue;
		for (const struct division *at = section->first; at <= section->last; at++)
			focusing->is_shown[at - focusing->contents->divisions] = true;
	}
}

bool take_focus(const struct part_request *request, const struct contents *contents,
		struct part *part, struct error *err)
{
	AUTO(focusing)
	struct focusing focusing = { contents, .room = (size_t)request->size,
				     .is_shown = xcalloc(contents->count, sizeof(bool)) };

	read_phrase(&focusing, request->subject);
	add_sections(&focusing);
	rank_sections(&focusing, request->subject);
	add_best(&focusing);
	part_add_markdown(request, &part->text, span_trim(buf_span(&focusing.out)));
	FOR_EACH_DIVISION(division, contents)
		if (!focusing.is_shown[division - contents->divisions] && *division->heading &&
		    part->total++ < OMITTED_MAX)
			part_add_cell(part, span_of(division->heading));
	return focusing.out.len > 0;
}
