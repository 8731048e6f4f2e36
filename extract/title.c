#include "extract/title.h"

#include <unicode/uchar.h>

#include "base/utf8.h"
#include "extract/text.h"

#define HEADLINE_MAX_BYTES 400
#define HEADINGS_MAX 64
/* A headline after this much text is no longer at the top. */
#define TOP_BYTES 200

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

/* From 0 to 100: how much of a declared title the heading makes up. */
static int share_of(const char *heading_key, const char *title_key)
{
	const char *found = *heading_key ? strstr(title_key, heading_key) : NULL;

	if (!found)
		return *title_key && strstr(heading_key, title_key) ? 50 : 0;

	int share = (int)(100 * strlen(heading_key) / strlen(title_key));

	return found == title_key ? MIN(share + 25, 100) : share * 3 / 4;
}

static int place_score(const struct node *heading)
{
	for (const struct node *outer = heading->parent; outer; outer = outer->parent) {
		if (outer->tag == TAG_NAV || outer->tag == TAG_ASIDE || outer->tag == TAG_FOOTER)
			return -35;
		if (outer->tag == TAG_MAIN || outer->tag == TAG_ARTICLE)
			return 10;
	}
	return 0;
}

/* An h1 is the headline unless something speaks against it; any other must match a title. */
static struct node *find_headline(const struct tree *tree, const struct facts *facts)
{
	AUTO_FREE char *title_key = key_of(span_of(facts->values[FACT_TITLE]));
	AUTO_FREE char *social_key = key_of(span_of(facts->values[FACT_SOCIAL_TITLE]));
	struct node *best = NULL;
	int best_score = 0;
	size_t seen = 0;

	for (struct node *at = tree->body; at && best_score < 140;
	     at = node_walk_shown(at, tree->body)) {
		if (at->tag < TAG_H1 || at->tag > TAG_H3 ||
		    ++seen > (at->tag == TAG_H1 ? 4 * HEADINGS_MAX : HEADINGS_MAX))
			continue;

		AUTO_FREE char *text = text_of(at);
		AUTO_FREE char *key = key_of(span_of(text));
		int in_title = share_of(key, title_key), in_social = share_of(key, social_key);
		int score = MAX(in_title, in_social) + (at->tag == TAG_H1 ? 30 : -55);

		if (!text || score + 10 <= best_score ||
		    names_the_site(at, text, facts->values[FACT_SITE]))
			continue;
		score += place_score(at);
		if (score > best_score) {
			best = at;
			best_score = score;
		}
	}
	return best;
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

	for (struct node *at = tree->body; title && at && above < TOP_BYTES;
	     at = node_walk_shown(at, tree->body)) {
		if (node_is_text(at))
			above += span_trim(node_text(at)).len;
		if (at != headline && !(node_is(at, IS_HEADING) && !above && repeats(at, title)))
			continue;
		at->flags |= NODE_DROPPED;
		/* A page with visible text never comes back empty. */
		if (!node_text_size(tree->body, 1))
			at->flags &= ~NODE_DROPPED;
		return;
	}
}
