#include "extract/content/marks.h"

#include "extract/content/hash.h"

#define WORD_FULL_BITS 56
#define KEYWORD_BITS 11
/* Lists of utility classes run to kilobytes, and what names an element comes first. */
#define NAME_MAX_BYTES 160
#define MARKS_OF_ITEM_TYPES (NAMED_FORUM | NAMED_POST | NAMED_COMMENT | NAMED_REVIEW)

static const struct {
	enum mark mark;
	const char *words;
} vocabulary[] = {
	{ NAMED_MENU, "nav navbar navigation navheader navfooter navbox navlinks subnav topnav "
		      "sidenav mainnav menu menubar mainmenu submenu megamenu breadcrumb crumbs "
		      "pagination pager toolbar skip" },
	{ NAMED_HEADER, "header masthead topbar banner tagline logo" },
	{ NAMED_FOOTER, "footer foot copyright colophon legal disclaimer" },
	{ NAMED_SIDEBAR, "sidebar aside rail sphinxsidebar" },
	{ NAMED_CONTENTS, "toc" },
	{ NAMED_BODY, "content body main inhalt contenu contenido" },
	{ NAMED_STORY,
	  "article articlebody entry story prose markdown richtext wysiwyg rte artikel" },
	{ NAMED_TEXT, "text txt texte texto paragraph para copy editor" },
	{ NAMED_SUMMARY, "standfirst lead lede intro dek deck subtitle subhead subheadline summary "
			 "abstract description desc chapo bajada entradilla vorspann perex" },
	{ NAMED_TITLE, "title headline heading hed tit titel titre titulo hero" },
	{ NAMED_POST, "post postbit postbody postmsg postcontent message answer answers "
		      "suggestedanswer acceptedanswer reply replies" },
	{ NAMED_FORUM, "forum forums thread topic question discussion qapage" },
	{ NAMED_COMMENT,
	  "comment comments commentlist comtr disqus respond kommentar comentario cmt" },
	{ NAMED_REVIEW, "review reviews rating ratings testimonial" },
	{ NAMED_RELATED,
	  "related relatedposts recommended recirc popular trending similar latest "
	  "recent upsell outbrain taboola readmore recommendation relacionadas yarpp" },
	{ NAMED_SHARE, "share shares sharing sharedaddy sharebar social socials addtoany addthis "
		       "feedback helpful" },
	{ NAMED_NOTICE, "cookie cookies consent gdpr onetrust modal popup overlay drawer" },
	{ NAMED_PROMOTION, "ad ads advert advertisement adsbygoogle sponsor sponsored promo "
			   "newsletter subscribe subscription signup cta paywall" },
	{ NAMED_AUTHOR, "author authors byline user username hnuser poster creator member "
			"nickname profile bio" },
	{ NAMED_DETAILS,
	  "meta metadata date time timestamp published tags categories tag category postmeta" },
	{ NAMED_SIGNATURE, "signature sig" },
	{ NAMED_CARD, "card cards tile carousel slider swiper slick slide" },
	{ NAMED_TEASER, "teaser teasers excerpt snippet preview more next prev previous hot rank "
			"ranking most feed stream thumb thumbnail rec other" },
	{ NAMED_ITEM, "item items list listing grid results result loop" },
	{ NAMED_WIDGET, "widget widgets module box side right secondary" },
	{ NAMED_PRODUCT, "product products pdp price" },
	{ NAMED_SPECIFICATION,
	  "spec specs specification features feature detail details overview" },
	{ NAMED_SHOP, "cart shipping delivery returns payment checkout filter filters facet facets "
		      "sort wishlist variant swatch stock warranty" },
	{ NAMED_CONTROL, "btn button buttons login form search tooltip popover dropdown actions "
			 "tools alert notice error contact privacy" },
	{ NAMED_FOLD, "accordion tab tabs collapse collapsible panel toggle" },
	{ NAMED_MEDIA, "image img photo picture pic media video player embed figure twitter" },
	{ NAMED_REFERENCE, "doc docs docstring docblock javadoc jsdoc tsd api deprecation method" },
	{ NAMED_CAPTION, "caption credit credits gallery" },
	{ NAMED_NOTE,
	  "note notes footnote endnotes admonition callout warning tip faq faqs ingredients" },
};

static const struct {
	const char *name;
	uint64_t marks;
} roles[] = {
	{ "navigation", MARK_NAV },	 { "menu", MARK_NAV },
	{ "menubar", MARK_NAV },	 { "search", MARK_NAV },
	{ "banner", MARK_HEADER },	 { "contentinfo", MARK_FOOTER },
	{ "complementary", MARK_ASIDE }, { "main", MARK_MAIN },
	{ "article", MARK_ARTICLE },	 { "dialog", MARK_DIALOG },
	{ "alertdialog", MARK_DIALOG },	 { "heading", MARK_HEADING },
	{ "doc-toc", NAMED_CONTENTS },	 { "note", NAMED_NOTE },
	{ "doc-footnote", NAMED_NOTE },	 { "doc-endnotes", NAMED_NOTE },
};

static const uint64_t tag_marks[TAG_COUNT] = {
	[TAG_NAV] = MARK_NAV,	      [TAG_SEARCH] = MARK_NAV,	     [TAG_HEADER] = MARK_HEADER,
	[TAG_FOOTER] = MARK_FOOTER,   [TAG_ASIDE] = MARK_ASIDE,	     [TAG_MAIN] = MARK_MAIN,
	[TAG_ARTICLE] = MARK_ARTICLE, [TAG_FORM] = MARK_FORM,	     [TAG_DIALOG] = MARK_DIALOG,
	[TAG_FIGURE] = MARK_FIGURE,   [TAG_BLOCKQUOTE] = MARK_QUOTE, [TAG_UL] = MARK_LIST,
	[TAG_OL] = MARK_LIST,	      [TAG_DL] = MARK_LIST,	     [TAG_TABLE] = MARK_TABLE,
	[TAG_H1] = MARK_HEADING,      [TAG_H2] = MARK_HEADING,	     [TAG_H3] = MARK_HEADING,
	[TAG_H4] = MARK_HEADING,      [TAG_H5] = MARK_HEADING,	     [TAG_H6] = MARK_HEADING,
	[TAG_TIME] = NAMED_DETAILS,   [TAG_LABEL] = NAMED_CONTROL,   [TAG_BUTTON] = NAMED_CONTROL,
};

static struct keyword {
	uint64_t word;
	uint64_t marks;
} keywords[1 << KEYWORD_BITS];

static struct keyword *keyword_slot(uint64_t word)
{
	size_t slot = hash_slot(word, KEYWORD_BITS);

	while (keywords[slot].word && keywords[slot].word != word)
		slot = (slot + 1) % LENGTH(keywords);
	return &keywords[slot];
}

static bool is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

/*
 * Takes the next run of letters, which a capital after a small letter also ends, and returns its
 * first eight as a number. Returns 0 if there is none.
 */
static inline uint64_t next_name(struct span *rest)
{
	const char *at = rest->data, *end = at + rest->len;
	uint64_t word = 0;

	while (at < end && !ascii_is_alpha(*at))
		at++;
	for (; at < end && *at >= 'A' && *at <= 'Z'; at++)
		word = word >> WORD_FULL_BITS ? word : word << 8 | ascii_lower(*at);
	for (; at < end && is_lower(*at); at++)
		word = word >> WORD_FULL_BITS ? word : word << 8 | *at;
	*rest = (struct span){ at, end - at };
	return word;
}

void marks_init(void)
{
	static bool done;

	if (done)
		return;
	FOR_EACH(group, vocabulary) {
		for (struct span rest = span_of(group->words); rest.len;) {
			uint64_t word = next_name(&rest);

			*keyword_slot(word) = (struct keyword){ word, group->mark };
		}
	}
	done = true;
}

static uint64_t marks_of_names(struct span names)
{
	uint64_t marks = 0;

	for (names = span_first(names, NAME_MAX_BYTES); names.len;)
		marks |= keyword_slot(next_name(&names))->marks;
	/* A "doc-comment" is the author's, and no reader's. */
	return marks & NAMED_REFERENCE ? marks & ~NAMED_COMMENT : marks;
}

static uint64_t marks_of_aria_role(struct span role)
{
	FOR_EACH(known, roles)
		if (span_equals(role, known->name))
			return known->marks;
	return 0;
}

/* The id of a manual's section is made from its title, and DocBook puts it in capitals. */
static bool id_names_subject(const struct node *element, struct span id)
{
	if (node_is(element, IS_HEADING) || element->tag == TAG_DT ||
	    (element->tag == TAG_SECTION && element->parent->tag == TAG_SECTION))
		return true;
	while (id.len && !is_lower(*id.data))
		id = span_after(id, 1);
	return !id.len;
}

/* Digits are left out, so that "post-12" and "post-13" are alike. */
static uint32_t hash_first_name(struct span names)
{
	uint32_t hash = 0;

	names = span_trim(span_first(names, NAME_MAX_BYTES));
	for (size_t i = 0; i < names.len && !ascii_is_space(names.data[i]); i++)
		if (ascii_is_alpha(names.data[i]))
			hash = hash * 31 + names.data[i];
	return hash;
}

static struct role role_of_classes(struct span classes, struct name_cache *cache)
{
	classes = span_first(classes, NAME_MAX_BYTES);

	uint64_t hash = hash_span(classes);
	struct name_cache_entry *entry = &cache->entries[hash_slot(hash, NAME_CACHE_BITS)];

	if (entry->hash == hash)
		return entry->role;
	*entry = (struct name_cache_entry){ hash,
					    { marks_of_names(classes), hash_first_name(classes) } };
	return entry->role;
}

struct role role_of(const struct node *element, struct name_cache *cache)
{
	struct role role = { 0 };
	uint64_t marks = tag_marks[element->tag] | (node_alert(element) ? MARK_ALERT : 0);
	struct span numbered_id = { 0 };

	if (element->tag == TAG_UNKNOWN) {
		role = role_of_classes(node_name(element), cache);
		marks |= role.marks;
	}
	for (size_t i = 0; i < element->attribute_count; i++) {
		enum attribute_id id = element->attributes[i].id;
		struct span value = attribute_value(&element->attributes[i]);

		if (id == ATTR_ID && value.len && ascii_is_digit(value.data[value.len - 1]) &&
		    element->tag == TAG_DIV)
			numbered_id = value;
		if (id == ATTR_CLASS)
			role = role_of_classes(value, cache);
		else if (id == ATTR_ROLE)
			marks |= marks_of_aria_role(value);
		else if (id == ATTR_ITEMPROP ||
			 (id == ATTR_ID && !id_names_subject(element, value)))
			marks |= marks_of_names(value);
		else if (id == ATTR_ITEMTYPE)
			marks |= marks_of_names(value) & MARKS_OF_ITEM_TYPES;
	}
	/* Ids that differ only by a number do the work of a class. */
	if (!role.first_class && numbered_id.len)
		role.first_class = hash_first_name(numbered_id);
	role.marks |= marks;
	return role;
}
