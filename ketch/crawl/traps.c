#include "ketch/crawl/traps.h"

#define PARTS_MAX 64
#define REPEATS_MAX 3
#define DATED_STREAK_MAX 50
#define STREAK_MAX 500

/* A relative link on a page that answers any path gives /a/b/a/b/a/b/, or ?x=1&x=1&x=1. */
static bool repeats_itself(const char *text)
{
	struct span parts[PARTS_MAX];

	for (size_t count = 0; *(text += strspn(text, "/?&")); count++) {
		struct span part = { text, strcspn(text, "/?&") };
		size_t repeats = 1;

		for (size_t i = 0; i < count; i++)
			repeats += parts[i].len == part.len &&
				   memcmp(parts[i].data, text, part.len) == 0;
		if (count == PARTS_MAX || repeats > REPEATS_MAX)
			return true;
		parts[count] = part;
		text += part.len;
	}
	return false;
}

/* The same for URLs that differ only in their numbers. The hash is FNV-1a. */
static uint32_t shape_of(const char *url)
{
	uint32_t hash = 2166136261U;

	for (; *url; url++)
		if (!ascii_is_digit(*url) && *url != '-')
			hash = (hash ^ (uint8_t)*url) * 16777619U;
	return hash;
}

/* A year beside another number, or a word that says so. */
static bool is_dated(const char *text)
{
	static const char *const words[] = { "calendar", "year=", "month=", "date=" };

	FOR_EACH(word, words)
		if (strcasestr(text, *word))
			return true;
	for (const char *year = text; *(year += strcspn(year, "0123456789"));) {
		size_t digits = strspn(year, "0123456789");

		if (digits == 4 && *year <= '2' && (year[4] == '-' || year[4] == '/') &&
		    ascii_is_digit(year[5]))
			return true;
		year += digits;
	}
	return false;
}

bool trail_extend(const struct place *page, const struct url *link, struct trail *trail)
{
	const char *local = link->text + strlen(link->origin);
	uint32_t shape = shape_of(link->text);

	*trail = (struct trail){ LEAD_LINK, page->trail.depth + 1,
				 .parent_shape = shape_of(page->url), .from = page };
	/* A calendar may also alternate, from a month to a day to the next month. */
	if (shape == trail->parent_shape || shape == page->trail.parent_shape)
		trail->streak = page->trail.streak + 1;
	return !repeats_itself(local) && (trail->streak <= DATED_STREAK_MAX ||
					  (trail->streak <= STREAK_MAX && !is_dated(local)));
}
