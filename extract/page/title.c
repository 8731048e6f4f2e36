#include "extract/page/title.h"

#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/page/headline.h"
#include "extract/page/site.h"

#define HEADINGS_MAX 32
/* That of an h1, in the main content, which is the title's first part. */
#define CERTAIN_SCORE 145
/* A headline after this much text is no longer at the top. */
#define TOP_BYTES 200
#define REPEATS_MAX 2
#define FIRST_IDEOGRAPH 0x3000
/* Between a site's banner and its story lie links, and less than this much other text. */
#define PROSE_MIN_BYTES 120
#define MENU_MIN_LINKS 2
#define TOP_NODES 1000

static const char *const separators[] = { " | ",  " - ", " – ", " — ", " · ", " • ",
					  " :: ", " » ", " / ", "｜",  " « " };

static char *text_of(const struct node *heading, const struct facts *facts)
{
	return node_is_small(heading, HEADLINE_MAX_BYTES)
		       ? headline_text(headline_of(heading, facts), facts)
		       : NULL;
}

static bool is_wide(struct span character)
{
	return character.len && utf8_next(&character) >= FIRST_IDEOGRAPH;
}

/* The length of the separator that lies so far into the title, or 0. */
static size_t separator_len(struct span title, size_t at)
{
	struct span text = span_after(title, at);

	/* Chinese and Japanese have no spaces to put around one. */
	if (text.data[0] == '_' || text.data[0] == '|')
		return is_wide(utf8_last(span_first(title, at))) && text.len > 1;
	if (text.len > 1 &&
	    (text.data[0] == ' ' ? !ascii_is_alnum(text.data[1]) : text.data[0] == "｜"[0]))
		FOR_EACH(separator, separators)
			if (span_starts(text, *separator))
				return strlen(*separator);
	return 0;
}

/* The site's name is the first or last part. Undeclared, it is a last part that is short. */
static struct span without_site(struct span title, const struct facts *facts)
{
	struct span site = span_of(facts->values[FACT_SITE]);
	struct span before_last = title, last = { 0 };

	for (size_t i = 1; i < title.len; i++) {
		size_t len = separator_len(title, i);

		if (!len)
			continue;
		if (!last.data && site_is_named(facts, span_first(title, i)))
			return span_after(title, i + len);
		before_last = span_first(title, i);
		last = span_after(title, i + len);
		if (site.len && last.len <= 2 * site.len && reads_the_same(last, site))
			return before_last;
	}
	if (last.len &&
	    (title.data[before_last.len + 1] == '|'
		     ? utf8_count_words(last) <= 5
		     : !site.len && utf8_count_words(last) <= 4 && last.len <= 2 * before_last.len))
		return before_last;
	return last.len && site_is_named(facts, last) ? before_last : title;
}

static bool links_home(const struct node *node)
{
	struct span href = node && node->tag == TAG_A ? node_attribute(node, ATTR_HREF) : SPAN("");

	if (span_starts(href, "http")) {
		for (int slashes = 0; slashes < 3; slashes++)
			span_cut(&href, '/');
		return !href.len;
	}
	return span_equals(href, "/");
}

static bool is_logo(const struct node *heading)
{
	static const char names[] = "logo site-title site-name brand";

	return links_home(heading->parent) || links_home(node_only_child(heading)) ||
	       text_mentions(node_attribute(heading, ATTR_CLASS), names) ||
	       span_is_among(node_attribute(heading, ATTR_ID),
			     "logo site-title site-name branding");
}

/* A declared title, as keys. */
struct declared {
	char *whole, *first_part, *last_part; /* the parts are NULL if there is only one */
};

static void declared_release(struct declared *declared)
{
	free(declared->whole);
	free(declared->first_part);
	free(declared->last_part);
}
DEFINE_AUTO_RELEASE(declared)

static struct declared declared_of(struct span title)
{
	struct declared declared = { .whole = name_key(title) };
	struct span last = { 0 };

	for (size_t i = 1; i < title.len; i++) {
		size_t len = separator_len(title, i);

		if (len && !declared.first_part)
			declared.first_part = name_key(span_first(title, i));
		if (len)
			last = span_after(title, i + len);
	}
	declared.last_part = last.data ? name_key(last) : NULL;
	return declared;
}

/* From 0 to 100: how well a heading agrees with a title. Below 0 if it seems to be the site's name.
 */
static int agreement(const char *key, const struct declared *title, bool in_content)
{
	const char *found = *key ? strstr(title->whole, key) : NULL;
	int share = found ? (int)(100 * strlen(key) / strlen(title->whole)) : 0;

	if (found && title->last_part && strcmp(key, title->last_part) == 0 && !in_content)
		return share < 50 ? -1 : 20;
	if (found && title->first_part && strcmp(key, title->first_part) == 0)
		return MAX(share, 90);
	return found == title->whole ? MIN(share + 25, 100) : share * 3 / 4;
}

static int place_score(const struct node *heading)
{
	for (const struct node *outer = heading->parent; outer; outer = outer->parent) {
		if (outer->tag == TAG_NAV || outer->tag == TAG_ASIDE || outer->tag == TAG_FOOTER)
			return -35;
		if (outer->tag == TAG_MAIN || outer->tag == TAG_ARTICLE)
			return 25;
	}
	return 0;
}

struct search {
	const struct facts *facts;
	const struct node *body;
	const char *site_key;
	bool first_part_is_site;
	struct declared plain, social;
	struct node *best;
	int best_score;
	bool best_agrees;
	size_t h1_count;
};

static bool has_key(const struct search *search, const struct node *heading, const char *key)
{
	AUTO_FREE char *text = text_of(heading, search->facts);

	return reads_the_same(span_of(text), span_of(key));
}

/* Whether a menu follows the heading, and then the title's last part, which heads some prose. */
static bool is_banner(const struct search *search, const struct node *heading)
{
	const struct node *at = node_skip(heading, search->body);
	size_t links = 0, prose = 0;
	bool has_passed_headline = false;

	for (int i = 0; at && i < TOP_NODES && prose < PROSE_MIN_BYTES; i++) {
		bool is_headline = !has_passed_headline && node_is(at, IS_HEADING) &&
				   has_key(search, at, search->plain.last_part);

		if (is_headline) {
			int place = place_score(at);

			has_passed_headline =
				place > 0 || (place == 0 && (links >= MENU_MIN_LINKS ||
							     heading->parent->tag == TAG_HEADER));
			prose = 0;
		}
		links += at->tag == TAG_NAV ? MENU_MIN_LINKS : at->tag == TAG_A;
		prose += node_is_text(at) ? span_trim(node_text(at)).len : 0;
		at = node_is_omitted(at) || node_is(at, IS_HEADING) || at->tag == TAG_A ||
				     at->tag == TAG_NAV
			     ? node_skip(at, search->body)
			     : node_walk(at, search->body);
	}
	return has_passed_headline && prose >= PROSE_MIN_BYTES;
}

static bool names_the_site(const struct search *search, const struct node *heading, const char *key,
			   bool starts_title, bool in_content)
{
	const struct facts *facts = search->facts;

	if (is_logo(heading) || (*key && strcmp(key, search->site_key) == 0))
		return true;
	return !in_content && heading->tag == TAG_H1 &&
	       (site_is_named(facts, span_of(key)) || (starts_title && is_banner(search, heading)));
}

/* An h1 is the headline unless something speaks against it; any other must match a title. */
static void consider(struct search *search, struct node *heading)
{
	AUTO_FREE char *text = text_of(heading, search->facts);

	if (!text)
		return;

	AUTO_FREE char *key = name_key(span_of(text));
	int place = place_score(heading);
	bool starts_title = search->plain.first_part && strcmp(key, search->plain.first_part) == 0;

	if (names_the_site(search, heading, key, starts_title, place > 0)) {
		search->first_part_is_site |= starts_title;
		return;
	}

	bool may_be_last = place > 0 || search->first_part_is_site;
	int plain = agreement(key, &search->plain, may_be_last);
	int social = agreement(key, &search->social, may_be_last);

	if (search->first_part_is_site && strcmp(key, search->plain.last_part) == 0)
		plain = 90;

	int score = MAX(plain, social) + place + (heading->tag == TAG_H1 ? 30 : -60);

	if (plain < 0 && social < 90)
		return;
	search->h1_count += heading->tag == TAG_H1 && place >= 0;
	if (score > search->best_score) {
		search->best = heading;
		search->best_score = score;
		search->best_agrees = plain > 0 || social > 0;
	}
}

/* The title may be "Site: Page", where the page's name is shown by no heading but in a box. */
static struct node *find_title_box(const struct tree *tree, const struct facts *facts)
{
	const char *colon = strstr(facts->values[FACT_TITLE] ?: "", ": ");
	struct node *at = colon ? tree->body : NULL;

	for (int i = 0; at && i < TOP_NODES; i++, at = node_walk_shown(at, tree->body)) {
		AUTO_FREE char *text = at->tag == TAG_DIV && node_has_class(at, "title")
					       ? text_of(at, facts)
					       : NULL;

		if (text && strcmp(text, colon + strlen(": ")) == 0)
			return at;
	}
	return NULL;
}

static struct node *find_headline(const struct tree *tree, const struct facts *facts)
{
	AUTO(declared) struct declared plain = declared_of(span_of(facts->values[FACT_TITLE]));
	AUTO(declared)
	struct declared social = declared_of(span_of(facts->values[FACT_SOCIAL_TITLE]));
	AUTO_FREE char *site_key = name_key(span_of(facts->values[FACT_SITE]));
	struct search search = { facts, tree->body, site_key, .plain = plain, .social = social };
	size_t seen = 0;

	search.first_part_is_site =
		plain.first_part && site_is_named(facts, span_of(plain.first_part));

	for (struct node *at = tree->body; at && search.best_score < CERTAIN_SCORE;
	     at = node_walk_shown(at, tree->body))
		if (at->tag >= TAG_H1 && at->tag <= TAG_H3 &&
		    ++seen <= (at->tag == TAG_H1 ? 4 * HEADINGS_MAX : HEADINGS_MAX))
			consider(&search, at);

	struct node *box = search.best_agrees ? NULL : find_title_box(tree, facts);

	if (box)
		return box;
	/* Where h1 heads each section, the first is no headline. */
	if (!search.best_agrees && search.h1_count > 1 && (*plain.whole || *social.whole))
		return NULL;
	return search.best;
}

char *title_choose(const struct tree *tree, const struct facts *facts, struct node **headline)
{
	const char *social = facts->values[FACT_SOCIAL_TITLE];
	const char *plain = facts->values[FACT_TITLE];
	struct span site = span_of(facts->values[FACT_SITE]);

	if ((*headline = find_headline(tree, facts)))
		return text_of(*headline, facts);
	if (social && !(plain && reads_the_same(span_of(social), site)))
		return text_to_fact(without_site(span_of(social), facts));
	return text_to_fact(without_site(span_of(plain), facts));
}

static bool repeats(const struct node *block, const char *title, const struct facts *facts)
{
	AUTO_FREE char *text = text_of(block, facts);

	return reads_the_same(span_of(text), span_of(title));
}

void title_drop_repeat(struct tree *tree, const struct facts *facts, const char *title,
		       const struct node *headline)
{
	size_t above = 0;
	int dropped = 0;

	for (struct node *at = tree->body;
	     title && at && above < TOP_BYTES && dropped < REPEATS_MAX;
	     at = node_walk_shown(at, tree->body)) {
		if (node_is_text(at))
			above += span_trim(node_text(at)).len;
		if (at != headline &&
		    !(node_is(at, IS_HEADING) && !above && repeats(at, title, facts)))
			continue;

		size_t own = node_text_size(at, SIZE_MAX);

		/* A page with visible text never comes back empty. */
		if (node_text_size(tree->body, own + 1) <= own)
			return;
		headline_drop(headline_of(at, facts), at);
		dropped++;
		while (at->first_child)
			at = node_last_child(at);
	}
}
