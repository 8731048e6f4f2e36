#include "extract/content/marks.h"

#include "extract/content/hash.h"

#define WORD_LETTERS 8
#define KEYWORD_BITS 10
/* Lists of utility classes run to kilobytes, and what names an element comes first. */
#define NAME_MAX_BYTES 160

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
	{ NAMED_BODY, "article articlebody entry story prose markdown richtext wysiwyg rte "
		      "description content body main" },
	{ NAMED_POST, "post postbit message answer answers suggestedanswer acceptedanswer reply "
		      "replies thread topic forum" },
	{ NAMED_COMMENT, "comment comments commentlist comtr disqus respond discussion" },
	{ NAMED_REVIEW, "review reviews rating ratings testimonial" },
	{ NAMED_RELATED, "related relatedposts recommended recirc popular trending similar latest "
			 "recent upsell outbrain taboola readmore" },
	{ NAMED_SHARE, "share shares sharing sharedaddy sharebar social socials addtoany addthis "
		       "feedback helpful" },
	{ NAMED_NOTICE, "cookie cookies consent gdpr onetrust modal popup overlay drawer" },
	{ NAMED_PROMOTION, "ad ads advert advertisement adsbygoogle sponsor sponsored promo "
			   "newsletter subscribe subscription signup cta paywall" },
	{ NAMED_AUTHOR, "author authors byline user username hnuser poster creator member "
			"nickname profile bio" },
	{ NAMED_DETAILS, "meta metadata date time timestamp published tags categories signature" },
	{ NAMED_CARD, "card cards teaser excerpt tile product products carousel slider swiper" },
	{ NAMED_CAPTION, "caption credit credits gallery" },
	{ NAMED_NOTE, "note notes footnote endnotes admonition callout warning tip faq faqs" },
};

static const struct {
	const char *name;
	uint32_t marks;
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

static const uint16_t tag_marks[TAG_COUNT] = {
	[TAG_NAV] = MARK_NAV,	      [TAG_SEARCH] = MARK_NAV,	     [TAG_HEADER] = MARK_HEADER,
	[TAG_FOOTER] = MARK_FOOTER,   [TAG_ASIDE] = MARK_ASIDE,	     [TAG_MAIN] = MARK_MAIN,
	[TAG_ARTICLE] = MARK_ARTICLE, [TAG_FORM] = MARK_FORM,	     [TAG_DIALOG] = MARK_DIALOG,
	[TAG_FIGURE] = MARK_FIGURE,   [TAG_BLOCKQUOTE] = MARK_QUOTE, [TAG_UL] = MARK_LIST,
	[TAG_OL] = MARK_LIST,	      [TAG_DL] = MARK_LIST,	     [TAG_TABLE] = MARK_TABLE,
	[TAG_H1] = MARK_HEADING,      [TAG_H2] = MARK_HEADING,	     [TAG_H3] = MARK_HEADING,
	[TAG_H4] = MARK_HEADING,      [TAG_H5] = MARK_HEADING,	     [TAG_H6] = MARK_HEADING,
};

static struct keyword {
	uint64_t word;
	uint32_t marks;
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

/* A word is a run of letters, which a capital after a small letter also ends. */
static void add_words(struct name_words *names, struct span text)
{
	const char *at = text.data;

	for (size_t left = text.len; left && names->count < NAME_WORDS_MAX;) {
		uint64_t word = 0;
		size_t len = 0;

		for (; len < left && at[len] >= 'A' && at[len] <= 'Z'; len++)
			word = len < WORD_LETTERS ? word << 8 | ascii_lower(at[len]) : word;
		for (; len < left && is_lower(at[len]); len++)
			word = len < WORD_LETTERS ? word << 8 | at[len] : word;
		if (len > 1)
			names->words[names->count++] = word;
		at += MAX(len, 1);
		left -= MAX(len, 1);
	}
}

void marks_init(void)
{
	static bool done;

	if (done)
		return;
	FOR_EACH(group, vocabulary) {
		struct span rest = span_of(group->words), word;

		while (next_word(&rest, &word)) {
			struct name_words names = { 0 };

			add_words(&names, word);
			*keyword_slot(names.words[0]) =
				(struct keyword){ names.words[0], group->mark };
		}
	}
	done = true;
}

void name_words_read(struct name_words *names, const struct node *element)
{
	names->count = 0;
	if (element->tag == TAG_UNKNOWN)
		add_words(names, node_name(element));
	add_words(names, span_first(node_attribute(element, ATTR_CLASS), NAME_MAX_BYTES));
	add_words(names, span_first(node_attribute(element, ATTR_ITEMPROP), NAME_MAX_BYTES));
	if (!node_is(element, IS_HEADING))
		add_words(names, span_first(node_attribute(element, ATTR_ID), NAME_MAX_BYTES));
}

uint32_t marks_of(const struct node *element, const struct name_words *names)
{
	struct span role = node_attribute(element, ATTR_ROLE);
	uint32_t marks = tag_marks[element->tag];

	for (size_t i = 0; i < names->count; i++)
		marks |= keyword_slot(names->words[i])->marks;
	if (role.len)
		FOR_EACH(known, roles)
			if (span_equals(role, known->name))
				marks |= known->marks;
	return marks;
}
