/* SmartArt's data is a set of points and of links between them, which make a nested list. */
#include "base/alloc.h"
#include "extract/documents/common/flow.h"
#include "extract/documents/ooxml/drawing.h"

struct point {
	const struct node *element;
	size_t parent; /* a position plus one, or 0 */
	int64_t order;
	bool is_written;
};

struct diagram {
	const struct ooxml_part *part;
	struct point *points, **by_parent;
	size_t count;
	size_t *first_child; /* in by_parent, plus one; indexed as `parent` is */
};

static int compare_points(const void *left, const void *right)
{
	const struct point *a = *(struct point *const *)left, *b = *(struct point *const *)right;

	if (a->parent != b->parent)
		return a->parent > b->parent ? 1 : -1;
	return a->order != b->order ? (a->order > b->order ? 1 : -1) : (a > b) - (a < b);
}

static void add_point(struct diagram *diagram, struct point *point, struct node *list, int depth)
{
	struct transcript *t = diagram->part->t;
	size_t number = (size_t)(point - diagram->points) + 1;

	if (point->is_written)
		return;
	point->is_written = true;

	struct node *item = transcript_add(t, NULL, TAG_LI);

	drawing_add_text(diagram->part, item, xml_at(point->element, "dgm:t"),
			 (struct text_styles){ 0 });
	if (node_shows_something(item)) {
		node_insert(list, item, NULL);
		list = transcript_add(t, item, TAG_UL);
	}
	for (size_t i = diagram->first_child[number];
	     i && i <= diagram->count && depth < LIST_LEVELS &&
	     diagram->by_parent[i - 1]->parent == number;
	     i++)
		add_point(diagram, diagram->by_parent[i - 1], list, depth + 1);
}

static void read_links(struct diagram *diagram, const struct span_map *by_id)
{
	FOR_EACH_NAMED(link, xml_at(diagram->part->top, "dgm:cxnLst"), "dgm:cxn") {
		struct span type = xml_attribute(link, "type");
		size_t child = number_map_get(by_id, xml_attribute(link, "destId"));

		if (child && (!type.len || span_equals(type, "parOf"))) {
			diagram->points[child - 1].parent =
				number_map_get(by_id, xml_attribute(link, "srcId"));
			diagram->points[child - 1].order = xml_number(link, "srcOrd", 0);
		}
	}
}

void diagram_add(const struct ooxml_part *data, struct node *parent)
{
	AUTO(span_map) struct span_map by_id = { 0 };
	AUTO_FREE struct point *points = NULL;
	size_t count = 0, capacity = 0;

	FOR_EACH_NAMED(element, xml_at(data->top, "dgm:ptLst"), "dgm:pt") {
		points = xgrow(points, &capacity, count, sizeof(*points));
		points[count++] = (struct point){ element };
		if (xml_attribute(element, "modelId").len)
			*span_map_add(&by_id, xml_attribute(element, "modelId")) = count;
	}
	if (!count)
		return;

	AUTO_FREE struct point **by_parent = xcalloc(count, sizeof(*by_parent));
	AUTO_FREE size_t *first_child = xcalloc(count + 1, sizeof(*first_child));
	struct diagram diagram = { data, points, by_parent, count, first_child };
	struct node *list = transcript_add(data->t, parent, TAG_UL);

	read_links(&diagram, &by_id);
	for (size_t i = 0; i < count; i++)
		by_parent[i] = &points[i];
	sort_array(by_parent, count, sizeof(*by_parent), compare_points);
	for (size_t i = count; i > 0; i--)
		first_child[by_parent[i - 1]->parent] = i;
	/* The roots come first. What they do not reach, in a ring or too deep, follows. */
	for (size_t i = 0; i < count; i++)
		add_point(&diagram, by_parent[i], list, 0);
}
