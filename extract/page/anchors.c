#include "extract/page/anchors.h"

#include "base/document.h"
#include "extract/common/span_map.h"

#define ID_MAX_BYTES 200
#define NEAR_NODES_MAX 16

struct listing {
	struct buf lines, ids; /* the second are those of the line in hand */
	struct span_map seen;
	struct span_map by_element; /* from its address to its place's number */
};

static void listing_release(struct listing *listing)
{
	buf_release(&listing->lines);
	buf_release(&listing->ids);
	span_map_release(&listing->seen);
	span_map_release(&listing->by_element);
}
DEFINE_AUTO_RELEASE(listing)

static void add_id(struct listing *listing, const struct node *node)
{
	struct span id = node_is_text(node) ? SPAN("") : element_id(node), word;

	if (id.len <= ID_MAX_BYTES && next_word(&id, &word) && !id.len &&
	    !(*span_map_add(&listing->seen, word))++)
		buf_addf(&listing->ids, "%.*s ", SPAN_ARGS(word));
}

static void end_line(struct listing *listing, const struct place *place)
{
	if (listing->ids.len)
		buf_addf(&listing->lines, "%s\t\t%c %zu %zu\n", listing->ids.data, place->kind,
			 place->start, place->end);
	buf_set_len(&listing->ids, 0);
}

/* An id lies on a heading or term, on an element in it, or on an empty one before it. */
static void add_own_ids(struct listing *listing, const struct node *element)
{
	const struct node *at = element;

	for (int i = 0; at && i < NEAR_NODES_MAX; i++, at = node_walk(at, element))
		add_id(listing, at);
	at = node_previous_solid(element);
	for (int i = 0; at && !node_is_text(at) && !at->first_child && i < NEAR_NODES_MAX;
	     i++, at = node_previous_solid(at))
		add_id(listing, at);
}

static struct span address_of(const struct node *const *element)
{
	return (struct span){ (const char *)element, sizeof(void *) };
}

static const struct place *place_around(const struct listing *listing, const struct places *places,
					const struct node *node)
{
	for (int i = 0; node && i < NEAR_NODES_MAX; i++, node = node->parent) {
		size_t number = span_map_get(&listing->by_element, address_of(&node));

		if (number)
			return &places->items[number - 1];
	}
	return NULL;
}

/* What names a section goes first, since the list has a limit. */
static bool names_section(const struct place *place)
{
	return place->kind == PLACE_HEADING ||
	       (place->kind == PLACE_TERM && place->end > place->start);
}

static void add_sections(struct listing *listing, const struct places *places)
{
	for (size_t i = 0; i < places->count; i++) {
		const struct place *place = &places->items[i];

		*span_map_add(&listing->by_element, address_of(&place->element)) = i + 1;
		if (names_section(place))
			add_own_ids(listing, place->element);
		else if (i + 1 < places->count && place[1].kind == PLACE_HEADING &&
			 place[1].start == place->start && place->kind == PLACE_BLOCK)
			add_id(listing, place->element);
		end_line(listing, place);
	}
}

char *anchors_list(const struct node *body, const struct places *places)
{
	AUTO(listing) struct listing listing = { .lines.ceiling = ANCHORS_MAX_BYTES };

	add_sections(&listing, places);
	for (const struct node *at = body; at && places->count && !listing.lines.overflowed;
	     at = node_walk_shown(at, body)) {
		add_id(&listing, at);

		const struct place *place =
			listing.ids.len ? place_around(&listing, places, at) : NULL;

		if (place)
			end_line(&listing, place);
		buf_set_len(&listing.ids, 0);
	}
	return listing.lines.len ? buf_detach(&listing.lines) : NULL;
}
