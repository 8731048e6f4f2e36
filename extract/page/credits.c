#include "extract/page/credits.h"

#include "base/alloc.h"
#include "extract/common/text.h"
#include "extract/page/site.h"

#define ACCOUNTS "admin administrator webmaster unknown guest"
#define COMPANY_ENDINGS "gmbh ag e.v. inc inc. ltd ltd. llc staff team redaktion"

static bool is_address(struct span name)
{
	return span_find(name, "@") && !span_find(name, " ");
}

static bool is_company(struct span name)
{
	const char *space = memrchr(name.data, ' ', name.len);

	return span_is_among_nocase(
		space ? span_after(name, (size_t)(space + 1 - name.data)) : name, COMPANY_ENDINGS);
}

/* An address, or the account that a site was set up with, is no more a person than the site is. */
static bool is_person(const struct facts *facts, const char *author)
{
	struct span name = span_of(author);

	return author && !is_address(name) && !span_is_among_nocase(name, ACCOUNTS) &&
	       !is_company(name) && !site_is_mentioned(facts, name) &&
	       !site_ends_title(facts, name);
}

static char **declared_person(struct facts *facts)
{
	for (int rank = RANK_META; rank >= RANK_WEAK; rank--)
		if (!(rank == RANK_JSON_LD && facts->author_is_organization) &&
		    is_person(facts, facts->authors[rank]))
			return &facts->authors[rank];
	return NULL;
}

static char *shown_author(struct facts *facts, const struct story *story)
{
	AUTO_FREE char *shown = byline_find(story, facts->values[FACT_LANGUAGE]);

	return is_person(facts, shown) || !facts->values[FACT_AUTHOR]
		       ? TAKE(shown)
		       : xstrdup(facts->values[FACT_AUTHOR]);
}

static void add_shown_date(const struct facts *facts, const struct story *story,
			   struct document *doc)
{
	const char *language = facts->values[FACT_LANGUAGE];
	struct span datetime = { 0 };
	struct date date;

	if (!dateline_find(story, language, &date, &datetime)) {
		datetime = span_of(facts->values[FACT_LIKELY_DAY]);
		if (!date_read(datetime, language, &date))
			datetime = SPAN("");
		if (!datetime.len && !date_in_url(facts->url, &date) &&
		    !date_in_url(facts->values[FACT_CANONICAL_URL], &date))
			return;
	}
	doc->published_date = date_text(&date);
	if (!doc->published)
		doc->published = text_to_fact(datetime) ?: xstrdup(doc->published_date);
}

void credits_find(struct html_page *page, struct document *doc)
{
	struct facts *facts = &page->facts;
	char **person = declared_person(facts);
	struct date date;

	/* Copied, since content selection reads these facts too. */
	doc->published = xstrdup_optional(facts->values[FACT_PUBLISHED]);
	if (date_read(span_of(doc->published), facts->values[FACT_LANGUAGE], &date))
		doc->published_date = date_text(&date);
	if (person)
		doc->author = xstrdup(*person);
	if (doc->author && doc->published_date)
		return;

	AUTO(story) struct story story = { 0 };

	story_read(&story, page);
	if (!doc->author)
		doc->author = shown_author(facts, &story);
	if (!doc->published_date)
		add_shown_date(facts, &story, doc);
}
