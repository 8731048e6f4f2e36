#include "extract/page/facts.h"

#include "base/alloc.h"
#include "extract/common/text.h"
#include "extract/page/credits.h"

#define SCRIPTS_MAX 16
#define ITEMS_MAX 64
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
	{ FACT_PUBLISHER, RANK_WEAK, "publisher" },
	{ FACT_PUBLISHER, RANK_WEAK, "dc.publisher" },
	{ FACT_AUTHOR, RANK_META, "author" },
	{ FACT_AUTHOR, RANK_WEAK, "article:author" },
	{ FACT_AUTHOR, RANK_WEAK, "citation_author" },
	{ FACT_AUTHOR, RANK_WEAK, "dc.creator" },
	{ FACT_AUTHOR, RANK_WEAK, "dcterms.creator" },
	{ FACT_AUTHOR, RANK_WEAK, "byl" },
	{ FACT_AUTHOR, RANK_WEAK, "parsely-author" },
	{ FACT_AUTHOR, RANK_WEAK, "sailthru.author" },
	{ FACT_PUBLISHED, RANK_META, "article:published_time" },
	{ FACT_PUBLISHED, RANK_WEAK, "citation_publication_date" },
	{ FACT_PUBLISHED, RANK_WEAK, "citation_date" },
	{ FACT_PUBLISHED, RANK_WEAK, "date" },
	{ FACT_PUBLISHED, RANK_WEAK, "pubdate" },
	{ FACT_PUBLISHED, RANK_WEAK, "dc.date" },
	{ FACT_PUBLISHED, RANK_WEAK, "dcterms.created" },
	{ FACT_PUBLISHED, RANK_WEAK, "dcterms.issued" },
	{ FACT_PUBLISHED, RANK_WEAK, "dcterms.date" },
	{ FACT_PUBLISHED, RANK_WEAK, "dc.date.issued" },
	{ FACT_PUBLISHED, RANK_WEAK, "dc.date.created" },
	{ FACT_PUBLISHED, RANK_WEAK, "parsely-pub-date" },
	{ FACT_PUBLISHED, RANK_WEAK, "sailthru.date" },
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

bool facts_want(const struct facts *facts, enum fact fact, enum fact_rank rank)
{
	if (fact != FACT_AUTHOR || rank > facts->ranks[fact])
		return rank > facts->ranks[fact];
	return !facts->authors[rank];
}

void facts_offer(struct facts *facts, enum fact fact, enum fact_rank rank, struct span value)
{
	struct date date;

	/* An author's profile is not an author. */
	if (!facts_want(facts, fact, rank) || (fact == FACT_AUTHOR && span_find(value, "://")))
		return;

	AUTO_FREE char *text = text_to_fact(value);

	if (!text)
		return;
	if (fact == FACT_AUTHOR)
		facts->authors[rank] = xstrdup(text);
	if (fact == FACT_PUBLISHED &&
	    (++facts->items_tried > ITEMS_MAX ||
	     !date_read(span_of(text), facts->values[FACT_LANGUAGE], &date)))
		rank = RANK_UNREADABLE;
	if (rank > facts->ranks[fact]) {
		free(facts->values[fact]);
		facts->values[fact] = TAKE(text);
		facts->ranks[fact] = (uint8_t)rank;
	}
}

/* Dublin Core is written both as "dc.date" and as "dc:date". */
static bool is_meta_name(struct span name, const char *known)
{
	for (size_t i = 0; i < name.len; i++)
		if (!known[i] || (ascii_lower(name.data[i]) != known[i] &&
				  !(name.data[i] == ':' && known[i] == '.')))
			return false;
	return !known[name.len];
}

/* Each publishing system has its own spelling: "publishdate", "published_at", "x:publicationTime".
 */
static bool names_publication_day(struct span name)
{
	return text_mentions(name, "publi") && text_mentions(name, "date time _at") &&
	       !text_mentions(name, "updat modif last");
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
			if (is_meta_name(*name, meta_names[i].name))
				facts_offer(facts, meta_names[i].fact, meta_names[i].rank,
					    node_attribute(meta, ATTR_CONTENT));
	if (!facts->values[FACT_PUBLISHED] &&
	    names_publication_day(names[0].len ? names[0] : names[1]))
		facts_offer(facts, FACT_LIKELY_DAY, RANK_WEAK, node_attribute(meta, ATTR_CONTENT));
}

static void offer_item(struct facts *facts, enum fact fact, const struct node *item)
{
	AUTO(buf) struct buf text = { 0 };

	if (!facts_want(facts, fact, RANK_MICRODATA) || ++facts->items_tried > ITEMS_MAX ||
	    story_is_in_comment(item))
		return;
	for (const struct node *at = item; fact == FACT_AUTHOR && at; at = node_walk(at, item)) {
		if (span_equals(node_attribute(at, ATTR_ITEMPROP), "name")) {
			item = at;
			break;
		}
	}
	facts_offer(facts, fact, RANK_MICRODATA, node_attribute(item, ATTR_CONTENT));
	facts_offer(facts, fact, RANK_MICRODATA, node_attribute_named(item, "datetime"));
	if (item->tag == TAG_ABBR && fact != FACT_AUTHOR)
		facts_offer(facts, fact, RANK_MICRODATA, node_attribute_named(item, "title"));
	if (node_is_small(item, ITEM_MAX_BYTES)) {
		node_add_text(&text, item);
		facts_offer(facts, fact, RANK_MICRODATA,
			    fact == FACT_AUTHOR ? byline_without_lead(buf_span(&text))
						: buf_span(&text));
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
	if (has_word(properties, "dateCreated") && !facts->values[FACT_PUBLISHED] &&
	    ++facts->items_tried <= ITEMS_MAX && !story_is_in_comment(element))
		facts_offer(facts, FACT_LIKELY_DAY, RANK_WEAK,
			    element->tag == TAG_TIME ? node_attribute_named(element, "datetime")
						     : node_attribute(element, ATTR_CONTENT));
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
		if (node_is_json_ld(at) && at->first_child && script_count < SCRIPTS_MAX)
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
	FOR_EACH(author, facts->authors)
		free(*author);
	*facts = (struct facts){ 0 };
}
