#include "extract/documents/ooxml/docx_lists.h"

#include "base/alloc.h"

/* A list takes about as much memory as this many nodes. */
#define LIST_COST_NODES 32

/* Lists that share a definition share its count, so a new one must ask to start again. */
struct word_list {
	struct list_level levels[LIST_LEVELS];
	struct span styles[LIST_LEVELS]; /* the id of the paragraph style tied to each level */
	bool must_restart[LIST_LEVELS];
	size_t count; /* a position in `counts` */
};

void word_lists_read(struct word_lists *lists, const struct ooxml_part *document)
{
	ooxml_part_open_kind(&lists->part, document, "numbering");
	node_map_fill(&lists->instances, lists->part.top, "w:num", "numId");
	node_map_fill(&lists->definitions, lists->part.top, "w:abstractNum", "abstractNumId");
}

void word_lists_release(struct word_lists *lists)
{
	ooxml_part_release(&lists->part);
	span_map_release(&lists->instances);
	span_map_release(&lists->definitions);
	span_map_release(&lists->list_numbers);
	span_map_release(&lists->count_numbers);
	free(lists->lists);
	free(lists->counts);
	buf_release(&lists->label);
}

static void read_level(struct word_list *list, const struct node *element, int64_t level)
{
	struct span format = xml_value(element, "w:numFmt");
	int64_t restarted_by = xml_value_number(element, "w:lvlRestart", level);

	if (!format.len)
		format = xml_value(element, "mc:AlternateContent/mc:Fallback/w:numFmt");
	list->styles[level] = xml_value(element, "w:pStyle");
	list->levels[level] = (struct list_level){
		.format = format,
		.pattern = xml_value(element, "w:lvlText"),
		.start = xml_value_number(element, "w:start", 0),
		.kept_levels = level - restarted_by,
		.indent_twips = word_indent_twips(xml_at(element, "w:pPr"), 0),
		.is_legal = xml_is_on(element, "w:isLgl"),
	};
}

static int64_t level_of(const struct node *element)
{
	return list_level_clamp(xml_number(element, "ilvl", 0));
}

static const struct node *definition_of(const struct word_lists *lists, struct span id)
{
	return node_map_get(&lists->definitions,
			    xml_value(node_map_get(&lists->instances, id), "w:abstractNumId"));
}

static size_t count_for(struct word_lists *lists, const struct node *definition)
{
	size_t *number =
		span_map_add(&lists->count_numbers, xml_attribute(definition, "abstractNumId"));

	if (!*number) {
		*number = lists->count_numbers.count;
		lists->counts = xgrow(lists->counts, &lists->count_capacity, *number - 1,
				      sizeof(*lists->counts));
		lists->counts[*number - 1] = (struct list_count){ 0 };
	}
	return *number - 1;
}

static void read_list(struct word_list *list, const struct node *definition,
		      const struct node *instance)
{
	const struct node *element = xml_at(definition, "w:lvl");

	for (int i = 0; element && i < 4 * LIST_LEVELS; i++, element = element->next)
		if (xml_is(element, "w:lvl"))
			read_level(list, element, level_of(element));
	FOR_EACH_NAMED(override, instance, "w:lvlOverride") {
		int64_t level = level_of(override);

		if (xml_at(override, "w:lvl"))
			read_level(list, xml_at(override, "w:lvl"), level);
		list->levels[level].start =
			xml_value_number(override, "w:startOverride", list->levels[level].start);
		list->must_restart[level] = xml_at(override, "w:startOverride");
	}
}

static struct word_list *list_of(struct word_lists *lists, struct word_styles *styles,
				 struct span id)
{
	size_t number = number_map_get(&lists->list_numbers, id);

	if (number)
		return &lists->lists[number - 1];

	const struct node *definition = definition_of(lists, id);
	struct span link = xml_value(definition, "w:numStyleLink");

	if (link.len)
		definition = definition_of(lists, word_style_of(styles, link).list_id);
	if (!definition || !transcript_spend(lists->part.t, LIST_COST_NODES, 0))
		return NULL;
	number = lists->list_numbers.count;
	/* The key has to outlive the part in which the paragraph is. */
	*span_map_add(&lists->list_numbers,
		      xml_attribute(node_map_get(&lists->instances, id), "numId")) = number + 1;
	lists->lists = xgrow(lists->lists, &lists->list_capacity, number, sizeof(*lists->lists));
	lists->lists[number] = (struct word_list){ .count = count_for(lists, definition) };
	read_list(&lists->lists[number], definition, node_map_get(&lists->instances, id));
	return &lists->lists[number];
}

void word_lists_count(struct word_lists *lists, struct word_styles *styles,
		      struct word_style *paragraph)
{
	struct word_list *list =
		paragraph->list_id.len ? list_of(lists, styles, paragraph->list_id) : NULL;
	struct item_place *place = &paragraph->form.place;
	struct span style = paragraph->list_style;

	if (!list || span_equals(paragraph->list_id, "0"))
		return;
	for (int64_t level = 0; level < LIST_LEVELS && style.len; level++)
		if (span_same(list->styles[level], style))
			place->level = level;
	if (TAKE(list->must_restart[place->level]))
		list_count_restart(&lists->counts[list->count], place->level,
				   list->levels[place->level].start);
	place->list = (int64_t)list->count;
	list_count_item(&lists->counts[list->count], list->levels, &paragraph->form, &lists->label);
}
