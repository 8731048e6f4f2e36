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

void tab_ask(struct tab *tab, const char *session, const char *method, json_object *parameters,
	     void (*resume)(struct tab *tab, json_object *result))
{
	tab->awaited = devtools_send(session, method, parameters);
	tab->asked_ms = monotonic_ms();
	tab->resume = resume;
	tab->next_look_ms = NO_DEADLINE;
}

/* Until its context has a name, a tab cannot be rid of it. */
void tab_close(struct tab *tab)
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
	tab_close(tab);
}

static void fail_at_limit(struct tab *tab, enum error_kind kind, const char *what)
{
	AUTO_FREE char *limit = duration_text(tab->request.timeout_ms);
	AUTO_FREE char *message =
		xasprintf("%s within %s; config browser_timeout sets the limit", what, limit);

	tab_fail(tab, kind, message);
}

void tab_look_later(struct tab *tab, json_object *unused)
{
	tab->next_look_ms = monotonic_ms() + LOOK_EVERY_MS;
}

static void judge(struct tab *tab, json_object *result)
{
	json_object *report = script_value(result), *found = json_member(report, "found");
	const struct exploring *exploring = &tab->exploring;
	enum settling settling = settling_of(report, &tab->traffic, &tab->looks);

	if (exploring->last_move == MOVE_STEP && exploring->document == tab->traffic.shown)
		settling = may_step_on(report, &tab->traffic, &tab->looks, exploring->skips_timers)
				   ? SETTLED
				   : STILL_BUSY;
	/* A virtual list may drop the match again. */
	tab->has_found = json_object_get_boolean(found) || (tab->has_found && exploring->last_move);
	if (tab->request.wait_for && report && !found) {
		tab_fail(tab, ERROR_VALIDATION,
			 "the browser does not know the selector of --wait-for; use standard CSS");
	} else if (settling == STILL_BUSY || (tab->request.wait_for && !tab->has_found)) {
		tab_look_later(tab, NULL);
	} else {
		tab->rendering.is_unsettled |= settling == GOOD_ENOUGH;
		exploring_go_on(tab, report);
	}
}

void tab_look(struct tab *tab)
{
	AUTO(json) json_object *selector = json_object_new_string(tab->request.wait_for ?: "");
	AUTO_FREE char *call = xasprintf("ketchReport(%s)", json_compact(selector).data);
	json_object *parameters = with_string("expression", call);

	json_put_bool(parameters, "returnByValue", true);
	tab_ask(tab, tab->session, "Runtime.evaluate", parameters, judge);
}

static void look_at_once(struct tab *tab, json_object *unused)
{
	tab_look(tab);
}

static void navigate(struct tab *tab, json_object *unused)
{
	tab_ask(tab, tab->session, "Page.navigate", with_string("url", tab->request.url),
		look_at_once);
}

/* The page must wait for the reply, or it could start in a process that lacks the script. */
static void prepare(struct tab *tab, json_object *attachment)
{
	tab->session = xstrdup(json_text(attachment, "sessionId"));
	devtools_send(tab->session, "Fetch.enable", NULL);
	devtools_send(tab->session, "Network.enable", NULL);
	devtools_send(tab->session, "Page.enable", NULL);
	tab_ask(tab, tab->session, "Page.addScriptToEvaluateOnNewDocument",
		with_string("source", watch_js), navigate);
}

static void attach(struct tab *tab, json_object *target)
{
	tab->frame = xstrdup(json_text(target, "targetId"));
	tab_ask(tab, NULL, "Target.attachToTarget", attaching_to(tab->frame), prepare);
}

static void open_window(struct tab *tab, json_object *context)
{
	tab->context = xstrdup(json_text(context, "browserContextId"));
	if (!tab->id) {
		tab_close(tab);
		return;
	}

	json_object *window = with_string("url", "about:blank");

	json_put_string(window, "browserContextId", tab->context);
	devtools_send(NULL, "Browser.setDownloadBehavior", denying_downloads(tab->context));
	tab_ask(tab, NULL, "Target.createTarget", window, attach);
}

struct tab *tab_open(int64_t id, struct render_request request)
{
	struct tab *tab = xmalloc(sizeof(*tab));

	*tab = (struct tab){ id, request, .deadline_ms = monotonic_ms() + request.timeout_ms };
	tab->last_call_ms = tab->deadline_ms - MIN(CAPTURE_MS, request.timeout_ms / 3);
	tab->earlier_kills = memory_kills();
	traffic_init(&tab->traffic);
	tab_ask(tab, NULL, "Target.createBrowserContext", NULL, open_window);
	return tab;
}

void tab_free(struct tab *tab)
{
	render_request_release(&tab->request);
	traffic_release(&tab->traffic);
	capturing_release(&tab->capturing);
	rendering_release(&tab->rendering);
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
		tab->rendering.is_out_of_time = tab->exploring.last_move;
		tab->rendering.is_unsettled |= !tab->exploring.last_move;
		capturing_start(tab);
	}
}

int64_t tab_tick(struct tab *tab)
{
	int64_t now_ms = monotonic_ms();

	if (!tab->id)
		return NO_DEADLINE;
	if (now_ms >= tab->deadline_ms && tab->capturing.has_page)
		capturing_finish(tab);
	else if (now_ms >= tab->last_call_ms && tab->capturing.has_page)
		capturing_skip_frame(tab);
	else if (now_ms >= tab->deadline_ms && tab->request.wait_for && !tab->has_found)
		fail_at_limit(tab, ERROR_NOT_FOUND, "nothing matched --wait-for");
	else if (now_ms >= tab->deadline_ms)
		fail_at_limit(tab, ERROR_UPSTREAM, "it did not finish");
	else if (now_ms >= tab->last_call_ms)
		make_last_call(tab);
	else if (now_ms >= tab->next_look_ms && tab->is_frozen)
		capturing_start(tab);
	else if (now_ms >= tab->next_look_ms)
		tab_look(tab);
	return MIN(tab->next_look_ms, MIN(tab->last_call_ms, tab->deadline_ms));
}
