#include "workers/browser/driver.h"

#include <limits.h>

#include "base/clock.h"
#include "workers/browser/devtools.h"
#include "workers/browser/loop.h"
#include "workers/browser/tab.h"
#include "workers/worker.h"

static LIST_HEAD(, tab) tabs;

/* The open tab for which a condition on `tab` holds, or NULL. */
#define FIND_TAB(condition)                                                                        \
	({                                                                                         \
		struct tab *tab;                                                                   \
		LIST_FOREACH(tab, &tabs, link)                                                     \
			if (!tab->is_finished && (condition))                                      \
				break;                                                             \
		tab;                                                                               \
	})

static void note_target(json_object *target)
{
	struct tab *owner = FIND_TAB(is_named(tab->context, json_text(target, "browserContextId")));

	if (owner)
		strset_add(&owner->helpers, json_text(target, "targetId"));
}

static void forget_target(const char *id)
{
	struct tab *closed = FIND_TAB(is_named(tab->frame, id));

	if (closed)
		tab_fail(closed, ERROR_UPSTREAM, "the page closed its tab");
}

/* What a tab's own session does not catch comes from its helpers. The rest is nobody's. */
static void hold_stray_request(json_object *event)
{
	struct tab *owner = FIND_TAB(strset_contains(&tab->helpers, json_text(event, "frameId")));

	if (owner)
		traffic_hold(&owner->traffic, NULL, event, false);
	else
		traffic_refuse(NULL, event);
}

void driver_take_from_browser(json_object *message)
{
	const char *method = json_text(message, "method"),
		   *session = json_text(message, "sessionId");
	int64_t id = json_object_get_int64(json_member(message, "id"));
	json_object *event = json_member(message, "params");
	struct tab *owner =
		FIND_TAB(id ? tab->awaited == id : *session && is_named(tab->session, session));

	if (owner && id)
		tab_take_reply(owner, message);
	else if (owner)
		tab_take_event(owner, method, event);
	else if (strcmp(method, "Target.targetCreated") == 0)
		note_target(json_member(event, "targetInfo"));
	else if (strcmp(method, "Target.targetDestroyed") == 0)
		forget_target(json_text(event, "targetId"));
	else if (strcmp(method, "Fetch.requestPaused") == 0 && !*session)
		hold_stray_request(event);
}

static void open_tab(struct message *message)
{
	struct render_request request;

	message_take(message, &request);

	struct tab *tab = tab_open(message->id, request);

	LIST_INSERT_HEAD(&tabs, tab, link);
}

static void take_poll(int64_t id, const struct want_poll *poll)
{
	struct tab *polled = FIND_TAB(tab->id && tab->request.tab == poll->tab);

	if (polled)
		traffic_poll(&polled->traffic, id);
	else
		traffic_end_poll(id);
}

static void take_supply(int64_t id, const struct supply *supply)
{
	struct tab *supplied = FIND_TAB(tab->request.tab == supply->tab);

	if (supplied && !traffic_supply(&supplied->traffic, supply))
		tab_fail(supplied, ERROR_UPSTREAM, "the page was not supplied");
	channel_send(&worker_channel, &done_type, id, NULL);
}

/* A poll is cancelled only along with its render, and ends with that. */
static void take_cancel(int64_t id)
{
	struct tab *cancelled = FIND_TAB(tab->id == id);

	if (cancelled)
		tab_fail(cancelled, ERROR_UPSTREAM, "cancelled");
}

void driver_take_from_front(struct message *message)
{
	if (message->type == &render_request_type)
		open_tab(message);
	else if (message->type == &want_poll_type)
		take_poll(message->id, message->record);
	else if (message->type == &supply_type)
		take_supply(message->id, message->record);
	else if (message->type == &cancel_type)
		take_cancel(message->id);
	else
		worker_trespass(message->id);
}

int driver_tick(void)
{
	int64_t due_ms = NO_DEADLINE;

	for (struct tab *tab = LIST_FIRST(&tabs), *next; tab; tab = next) {
		/* No page can keep the browser itself from answering, so it has hung. */
		int64_t hung_ms =
			tab->context ? NO_DEADLINE : tab->asked_ms + BROWSER_START_TIMEOUT_MS;
		int64_t tab_due_ms = tab_tick(tab);

		if (monotonic_ms() >= hung_ms)
			return -1;
		due_ms = MIN(due_ms, MIN(tab_due_ms, hung_ms));
		next = LIST_NEXT(tab, link);
		if (tab->is_finished) {
			LIST_REMOVE(tab, link);
			tab_free(tab);
		}
	}
	return (int)MAX(MIN(due_ms - monotonic_ms(), INT_MAX), 0);
}

void driver_run(int commands, int replies)
{
	static const struct record_type *const accepted[] = { &render_request_type, &want_poll_type,
							      &supply_type,	    &cancel_type,
							      &trespass_type,	    NULL };

	loop_begin(commands, replies);
	devtools_send(NULL, "Fetch.enable", NULL);
	devtools_send(NULL, "Target.setDiscoverTargets", with_bool("discover", true));
	for (int timeout_ms; (timeout_ms = driver_tick()) >= 0;)
		if (!loop_turn(timeout_ms, accepted, driver_take_from_front,
			       driver_take_from_browser))
			break;
	worker_exit(EXIT_PROGRAM_LOST);
}
