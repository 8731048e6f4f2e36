#include "extract/documents/common/slide.h"

#include <math.h>

#include "base/alloc.h"

/* Cutting takes the square of the count. More shapes than this are read from the top down. */
#define CUT_SHAPES_MAX 100
/* Text boxes are larger than their text, and so overlap by up to this share of their size. */
#define OVERLAP 0.1

enum axis { ACROSS, DOWN };

void shapes_add(struct shapes *shapes, const struct shape *shape)
{
	if (!node_shows_something(shape->content))
		return;
	shapes->items = xgrow(shapes->items, &shapes->capacity, shapes->count, sizeof(*shape));
	shapes->items[shapes->count++] = *shape;
}

static int compare_along(const struct shape *a, const struct shape *b, enum axis axis)
{
	return (a->start[axis] > b->start[axis]) - (a->start[axis] < b->start[axis]);
}

static int compare_across(const void *a, const void *b)
{
	return compare_along(a, b, ACROSS) ?: compare_along(a, b, DOWN);
}

static int compare_down(const void *a, const void *b)
{
	return compare_along(a, b, DOWN) ?: compare_along(a, b, ACROSS);
}

/* Sorts along the axis, and finds the widest gap that no shape crosses. *cut is 0 for none. */
static double widest_gap(struct shape *items, size_t count, enum axis axis, size_t *cut)
{
	double reach = -INFINITY, end = -INFINITY, widest = -INFINITY;

	sort_array(items, count, sizeof(*items), axis == DOWN ? compare_down : compare_across);
	*cut = 0;
	for (size_t i = 0; i < count; i++) {
		double start = items[i].start[axis], size = items[i].size[axis];

		if (i && start > reach && start - end > widest) {
			widest = start - end;
			*cut = i;
		}
		reach = fmax(reach, start + size * (1 - OVERLAP));
		end = fmax(end, start + size);
	}
	return widest;
}

static void order_by_cuts(struct shape *items, size_t count)
{
	size_t across, down;
	double gap_across = widest_gap(items, count, ACROSS, &across);
	double gap_down = widest_gap(items, count, DOWN, &down);

	if (count > CUT_SHAPES_MAX || (!across && !down))
		return;
	if (gap_across > gap_down)
		sort_array(items, count, sizeof(*items), compare_across);

	size_t cut = gap_across > gap_down ? across : down;

	order_by_cuts(items, cut);
	order_by_cuts(items + cut, count - cut);
}

static void take_up(struct shape *whole, const struct shape *shape)
{
	for (enum axis axis = ACROSS; axis <= DOWN; axis++) {
		double start = shape->start[axis], end = start + shape->size[axis];

		if (whole->has_place) {
			start = fmin(start, whole->start[axis]);
			end = fmax(end, whole->start[axis] + whole->size[axis]);
		}
		whole->start[axis] = start;
		whole->size[axis] = end - start;
	}
	whole->has_place = true;
}

void shapes_finish(struct shapes *shapes, struct shape *whole)
{
	struct shape *items = shapes->items;
	bool all_have_places = true, needs_place = !whole->has_place;
	size_t count = 0;

	for (size_t i = 0; i < shapes->count; i++) {
		if (items[i].is_title) {
			node_insert(whole->content, items[i].content, NULL);
		} else {
			all_have_places &= items[i].has_place;
			items[count++] = items[i];
		}
	}
	if (count && all_have_places)
		order_by_cuts(items, count);
	for (size_t i = 0; i < count; i++) {
		node_insert(whole->content, items[i].content, NULL);
		if (needs_place && items[i].has_place)
			take_up(whole, &items[i]);
	}
	free(items);
	*shapes = (struct shapes){ 0 };
}

static void add_remarks(struct transcript *t, struct node *slide, struct span label,
			struct node *remarks)
{
	if (!node_shows_something(remarks))
		return;

	struct node *quote = transcript_add(t, slide, TAG_BLOCKQUOTE);

	transcript_add_block(t, transcript_add(t, quote, TAG_P), TAG_B, label);
	node_insert(quote, remarks, NULL);
}

void slide_add_notes(struct transcript *t, struct node *slide, struct node *notes)
{
	add_remarks(t, slide, SPAN("Speaker notes"), notes);
}

void slide_add_comment(struct transcript *t, struct node *slide, struct span author,
		       struct node *comment)
{
	AUTO_FREE char *label =
		author.len ? xasprintf("Comment by %.*s", SPAN_ARGS(author)) : xstrdup("Comment");

	add_remarks(t, slide, span_of(label), comment);
}

void slide_deliver(struct transcript *t, struct node *slide, bool is_hidden)
{
	if (is_hidden) {
		t->omitted[OMITTED_SLIDES]++;
		transcript_count_hidden(t, slide);
		return;
	}
	if (t->doc->page_count == 1)
		fact_offer_node(&t->doc->title, node_find(slide, TAG_H2));
	node_insert(t->tree.body, slide, NULL);
}
