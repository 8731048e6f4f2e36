#include "ketch/ops/tags/tagger.h"

#include "base/clock.h"
#include "ketch/loop/crew.h"
#include "ketch/ops/tags/bookmarks.h"
#include "ketch/ops/tags/tag_store.h"

/* Filling gaps is a favour, so after trouble it rests rather than slow every fetch. */
#define REST_MS MINUTE_MS

void tagger_release(struct tagger *tagger)
{
	strlist_release(&tagger->failures);
}

bool tagger_check(const struct tagger *tagger, struct error *err)
{
	return !tagger->tag || tag_name_check(tagger->tag, err);
}

static void report(struct tagger *tagger, const char *url, const char *message)
{
	bool is_new = !strlist_contains(&tagger->failures, message);

	if (is_new)
		strlist_add(&tagger->failures, message);
	if (tagger->report)
		tagger->report(tagger, url, message, is_new);
}

static bool store(struct tagger *tagger, struct span bookmarks, struct error *err)
{
	if (!bookmarks.len || tag_store_put_together(bookmarks, err))
		return true;
	for (struct bookmark lost; bookmark_unpack(&bookmarks, &lost);)
		if (*lost.tag)
			report(tagger, lost.url, err->message);
	return false;
}

bool tagger_note_page(struct tagger *tagger, const char *url, const struct document *doc,
		      const struct digest *key, struct error *err)
{
	static int64_t rests_until_ms;
	struct bookmark page = { NULL,	    url,      doc->title,
				 doc->lead, key->hex, wall_clock_ms() / SECOND_MS };
	AUTO(error) struct error ignored = { 0 };
	AUTO(buf) struct buf packed = { 0 };

	if (tagger && tagger->tag) {
		bookmarks_add(&packed, page);
		page.tag = tagger->tag;
		crew_stand_up(); /* other pages are fetched while this one waits for the disk */
		bookmarks_add(&packed, page);
		return store(tagger, buf_span(&packed), err);
	}
	if (monotonic_ms() >= rests_until_ms && tag_store_exists()) {
		bookmarks_add(&packed, page);
		if (!tag_store_put_together(buf_span(&packed), &ignored))
			rests_until_ms = monotonic_ms() + REST_MS;
	}
	return true;
}

void tagger_note_hits(struct tagger *tagger, const struct results *hits)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(client) struct client client = { 0 };
	AUTO(strset) struct strset seen = { 0 };
	AUTO(buf) struct buf packed = { 0 };
	int64_t now = wall_clock_ms() / SECOND_MS;

	if (!tagger->tag)
		return;

	/* Keys depend on the settings for pages, which a search does without. */
	bool knows_keys = client_open(&client, tagger->config, &ignored);

	FOR_EACH_RESULT(hit, hits) {
		const char *url = hit->url,
			   *summary = result_column(hits->type, hit, COLUMN_SUMMARY);
		AUTO_FREE char *title = result_title(hits->type, hit);
		struct digest key = bookmark_key(knows_keys ? &client : NULL, url);

		/* Of several hits in one page, the best describes it. */
		if (bookmark_url_check(url, &ignored) && strset_add(&seen, url))
			bookmarks_add(&packed, (struct bookmark){ tagger->tag, url, title, summary,
								  key.hex, now });
	}
	store(tagger, buf_span(&packed), &ignored);
}
