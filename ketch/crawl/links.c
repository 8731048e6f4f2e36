/* Which links of a page a crawl follows, and why it skips the others. */
#include "base/alloc.h"
#include "ketch/crawl/steps.h"
#include "ketch/crawl/traps.h"
#include "ketch/loop/task.h"
#include "ketch/policy/actions.h"

#define LINKS_PER_BREATH 1000

bool links_need_care(const struct crawl *crawl, const struct url *url)
{
	return !crawl->options->follows_all && (client_is_signed_in(crawl->client, &crawl->seed) ||
						client_is_signed_in(crawl->client, url));
}

bool links_judge(const struct crawl *crawl, const struct url *url, enum fate *fate,
		 struct error *err)
{
	bool is_denied;

	if (!scope_test_deny(&crawl->ledger.scope, url, &is_denied, err))
		return false;
	if (is_denied || !scope_allows(&crawl->ledger.scope, url))
		*fate = FATE_FILTERED;
	else if (url_names_media(url))
		*fate = FATE_NO_TEXT;
	else if (links_need_care(crawl, url) && url_may_act(url))
		*fate = FATE_ACTION;
	else
		*fate = strstr(url->text, "%5Bredacted%5D") || strstr(url->text, REDACTED)
				? FATE_SECRET
				: FATE_QUEUED;
	return true;
}

/* These two depend on the way to a URL, so another link to it may be followed after all. */
static bool was_skipped_for_its_link(const struct place *place)
{
	return place->fate == FATE_TRAP || place->fate == FATE_ACTION;
}

static bool follow(struct crawl *crawl, const struct place *page, const struct url *from,
		   const struct link *link, struct error *err)
{
	struct ledger *ledger = &crawl->ledger;
	AUTO_FREE char *text = span_dup(link->url);
	struct place *place = frontier_find(&ledger->frontier, text);
	AUTO(url) struct url url = { 0 };
	struct trail trail;
	enum fate fate;

	/* Most links are the site's menus, and need not be parsed again. */
	if ((place && place->trail.depth <= page->trail.depth + 1 &&
	     !was_skipped_for_its_link(place)) ||
	    !crawl_locate(crawl, text, &url) || !scope_has_host(&ledger->scope, &url))
		return true;
	if (!links_judge(crawl, &url, &fate, err))
		return false;

	bool is_trap = !trail_extend(page, &url, &trail);

	if (fate == FATE_QUEUED && link->may_act &&
	    (links_need_care(crawl, &url) || links_need_care(crawl, from)))
		fate = FATE_ACTION;
	if (fate != FATE_QUEUED || is_trap) {
		ledger_pass_over(ledger, url.text, trail, fate == FATE_QUEUED ? FATE_TRAP : fate);
		return true;
	}
	place = frontier_find(&ledger->frontier, url.text);
	if (place && was_skipped_for_its_link(place))
		ledger_adopt(ledger, place, trail);
	else
		ledger_find(ledger, url.text, trail);
	return true;
}

bool links_follow(struct crawl *crawl, const struct place *page, const struct url *url,
		  struct span links, struct error *err)
{
	struct link link;

	for (size_t count = 1; !crawl->options->shard.count && document_next_link(&links, &link);
	     count++)
		if (!follow(crawl, page, url, &link, err) ||
		    (count % LINKS_PER_BREATH == 0 && !task_breathe(err)))
			return false;
	task_announce(&crawl->crew);
	return true;
}
