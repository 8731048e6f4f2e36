#include "workers/browser/tab.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/quantity.h"
#include "workers/browser/devtools.h"
#include "workers/browser/memory.h"
#include "workers/browser/scripts.h"
#include "workers/worker.h"

/* The end of its time is kept for capturing a page that has not settled. */
#define CAPTURE_MS (5 * SECOND_MS)
/* A page that takes this long to answer is busy with a script. */
#define STUCK_MS 250

static void ask(struct tab *tab, const char *method, json_object *parameters,
		void (*resume)(struct tab *tab, json_object *result))
{
	tab->awaited = devtools_send(tab->session, method, parameters);
	tab->asked_ms = monotonic_ms();
	tab->resume = resume;
	tab->next_look_ms = NO_DEADLINE;
}

/* Until its context has a name, a tab cannot be rid of it. */
static void close_tab(struct tab *tab)
{
	tab->id = 0;
	tab->is_finished = tab->context != NULL;
	if (tab->context)
		devtools_send(NULL, "Target.disposeBrowserContext",
			      with_string("browserContextId", tab->context));
}

void tab_fail(struct tab *tab, enum error_kind kind, const char *message)
{
	if (!tab->id)
		return;
	worker_send_failure(tab->id, &(struct error){ kind, (char *)message });
	close_tab(tab);
}

static void fail_at_limit(struct tab *tab, enum error_kind kind, const char *what)
{
	AUTO_FREE char *limit = duration_text(tab->request.timeout_ms);
	AUTO_FREE char *message =
		xasprintf("%s within %s; config browser_timeout sets the limit", what, limit);

	tab_fail(tab, kind, message);
}

static void fail_as_too_large(struct tab *tab)
{
	AUTO_FREE char *limit = size_text(tab->request.max_bytes);
	AUTO_FREE char *message = xasprintf(
		"its HTML is larger than the limit of %s; raise config max_bytes to read it",
		limit);

	tab_fail(tab, ERROR_UPSTREAM, message);
}

/* Takes over the argument. */
static json_object *calling(const char *function, json_object *argument)
{
	AUTO(json) json_object *owned = argument;
	AUTO_FREE char *call = xasprintf("(%s)(%s)", function, json_compact(owned).data);
	json_object *parameters = with_string("expression", call);

	json_put_bool(parameters, "returnByValue", true);
	return parameters;
}

static json_object *value_of(json_object *result)
{
	return json_member(json_member(result, "result"), "value");
}

static void look_later(struct tab *tab, json_object *unused)
{
	tab->next_look_ms = monotonic_ms() + LOOK_EVERY_MS;
}

static void deliver(struct tab *tab, json_object *result)
{
	json_object *html = value_of(result);
	struct rendering rendering = { .document = tab->traffic.shown,
				       .is_unsettled = tab->is_unsettled };

	/* The page has just gone elsewhere, or this was the script that got terminated. */
	if (!result || json_member(result, "exceptionDetails")) {
		look_later(tab, NULL);
	} else if (!json_object_is_type(html, json_type_string) ||
		   json_object_get_string_len(html) > tab->request.max_bytes) {
		fail_as_too_large(tab);
	} else {
		rendering.html.data = (char *)json_object_get_string(html);
		rendering.html.len = (size_t)json_object_get_string_len(html);
		channel_send(&worker_channel, &rendering_type, tab->id, &rendering);
		close_tab(tab);
	}
}

static void serialize(struct tab *tab, json_object *world)
{
	json_object *parameters =
		calling(capture_js, json_object_new_int64(tab->request.max_bytes));

	json_put_int(parameters, "contextId",
		     json_object_get_int64(json_member(world, "executionContextId")));
	ask(tab, "Runtime.evaluate", parameters, deliver);
}

static void capture(struct tab *tab, bool is_unsettled)
{
	tab->is_unsettled = is_unsettled;
	ask(tab, "Page.createIsolatedWorld", with_string("frameId", tab->frame), serialize);
}

static void judge(struct tab *tab, json_object *result)
{
	json_object *report = value_of(result), *found = json_member(report, "found");
	enum settling settling = settling_of(report, &tab->traffic, &tab->looks);

	tab->has_found = json_object_get_boolean(found);
	if (tab->request.wait_for && report && !found)
		tab_fail(tab, ERROR_VALIDATION,
			 "the browser does not know the selector of --wait-for; use standard CSS");
	else if (settling == STILL_BUSY || (tab->request.wait_for && !tab->has_found))
		look_later(tab, NULL);
	else
		capture(tab, settling == GOOD_ENOUGH);
}

static void look(struct tab *tab)
{
	json_object *selector = json_object_new_string(tab->request.wait_for ?: "");

	ask(tab, "Runtime.evaluate", calling("ketchReport", selector), judge);
}

static void navigate(struct tab *tab, json_object *unused)
{
	ask(tab, "Page.navigate", with_string("url", tab->request.url), look_later);
}

/* The page must wait for the reply, or it could start in a process that lacks the script. */
static void prepare(struct tab *tab, json_object *attachment)
{
	tab->session = xstrdup(json_text(attachment, "sessionId"));
	devtools_send(tab->session, "Fetch.enable", NULL);
	devtools_send(tab->session, "Network.enable", NULL);
	devtools_send(tab->session, "Page.enable", NULL);
	ask(tab, "Page.addScriptToEvaluateOnNewDocument", with_string("source", watch_js),
	    navigate);
}

static void attach(struct tab *tab, json_object *target)
{
	tab->frame = xstrdup(json_text(target, "targetId"));

	json_object *parameters = with_string("targetId", tab->frame);

	json_put_bool(parameters, "flatten", true);
	ask(tab, "Target.attachToTarget", parameters, prepare);
}

static void open_window(struct tab *tab, json_object *context)
{
	tab->context = xstrdup(json_text(context, "browserContextId"));
	if (!tab->id) {
		close_tab(tab);
		return;
	}

	json_object *downloads = with_string("behavior", "deny");
	json_object *window = with_string("url", "about:blank");

	json_put_string(downloads, "browserContextId", tab->context);
	json_put_string(window, "browserContextId", tab->context);
	devtools_send(NULL, "Browser.setDownloadBehavior", downloads);
	ask(tab, "Target.createTarget", window, attach);
}

struct tab *tab_open(int64_t id, struct render_request request)
{
	struct tab *tab = xmalloc(sizeof(*tab));

	*tab = (struct tab){ id, request, .deadline_ms = monotonic_ms() + request.timeout_ms };
	tab->last_call_ms = tab->deadline_ms - MIN(CAPTURE_MS, request.timeout_ms / 3);
	tab->earlier_kills = memory_kills();
	traffic_init(&tab->traffic);
	ask(tab, "Target.createBrowserContext", NULL, open_window);
	return tab;
}

void tab_free(struct tab *tab)
{
	render_request_release(&tab->request);
	traffic_release(&tab->traffic);
	strset_release(&tab->helpers);
	free(tab->context);
	free(tab->frame);
	free(tab->session);
	free(tab);
}

void tab_take_reply(struct tab *tab, json_object *reply)
{
	json_object *problem = json_member(reply, "error");

	tab->awaited = 0;
	/* Once the page is loading, any command may be cut short by its going elsewhere. */
	if (problem && tab->context && !tab->session) {
		AUTO_FREE char *message = xasprintf("the browser cannot open a tab: %s",
						    json_text(problem, "message"));

		tab_fail(tab, ERROR_UPSTREAM, message);
	} else {
		tab->resume(tab, json_member(reply, "result"));
	}
}

void tab_take_event(struct tab *tab, const char *method, json_object *event)
{
	json_object *frame = json_member(event, "frame");

	if (strcmp(method, "Fetch.requestPaused") == 0)
		traffic_hold(&tab->traffic, tab->session, event,
			     strcmp(json_text(event, "resourceType"), "Document") == 0 &&
				     strcmp(json_text(event, "frameId"), tab->frame) == 0);
	else if (span_starts(span_of(method), "Network."))
		traffic_note(&tab->traffic, method, event);
	else if (strcmp(method, "Page.frameNavigated") == 0 &&
		 strcmp(json_text(frame, "id"), tab->frame) == 0)
		traffic_note_shown(&tab->traffic, json_text(frame, "loaderId"));
	else if (strcmp(method, "Page.javascriptDialogOpening") == 0)
		devtools_send(tab->session, "Page.handleJavaScriptDialog",
			      with_bool("accept", false));
	else if (strcmp(method, "Inspector.targetCrashed") == 0)
		tab_fail(tab, ERROR_UPSTREAM,
			 memory_kills() > tab->earlier_kills ? "the page passed " MEMORY_LIMITS_TEXT
							     : "the page crashed its tab");
}

/* First no more scripts may start. If that brings no capture, the one that is running is ended. */
static void make_last_call(struct tab *tab)
{
	tab->last_call_ms = tab->is_frozen ? NO_DEADLINE : monotonic_ms() + STUCK_MS;
	if (tab->is_frozen) {
		devtools_send(tab->session, "Runtime.terminateExecution", NULL);
	} else if (tab->traffic.document_ms && (!tab->request.wait_for || tab->has_found)) {
		tab->is_frozen = true;
		devtools_send(tab->session, "Emulation.setScriptExecutionDisabled",
			      with_bool("value", true));
		capture(tab, true);
	}
}

int64_t tab_tick(struct tab *tab)
{
	int64_t now_ms = monotonic_ms();

	if (!tab->id)
		return NO_DEADLINE;
	if (now_ms >= tab->deadline_ms && tab->request.wait_for && !tab->has_found)
		fail_at_limit(tab, ERROR_NOT_FOUND, "nothing matched --wait-for");
	else if (now_ms >= tab->deadline_ms)
		fail_at_limit(tab, ERROR_UPSTREAM, "it did not finish");
	else if (now_ms >= tab->last_call_ms)
		make_last_call(tab);
	else if (now_ms >= tab->next_look_ms && tab->is_frozen)
		capture(tab, true);
	else if (now_ms >= tab->next_look_ms)
		look(tab);
	return MIN(tab->next_look_ms, MIN(tab->last_call_ms, tab->deadline_ms));
}
