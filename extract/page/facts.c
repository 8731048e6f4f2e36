#include "extract/page/facts.h"

#include "extract/common/text.h"

#define SCRIPTS_MAX 16
/* An element with more text than this is an author's biography, not a name. */
#define ITEM_MAX_BYTES 120

static const struct {
	enum fact fact;
	enum fact_rank rank;
	const char *name;
} meta_names[] = {
	{ FACT_SOCIAL_TITLE, RANK_META, "og:title" },
	{ FACT_SOCIAL_TITLE, RANK_WEAK, "twitter:title" },
	{ FACT_SITE, RANK_META, "og:site_name" },
	{ FACT_SITE, RANK_WEAK, "application-name" },
	{ FACT_AUTHOR, RANK_META, "author" },
	{ FACT_AUTHOR, RANK_WEAK, "article:author" },
	{ FACT_AUTHOR, RANK_WEAK, "citation_author" },
	{ FACT_AUTHOR, RANK_WEAK, "dc.creator" },
	{ FACT_AUTHOR, RANK_WEAK, "dcterms.creator" },
	{ FACT_PUBLISHED, RANK_META, "article:published_time" },
	{ FACT_PUBLISHED, RANK_WEAK, "citation_publication_date" },
	{ FACT_PUBLISHED, RANK_WEAK, "citation_date" },
	{ FACT_PUBLISHED, RANK_WEAK, "date" },
	{ FACT_PUBLISHED, RANK_WEAK, "pubdate" },
	{ FACT_PUBLISHED, RANK_WEAK, "dc.date" },
	{ FACT_PUBLISHED, RANK_WEAK, "dcterms.created" },
	{ FACT_PUBLISHED, RANK_WEAK, "dcterms.issued" },
	{ FACT_UPDATED, RANK_META, "article:modified_time" },
	{ FACT_UPDATED, RANK_WEAK, "og:updated_time" },
	{ FACT_UPDATED, RANK_WEAK, "last-modified" },
	{ FACT_UPDATED, RANK_WEAK, "dcterms.modified" },
	{ FACT_DESCRIPTION, RANK_META, "description" },
	{ FACT_DESCRIPTION, RANK_JSON_LD, "og:description" },
	{ FACT_DESCRIPTION, RANK_WEAK, "twitter:description" },
	{ FACT_LANGUAGE, RANK_MICRODATA, "content-language" },
	{ FACT_LANGUAGE, RANK_WEAK, "og:locale" },
	{ FACT_CANONICAL_URL, RANK_WEAK, "og:url" },
};

void facts_offer(struct facts *facts, enum fact fact, enum fact_rank rank, struct span value)
{
	/* An author's profile is not an author. */
	if (rank <= facts->ranks[fact] || (fact == FACT_AUTHOR && span_find(value, "://")))
		return;

	char *text = text_to_fact(value);

	if (text) {
		free(facts->values[fact]);
		facts->values[fact] = text;
		facts->ranks[fact] = (uint8_t)rank;
	}
}

static void read_meta(struct facts *facts, const struct node *meta)
{
	struct span names[] = { node_attribute(meta, ATTR_NAME),
				node_attribute(meta, ATTR_PROPERTY),
				node_attribute_named(meta, "http-equiv") };

	if (span_equals_nocase(names[0], "robots")) {
		struct span wishes = node_attribute(meta, ATTR_CONTENT);
		bool is_none = span_equals_nocase(span_trim(wishes), "none");

		facts->is_noindex |= is_none || text_mentions(wishes, "noindex");
	}
	FOR_EACH(name, names)
		for (size_t i = 0; name->len && i < LENGTH(meta_names); i++)
			if (ascii_lower(name->data[0]) == meta_names[i].name[0] &&
			    span_equals_nocase(*name, meta_names[i].name))
				facts_offer(facts, meta_names[i].fact, meta_names[i].rank,
					    node_attribute(meta, ATTR_CONTENT));
}

static void offer_item(struct facts *facts, enum fact fact, const struct node *item)
{
	AUTO(buf) struct buf text = { 0 };

	if (facts->ranks[fact] >= RANK_MICRODATA)
		return;
	for (const struct node *at = item; fact == FACT_AUTHOR && at; at = node_walk(at, item)) {
		if (span_equals(node_attribute(at, ATTR_ITEMPROP), "name")) {
			item = at;
			break;
		}
	}
	facts_offer(facts, fact, RANK_MICRODATA, node_attribute(item, ATTR_CONTENT));
	facts_offer(facts, fact, RANK_MICRODATA, node_attribute_named(item, "datetime"));
	if (node_text_size(item, ITEM_MAX_BYTES) < ITEM_MAX_BYTES) {
		node_add_text(&text, item);
		facts_offer(facts, fact, RANK_MICRODATA, buf_span(&text));
	}
}

static void read_microdata(struct facts *facts, const struct node *element)
{
	struct span properties = node_attribute(element, ATTR_ITEMPROP);

	if (!properties.len)
		return;
	if (has_word(properties, "author"))
		offer_item(facts, FACT_AUTHOR, element);
	if (has_word(properties, "datePublished"))
		offer_item(facts, FACT_PUBLISHED, element);
	if (has_word(properties, "dateModified"))
		offer_item(facts, FACT_UPDATED, element);
}

static void read_element(struct facts *facts, const struct node *element)
{
	if (element->tag == TAG_META)
		read_meta(facts, element);
	else if (element->tag == TAG_TITLE && element->first_child)
		facts_offer(facts, FACT_TITLE, RANK_META, node_text(element->first_child));
	else if (element->tag == TAG_BASE)
		facts_offer(facts, FACT_BASE_URL, RANK_META, node_attribute(element, ATTR_HREF));
	else if (element->tag == TAG_LINK &&
		 span_equals_nocase(node_attribute(element, ATTR_REL), "canonical"))
		facts_offer(facts, FACT_CANONICAL_URL, RANK_META,
			    node_attribute(element, ATTR_HREF));
	read_microdata(facts, element);
}

void facts_read(struct facts *facts, const struct tree *tree)
{
	struct span scripts[SCRIPTS_MAX];
	size_t script_count = 0;

	facts_offer(facts, FACT_LANGUAGE, RANK_META, node_attribute(tree->root, ATTR_LANG));
	for (const struct node *at = tree->root; at; at = node_walk(at, tree->root)) {
		if (at->attribute_count || at->tag == TAG_TITLE)
			read_element(facts, at);
		if (at->tag == TAG_SCRIPT && at->first_child && script_count < SCRIPTS_MAX &&
		    span_starts_nocase(node_attribute(at, ATTR_TYPE), "application/ld+json"))
			scripts[script_count++] = node_text(at->first_child);
	}
	/* Last, because it is slow to parse and often has nothing to add. */
	for (size_t i = 0; i < script_count; i++)
		facts_read_json_ld(facts, scripts[i]);
}

void facts_release(struct facts *facts)
{
	FOR_EACH(value, facts->values)
		free(*value);
	*facts = (struct facts){ 0 };
}
