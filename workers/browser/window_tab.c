#include "workers/browser/window_tab.h"

#include "base/alloc.h"
#include "base/embed.h"
#include "workers/browser/devtools.h"
#include "workers/browser/scripts.h"
#include "workers/worker.h"

EMBED(read_js, "packaging/extension/read.js");

/* Made on first need, and kept until the browser ends. */
static char *incognito_context;

static void ask(struct window_tab *tab, const char *session, const char *method,
		json_object *parameters,
		void (*resume)(struct window_tab *tab, json_object *result))
{
	tab->awaited = devtools_send(session, method, parameters);
	tab->resume = resume;
}

static void fail_to_open(struct window_tab *tab, const char *cause)
{
	AUTO(error) struct error err = { 0 };

	error_set(&err, ERROR_UPSTREAM, "the browser cannot open a window: %s", cause);
	worker_send_failure(TAKE(tab->open_id), &err);
}

static void set_window_state(const struct window_tab *tab, const char *state)
{
	json_object *parameters = json_new_object();

	json_put_int(parameters, "windowId", tab->window);
	json_put(parameters, "bounds", with_string("windowState", state));
	devtools_send(NULL, "Browser.setWindowBounds", parameters);
}

static void navigate(struct window_tab *tab, json_object *window)
{
	tab->window = json_object_get_int64(json_member(window, "windowId"));
	set_window_state(tab, "minimized");
	devtools_send(tab->session, "Page.navigate", with_string("url", tab->request.url));
	channel_send(&worker_channel, &tab_opened_type, TAKE(tab->open_id), &tab->opened);
}

static void find_window(struct window_tab *tab, json_object *attachment)
{
	tab->session = xstrdup(json_text(attachment, "sessionId"));
	devtools_send(tab->session, "Network.enable", NULL);
	ask(tab, NULL, "Browser.getWindowForTarget", with_string("targetId", tab->target),
	    navigate);
}

static void attach(struct window_tab *tab, json_object *target)
{
	tab->target = xstrdup(json_text(target, "targetId"));
	ask(tab, NULL, "Target.attachToTarget", attaching_to(tab->target), find_window);
}

static void open_window(struct window_tab *tab)
{
	json_object *parameters = with_string("url", "about:blank");

	json_put_bool(parameters, "newWindow", true);
	json_put_bool(parameters, "background", true);
	json_put_string(parameters, "windowState", "minimized");
	if (tab->request.incognito)
		json_put_string(parameters, "browserContextId", incognito_context);
	ask(tab, NULL, "Target.createTarget", parameters, attach);
}

/* Two tabs may each have asked for one. The first is used by both. */
static void keep_context(struct window_tab *tab, json_object *context)
{
	if (!*json_text(context, "browserContextId")) {
		fail_to_open(tab, "it made no incognito context");
		window_tab_close(tab);
		return;
	}
	incognito_context = incognito_context ?: xstrdup(json_text(context, "browserContextId"));
	devtools_send(NULL, "Browser.setDownloadBehavior", denying_downloads(incognito_context));
	open_window(tab);
}

void window_tabs_forget_incognito(void)
{
	free(TAKE(incognito_context));
}

void window_tab_open(struct window_tab *tab, int64_t id, struct tab_open request)
{
	tab->open_id = id;
	tab->request = request;
	if (request.incognito && !incognito_context)
		ask(tab, NULL, "Target.createBrowserContext", NULL, keep_context);
	else
		open_window(tab);
}

void window_tab_end_read(struct window_tab *tab, enum tab_state state)
{
	if (!tab->read_id)
		return;
	tab->awaited = 0;
	channel_send(&worker_channel, &tab_view_type, TAKE(tab->read_id),
		     &(struct tab_view){ state });
}

static void deliver(struct window_tab *tab, json_object *result)
{
	struct tab_view view = tab_view_of(script_value(result), tab->max_bytes);

	/* It may have been stopped since the reading began. */
	if (tab->is_blocked)
		view = (struct tab_view){ TAB_BLOCKED };
	view.address = view.state == TAB_LOADED && *tab->address ? tab->address : NULL;
	channel_send(&worker_channel, &tab_view_type, TAKE(tab->read_id), &view);
}

static void evaluate(struct window_tab *tab, json_object *world)
{
	AUTO(json) json_object *site = json_new_text(span_of(tab->request.site));
	AUTO_FREE char *call = xasprintf("(\n%s)(%s, %lld)", read_js, json_compact(site).data,
					 (long long)tab->max_bytes);

	ask(tab, tab->session, "Runtime.evaluate", script_call(call, world), deliver);
}

void window_tab_read(struct window_tab *tab, int64_t id, int64_t max_bytes)
{
	tab->read_id = id;
	tab->max_bytes = max_bytes;
	if (tab->is_blocked)
		window_tab_end_read(tab, TAB_BLOCKED);
	else
		ask(tab, tab->session, "Page.createIsolatedWorld", script_world(tab->target),
		    evaluate);
}

void window_tab_show(const struct window_tab *tab)
{
	set_window_state(tab, "normal");
	devtools_send(NULL, "Target.activateTarget", with_string("targetId", tab->target));
}

void window_tab_close(struct window_tab *tab)
{
	window_tab_end_read(tab, TAB_CLOSED);
	if (tab->hold_id)
		channel_send(&worker_channel, &done_type, TAKE(tab->hold_id), NULL);
	if (tab->open_id)
		fail_to_open(tab, "it was closed");
	if (tab->target)
		devtools_send(NULL, "Target.closeTarget", with_string("targetId", tab->target));
}

void window_tab_free(struct window_tab *tab)
{
	tab_open_release(&tab->request);
	free(tab->target);
	free(tab->session);
	free(tab);
}

void window_tab_take_reply(struct window_tab *tab, json_object *reply)
{
	json_object *result = json_member(reply, "result");

	tab->awaited = 0;
	if (!tab->hold_id) {
		/* It was closed before its window had a name. */
		if (json_member(result, "targetId"))
			devtools_send(NULL, "Target.closeTarget",
				      with_string("targetId", json_text(result, "targetId")));
	} else if (result) {
		tab->resume(tab, result);
	} else if (tab->open_id) {
		fail_to_open(tab, json_text(json_member(reply, "error"), "message"));
		window_tab_close(tab);
	} else {
		/* The page has just gone elsewhere. */
		window_tab_end_read(tab, TAB_LOADING);
	}
}

static void note_address(struct window_tab *tab, struct span text)
{
	bool is_bracketed = span_starts(text, "[");
	AUTO_FREE char *bare = span_dup(
		is_bracketed ? span_first(span_after(text, 1), MAX(text.len, 2) - 2) : text);
	struct address address;

	*tab->address = '\0';
	if (address_parse(&address, bare))
		address_format(&address, tab->address);
}

void window_tab_take_event(struct window_tab *tab, const char *method, json_object *event)
{
	if (strcmp(method, "Network.responseReceived") == 0 &&
	    strcmp(json_text(event, "type"), "Document") == 0 &&
	    strcmp(json_text(event, "frameId"), tab->target) == 0)
		note_address(tab,
			     span_of(json_text(json_member(event, "response"), "remoteIPAddress")));
	else if (strcmp(method, "Inspector.targetCrashed") == 0)
		window_tab_end_read(tab, TAB_FAILED);
}
