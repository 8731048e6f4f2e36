/* Authors and dates from schema.org's JSON-LD. Only the page's own items count, not its reviews. */
#include "base/alloc.h"
#include "base/json.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/html/entities.h"
#include "extract/page/site.h"

#define JSON_MAX_BYTES (256 * KIB)
#define AUTHORS_MAX 16
#define ITEMS_MAX 64
#define AUTHOR_REACH_BYTES 200

DEFINE_AUTO_FREE(json_reader, struct json_tokener *, json_tokener_free)

static const struct {
	enum fact fact;
	const char *key;
} wanted[] = {
	{ FACT_AUTHOR, "author" },	     { FACT_PUBLISHER, "publisher" },
	{ FACT_PUBLISHED, "datePublished" }, { FACT_UPDATED, "dateModified" },
	{ FACT_DESCRIPTION, "description" },
};

static struct span string_of(json_object *value)
{
	struct span text =
		span_of(json_object_is_type(value, json_type_string) ? json_object_get_string(value)
								     : NULL);

	return utf8_is_valid(text) ? text : SPAN("");
}

/* Wherever JSON-LD takes a list it also takes a single value. */
static size_t count_of(json_object *list)
{
	return json_object_is_type(list, json_type_array) ? json_object_array_length(list)
							  : list != NULL;
}

static json_object *item_of(json_object *list, size_t index)
{
	return json_object_is_type(list, json_type_array) ? json_object_array_get_idx(list, index)
							  : list;
}

/* A value is a string, an item with a name, or the "@id" of such an item in the graph. */
static struct span name_of(json_object *value, json_object *graph)
{
	struct span id = string_of(json_member(value, "@id"));

	if (json_member(value, "name"))
		return string_of(json_member(value, "name"));
	for (size_t i = 0; id.len && i < count_of(graph); i++)
		if (span_equals(string_of(json_member(item_of(graph, i), "@id")), id.data))
			return string_of(json_member(item_of(graph, i), "name"));
	return string_of(value);
}

static void offer_values(struct facts *facts, enum fact fact, json_object *values,
			 json_object *graph)
{
	AUTO(buf) struct buf text = { 0 };

	for (size_t i = 0; i < MIN(count_of(values), fact == FACT_AUTHOR ? AUTHORS_MAX : 1); i++) {
		struct span name = name_of(item_of(values, i), graph);

		if (name.len && text.len)
			buf_add_string(&text, ", ");
		entities_decode(&text, name, true);
	}
	facts_offer(facts, fact, RANK_JSON_LD, buf_span(&text));
}

static void read_item(struct facts *facts, json_object *item, json_object *graph)
{
	struct span type = string_of(item_of(json_member(item, "@type"), 0));

	if (span_is_among_nocase(type, "comment review imageobject person organization website"))
		return;
	if (facts_want(facts, FACT_AUTHOR, RANK_JSON_LD))
		facts->author_is_organization = text_mentions(
			string_of(json_member(item_of(json_member(item, "author"), 0), "@type")),
			"organization");
	FOR_EACH(each, wanted)
		if (facts_want(facts, each->fact, RANK_JSON_LD))
			offer_values(facts, each->fact, json_member(item, each->key), graph);
}

/* Tells without parsing whether the name is likely to be that of the author. */
static bool names_author(struct span json, const char *name)
{
	const char *key = span_find(json, "\"author\"");
	struct span rest =
		span_first(span_after(json, (size_t)(key - json.data)), AUTHOR_REACH_BYTES);

	return span_find(span_cut(&rest, '}'), name);
}

static bool may_add_anything(const struct facts *facts, struct span json)
{
	const char *author = facts->values[FACT_AUTHOR];

	FOR_EACH(each, wanted)
		if (each->fact != FACT_PUBLISHER && facts->ranks[each->fact] < RANK_JSON_LD &&
		    span_find(json, each->key))
			return true;
	/* The author that a meta element gives may be the site, or its publisher. */
	return author && !facts->authors[RANK_JSON_LD] && span_find(json, "\"author\"") &&
	       (site_is_mentioned(facts, span_of(author)) || !names_author(json, author));
}

static json_object *parse(struct span json)
{
	AUTO(json_reader) struct json_tokener *reader = allocated(json_tokener_new());

	return json_tokener_parse_ex(reader, json.data, (int)json.len);
}

void facts_read_json_ld(struct facts *facts, struct span json)
{
	if (json.len > JSON_MAX_BYTES || !may_add_anything(facts, json))
		return;

	AUTO(json) json_object *root = parse(json);
	json_object *graph = json_member(root, "@graph") ? json_member(root, "@graph") : root;

	for (size_t i = 0; i < MIN(count_of(graph), ITEMS_MAX); i++) {
		read_item(facts, item_of(graph, i), graph);
		read_item(facts, json_member(item_of(graph, i), "mainEntity"), graph);
	}
}

/* Events and places have the same property, for the price of admission. */
static bool any_is_paid(json_object *items)
{
	for (size_t i = 0; i < MIN(count_of(items), ITEMS_MAX); i++) {
		json_object *item = item_of(items, i);
		json_object *is_free = json_member(item, "isAccessibleForFree");
		struct span type = string_of(item_of(json_member(item, "@type"), 0));

		if (span_equals_nocase(span_of(json_object_get_string(is_free)), "false") &&
		    (!type.len ||
		     text_mentions(type, "article posting webpage creativework report")))
			return true;
		if (any_is_paid(json_member(item, "@graph")) ||
		    any_is_paid(json_member(item, "hasPart")) ||
		    any_is_paid(json_member(item, "mainEntity")))
			return true;
	}
	return false;
}

bool json_ld_is_paid(struct span json)
{
	if (json.len > JSON_MAX_BYTES || !span_find(json, "isAccessibleForFree"))
		return false;

	AUTO(json) json_object *root = parse(json);

	return any_is_paid(root);
}

/* json-c asks the kernel for its hash seed when it stores its first key. */
void facts_init(void)
{
	json_object_put(json_tokener_parse("{\"a\": 0.5}"));
}
