#include "extract/page/title.h"

#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/common/text.h"

#define HEADLINE_MAX_BYTES 400
#define HEADINGS_MAX 32
/* That of an h1, in the main content, which is the title's first part. */
#define CERTAIN_SCORE 145
/* A headline after this much text is no longer at the top. */
#define TOP_BYTES 200
#define REPEATS_MAX 2

static const char *const separators[] = { " | ",  " - ", " – ", " — ", " · ", " • ",
					  " :: ", " » ", " / ", "｜",  " « " };

/* Titles are compared by their letters and digits alone, in lower case. */
static char *key_of(struct span text)
{
	struct buf key = { 0 };

	for (text = span_first(text, 4 * HEADLINE_MAX_BYTES); text.len;) {
		UChar32 c = (UChar32)utf8_next(&text);

		if (c < 0x80 && ascii_is_alnum(c))
			buf_add_char(&key, ascii_lower((char)c));
		else if (c >= 0x80 && u_isalnum(c))
			utf8_add(&key, (uint32_t)u_tolower(c));
	}
	return buf_detach(&key);
}

static bool reads_the_same(struct span a, struct span b)
{
	AUTO_FREE char *key = key_of(a);
	AUTO_FREE char *other = key_of(b);

	return *key && strcmp(key, other) == 0;
}

static char *text_of(const struct node *node)
{
	AUTO(buf) struct buf text = { 0 };

	if (node_text_size(node, HEADLINE_MAX_BYTES) >= HEADLINE_MAX_BYTES)
		return NULL;
	node_add_text(&text, node);
	return text_to_fact(buf_span(&text));
}

/* The length of the separator that starts the text, or 0. */
static size_t separator_len(struct span text)
{
	if (text.data[0] == ' ' || (text.data[0] & 0x80))
		FOR_EACH(separator, separators)
			if (span_starts(text, *separator))
				return strlen(*separator);
	return 0;
}

/* The site's name is the first or last part. Undeclared, it is a last part that is short. */
static struct span without_site(struct span title, struct span site)
{
	struct span before_last = title, last = { 0 };

	for (size_t i = 1; i < title.len; i++) {
		size_t len = separator_len(span_after(title, i));

		if (!len)
			continue;
		if (!last.data && reads_the_same(span_first(title, i), site))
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
	return title;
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

static bool names_the_site(const struct node *heading, const char *text, const char *site)
{
	return links_home(heading->parent) || links_home(node_only_child(heading)) ||
	       text_mentions(node_attribute(heading, ATTR_CLASS),
			     "logo site-title site-name brand") ||
	       (site && reads_the_same(span_of(text), span_of(site)));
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
	struct declared declared = { .whole = key_of(title) };
	struct span last = { 0 };

	for (size_t i = 1; i < title.len; i++) {
		size_t len = separator_len(span_after(title, i));

		if (len && !declared.first_part)
			declared.first_part = key_of(span_first(title, i));
		if (len)
			last = span_after(title, i + len);
	}
	declared.last_part = last.data ? key_of(last) : NULL;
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
	const char *site;
	struct declared plain, social;
	struct node *best;
	int best_score;
	bool best_agrees;
	size_t h1_count;
};

/* An h1 is the headline unless something speaks against it; any other must match a title. */
static void consider(struct search *search, struct node *heading)
{
	AUTO_FREE char *text = text_of(heading);

	if (!text || names_the_site(heading, text, search->site))
		return;

	AUTO_FREE char *key = key_of(span_of(text));
	int place = place_score(heading);
	int plain = agreement(key, &search->plain, place > 0);
	int social = agreement(key, &search->social, place > 0);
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

static struct node *find_headline(const struct tree *tree, const struct facts *facts)
{
	AUTO(declared) struct declared plain = declared_of(span_of(facts->values[FACT_TITLE]));
	AUTO(declared)
	struct declared social = declared_of(span_of(facts->values[FACT_SOCIAL_TITLE]));
	struct search search = { facts->values[FACT_SITE], plain, social };
	size_t seen = 0;

	for (struct node *at = tree->body; at && search.best_score < CERTAIN_SCORE;
	     at = node_walk_shown(at, tree->body))
		if (at->tag >= TAG_H1 && at->tag <= TAG_H3 &&
		    ++seen <= (at->tag == TAG_H1 ? 4 * HEADINGS_MAX : HEADINGS_MAX))
			consider(&search, at);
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
		return text_of(*headline);
	if (social && !(plain && reads_the_same(span_of(social), site)))
		return text_to_fact(without_site(span_of(social), site));
	return text_to_fact(without_site(span_of(plain), site));
}

static bool repeats(const struct node *block, const char *title)
{
	AUTO_FREE char *text = text_of(block);

	return reads_the_same(span_of(text), span_of(title));
}

void title_drop_repeat(struct tree *tree, const char *title, const struct node *headline)
{
	size_t above = 0;
	int dropped = 0;

	for (struct node *at = tree->body;
	     title && at && above < TOP_BYTES && dropped < REPEATS_MAX;
	     at = node_walk_shown(at, tree->body)) {
		if (node_is_text(at))
			above += span_trim(node_text(at)).len;
		if (at != headline && !(node_is(at, IS_HEADING) && !above && repeats(at, title)))
			continue;
		at->flags |= NODE_DROPPED;
		/* A page with visible text never comes back empty. */
		if (!node_text_size(tree->body, 1)) {
			at->flags &= ~NODE_DROPPED;
			return;
		}
		dropped++;
		while (at->first_child)
			at = node_last_child(at);
	}
}
