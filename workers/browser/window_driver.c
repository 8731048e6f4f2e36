#include "workers/browser/window_driver.h"

#include "base/alloc.h"
#include "base/url.h"
#include "workers/browser/devtools.h"
#include "workers/browser/loop.h"
#include "workers/browser/window_tab.h"
#include "workers/worker.h"

static LIST_HEAD(, window_tab) tabs;
static const struct strlist *own_headers;
static struct tab_opened opened;

/* The tab for which a condition on `tab` holds, or NULL. */
#define FIND_TAB(condition)                                                                        \
	({                                                                                         \
		struct window_tab *tab;                                                            \
		LIST_FOREACH(tab, &tabs, link)                                                     \
			if (condition)                                                             \
				break;                                                             \
		tab;                                                                               \
	})

/* What we cannot make out is taken to be on the list, if there is one. */
static bool blocks(const struct window_tab *tab, const char *text)
{
	const struct strlist *domains = &tab->request.blocked_domains;
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };
	struct span rest = span_of(text);
	struct span scheme = span_cut(&rest, ':');

	if (!domains->count || !span_is_among(scheme, "http https"))
		return false;
	rest = span_after(rest, strlen("//"));

	/* Only the origin, since the whole may be longer than ketch allows a URL to be. */
	AUTO_FREE char *origin =
		xasprintf("http://%.*s", SPAN_ARGS(span_first(rest, strcspn(rest.data, "/"))));

	if (!url_parse(&url, origin, &ignored))
		return true;
	for (size_t i = 0; i < domains->count; i++)
		if (host_is_within(url.host, domains->items[i]))
			return true;
	return false;
}

static void add_header(json_object *headers, const char *name, const char *value)
{
	json_object *header = with_string("name", name);

	json_put(header, "value", allocated(json_object_new_string(value)));
	json_append(headers, header);
}

static json_object *with_own_headers(json_object *given)
{
	json_object *headers = json_new_array();

	if (json_object_is_type(given, json_type_object)) {
		json_object_object_foreach(given, name, value)
			add_header(headers, name, json_as_string(value) ?: "");
	}
	for (size_t i = 0; i < own_headers->count; i++) {
		struct span value = span_of(own_headers->items[i]);
		AUTO_FREE char *name = span_dup(span_cut(&value, ':'));

		if (!json_member_nocase(given, name))
			add_header(headers, name, span_trim(value).data);
	}
	return headers;
}

/* A frame within a page, or a pop-up, does not say whose it is, so every tab's list applies. */
static void judge_navigation(json_object *event)
{
	json_object *request = json_member(event, "request");
	json_object *verdict = with_string("requestId", json_text(event, "requestId"));
	struct window_tab *owner = FIND_TAB(is_named(tab->target, json_text(event, "frameId")));
	bool is_blocked = FIND_TAB(blocks(tab, json_text(request, "url"))) != NULL;

	if (owner)
		owner->is_blocked = is_blocked;
	if (is_blocked)
		json_put_string(verdict, "errorReason", "BlockedByClient");
	else if (owner)
		json_put(verdict, "headers", with_own_headers(json_member(request, "headers")));
	devtools_send(NULL, is_blocked ? "Fetch.failRequest" : "Fetch.continueRequest", verdict);
}

void window_driver_take_from_browser(json_object *message)
{
	const char *method = json_text(message, "method");
	int64_t id = json_object_get_int64(json_member(message, "id"));
	json_object *event = json_member(message, "params");
	struct window_tab *owner =
		FIND_TAB(id ? tab->awaited == id
			    : json_member(message, "sessionId") &&
					 is_named(tab->session, json_text(message, "sessionId")));
	struct window_tab *gone = FIND_TAB(is_named(tab->target, json_text(event, "targetId")));

	if (owner && id)
		window_tab_take_reply(owner, message);
	else if (owner)
		window_tab_take_event(owner, method, event);
	else if (gone && strcmp(method, "Target.targetDestroyed") == 0)
		window_tab_close(gone);
	else if (strcmp(method, "Fetch.requestPaused") == 0)
		judge_navigation(event);
}

static void take_hold(int64_t id, const struct tab_hold *hold)
{
	struct window_tab *tab = xmalloc(sizeof(*tab));

	*tab = (struct window_tab){ hold->tab, id, .opened = opened };
	LIST_INSERT_HEAD(&tabs, tab, link);
}

static void take_open(struct message *message)
{
	AUTO(tab_open) struct tab_open request = { 0 };

	message_take(message, &request);

	struct window_tab *held =
		FIND_TAB(tab->hold_id && tab->number == request.tab && !tab->request.url);

	if (held)
		window_tab_open(held, message->id, TAKE(request));
	else
		worker_send_failure(message->id,
				    &(struct error){ ERROR_INTERNAL, (char *)"no such tab" });
}

static struct window_tab *find_open(int64_t number)
{
	return FIND_TAB(tab->number == number && tab->hold_id && tab->session && !tab->open_id);
}

static void take_read(int64_t id, const struct tab_read *read)
{
	struct window_tab *tab = find_open(read->tab);

	if (!tab) {
		channel_send(&worker_channel, &tab_view_type, id, &(struct tab_view){ TAB_CLOSED });
		return;
	}
	window_tab_end_read(tab, TAB_LOADING);
	window_tab_read(tab, id, read->max_bytes);
}

static void take_show(int64_t id, const struct tab_show *show)
{
	const struct window_tab *tab = find_open(show->tab);

	if (tab)
		window_tab_show(tab);
	channel_send(&worker_channel, &done_type, id, NULL);
}

static void take_cancel(int64_t id)
{
	struct window_tab *reading = FIND_TAB(tab->read_id == id);
	struct window_tab *held = FIND_TAB(tab->hold_id == id || tab->open_id == id);

	if (reading)
		window_tab_end_read(reading, TAB_LOADING);
	else if (held)
		window_tab_close(held);
}

void window_driver_take_from_front(struct message *message)
{
	if (message->type == &tab_hold_type)
		take_hold(message->id, message->record);
	else if (message->type == &tab_open_type)
		take_open(message);
	else if (message->type == &tab_read_type)
		take_read(message->id, message->record);
	else if (message->type == &tab_show_type)
		take_show(message->id, message->record);
	else
		take_cancel(message->id);
}

void window_driver_free_closed_tabs(void)
{
	for (struct window_tab *tab = LIST_FIRST(&tabs), *next; tab; tab = next) {
		next = LIST_NEXT(tab, link);
		if (!tab->hold_id && !tab->awaited) {
			LIST_REMOVE(tab, link);
			window_tab_free(tab);
		}
	}
}

void window_driver_end(void)
{
	struct window_tab *tab;

	LIST_FOREACH(tab, &tabs, link) {
		window_tab_close(tab);
		tab->awaited = 0;
	}
	window_driver_free_closed_tabs();
	window_tabs_forget_incognito();
}

void window_driver_begin(const struct window_setup *setup, bool is_throwaway)
{
	json_object *patterns = json_new_array(), *documents = json_new_object();

	own_headers = &setup->headers;
	opened.is_throwaway = is_throwaway;
	json_append(patterns, with_string("resourceType", "Document"));
	json_put(documents, "patterns", patterns);
	devtools_send(NULL, "Fetch.enable", documents);
	devtools_send(NULL, "Browser.setDownloadBehavior", denying_downloads(NULL));
	devtools_send(NULL, "Target.setDiscoverTargets", with_bool("discover", true));
}

void window_driver_run(int commands, int replies, const struct window_setup *setup,
		       bool is_throwaway)
{
	static const struct record_type *const accepted[] = { &tab_hold_type, &tab_open_type,
							      &tab_read_type, &tab_show_type,
							      &cancel_type,   NULL };

	loop_begin(commands, replies);
	window_driver_begin(setup, is_throwaway);
	while (loop_turn(-1, accepted, window_driver_take_from_front,
			 window_driver_take_from_browser))
		window_driver_free_closed_tabs();
	window_driver_end();
	worker_exit(EXIT_PROGRAM_LOST);
}
