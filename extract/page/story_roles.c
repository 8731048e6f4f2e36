#include "extract/page/story_roles.h"

#include "extract/common/text.h"

#define NAMES_MAX_BYTES 120
#define ANCESTORS_MAX 12
#define ROLES_OF_BOXES (ROLE_FOREIGN | ROLE_COMMENTS | ROLE_ASIDE)

#define STEM(text, roles)                                                                          \
	{                                                                                          \
		text, sizeof(text) - 1, roles                                                      \
	}

/* How the words of a class start, by their first letters. The first that fits holds. */
static const struct stem {
	const char *text;
	size_t len;
	unsigned roles;
} stems[] = {
	STEM("auteur", ROLE_BYLINE),
	STEM("authorit", 0),
	STEM("authoriz", 0),
	STEM("author", ROLE_BYLINE),
	STEM("autoref", 0),
	STEM("autoriz", 0),
	STEM("autor", ROLE_BYLINE),
	STEM("breadcrumb", ROLE_FOREIGN),
	STEM("byline", ROLE_BYLINE),
	STEM("caption", ROLE_FOREIGN),
	STEM("categor", ROLE_TOPIC),
	STEM("changed", ROLE_UPDATED),
	STEM("clock", ROLE_FOREIGN),
	STEM("coment", ROLE_COMMENTS),
	STEM("comment", ROLE_COMMENTS),
	STEM("created", ROLE_PUBLISHED),
	STEM("date", ROLE_DATE),
	STEM("datum", ROLE_DATE),
	STEM("descri", ROLE_TOPIC),
	STEM("disqus", ROLE_COMMENTS),
	STEM("event", ROLE_FOREIGN),
	STEM("fecha", ROLE_DATE),
	STEM("info", ROLE_DETAILS),
	STEM("kommentar", ROLE_COMMENTS),
	STEM("lastmod", ROLE_UPDATED),
	STEM("masthead", ROLE_FOREIGN),
	STEM("meta", ROLE_DETAILS),
	STEM("modif", ROLE_UPDATED),
	STEM("popular", ROLE_FOREIGN),
	STEM("postdate", ROLE_PUBLISHED),
	STEM("posted", ROLE_PUBLISHED),
	STEM("postmeta", ROLE_DETAILS),
	STEM("pubdate", ROLE_PUBLISHED),
	STEM("publish", ROLE_PUBLISHED),
	STEM("pubtime", ROLE_PUBLISHED),
	STEM("recent", ROLE_FOREIGN),
	STEM("recommend", ROLE_FOREIGN),
	STEM("related", ROLE_FOREIGN),
	STEM("replies", ROLE_COMMENTS),
	STEM("reviews", ROLE_COMMENTS),
	STEM("sidebar", ROLE_ASIDE),
	STEM("submitted", ROLE_DETAILS),
	STEM("testimonial", ROLE_FOREIGN),
	STEM("time", ROLE_DATE),
	STEM("today", ROLE_FOREIGN),
	STEM("topbar", ROLE_FOREIGN),
	STEM("update", ROLE_UPDATED),
	STEM("writer", ROLE_BYLINE),
};

static unsigned roles_of_word(struct span word)
{
	static const struct stem *by_letter[128];
	char first = ascii_lower(word.data[0]);

	if (!by_letter['a'])
		for (size_t i = LENGTH(stems); i--;)
			by_letter[(int)stems[i].text[0]] = &stems[i];
	for (const struct stem *stem = by_letter[(int)first];
	     stem && stem < stems + LENGTH(stems) && stem->text[0] == first; stem++)
		if (word.len >= stem->len && ascii_lower(word.data[1]) == stem->text[1] &&
		    strncasecmp(word.data, stem->text, stem->len) == 0)
			return stem->roles;
	return 0;
}

/* Words end at anything but a letter, and before a capital. */
static unsigned roles_of_names(struct span names)
{
	unsigned roles = 0;

	names = span_first(names, NAMES_MAX_BYTES);
	for (size_t start = 0, end; start < names.len; start = end) {
		end = start + 1;
		if (!ascii_is_alpha(names.data[start]))
			continue;
		while (end < names.len && names.data[end] >= 'a' && names.data[end] <= 'z')
			end++;

		unsigned own =
			end - start >= 4
				? roles_of_word((struct span){ names.data + start, end - start })
				: 0;

		if (own && !span_ends(span_first(names, start), "no-"))
			roles |= own;
	}
	return roles;
}

static unsigned roles_of_link(const struct node *link)
{
	struct span href = node_attribute(link, ATTR_HREF);

	if (has_word(node_attribute(link, ATTR_REL), "author") ||
	    (href.len && (span_find(href, "/aut") || span_find(href, "?aut")) &&
	     text_mentions(href, "/author/ /authors/ /autor/ /autoren/ /autores/ /auteur/ "
				 "/auteurs/ ?author=")))
		return ROLE_LINK | ROLE_BYLINE | ROLE_NAME;
	return ROLE_LINK;
}

static unsigned roles_of_tag(const struct node *element)
{
	switch (element->tag) {
	case TAG_A:
		return roles_of_link(element);
	case TAG_TIME:
		return ROLE_DATE;
	case TAG_ADDRESS:
		return ROLE_DETAILS;
	case TAG_ASIDE:
		return ROLE_ASIDE;
	case TAG_TD:
		return ROLE_CELL;
	case TAG_NAV:
	case TAG_FIGCAPTION:
	case TAG_BLOCKQUOTE:
	case TAG_PRE:
	case TAG_CODE:
		return ROLE_FOREIGN;
	default:
		return node_is(element, IS_HEADING) ? ROLE_HEADING : 0;
	}
}

unsigned story_roles_of(const struct node *element, unsigned outer)
{
	struct span classes = span_first(node_attribute(element, ATTR_CLASS), NAMES_MAX_BYTES);
	unsigned roles = roles_of_names(classes) |
			 roles_of_names(node_attribute(element, ATTR_ID)) |
			 roles_of_names(node_attribute(element, ATTR_ITEMPROP));

	if ((roles & ~ROLES_OF_BOXES) && !node_is_small(element, CARD_MAX_BYTES))
		roles &= ROLES_OF_BOXES;
	/* hAtom demands this class, so it is put on a page's only date. */
	if ((roles & ROLE_UPDATED) && (roles & (ROLE_DATE | ROLE_PUBLISHED)) &&
	    has_word(classes, "updated"))
		roles &= ~ROLE_UPDATED;
	if (((roles | outer) & ROLE_BYLINE) &&
	    (has_word(classes, "fn") || text_mentions(classes, "name")))
		roles |= ROLE_NAME;
	return roles | roles_of_tag(element);
}

bool story_is_in_comment(const struct node *element)
{
	for (int i = 0; element && element->tag != TAG_BODY && i < ANCESTORS_MAX;
	     i++, element = element->parent) {
		struct span type =
			span_first(node_attribute(element, ATTR_ITEMTYPE), NAMES_MAX_BYTES);

		/* The nearest item is the one that a property belongs to. */
		if (type.len && !text_mentions(type, "person organization"))
			return text_mentions(type, "comment answer") ||
			       (span_ends(type, "/Review") &&
				node_attribute(element, ATTR_ITEMPROP).len);
		if ((element->tag == TAG_LI || element->tag == TAG_DIV) &&
		    has_word(span_first(node_attribute(element, ATTR_CLASS), NAMES_MAX_BYTES),
			     "comment"))
			return true;
	}
	return false;
}
