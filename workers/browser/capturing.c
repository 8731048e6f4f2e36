#include "workers/browser/capturing.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/quantity.h"
#include "workers/browser/devtools.h"
#include "workers/browser/scripts.h"
#include "workers/browser/tab.h"
#include "workers/worker.h"

#define FRAMES_MAX 20
/* A frame may be stuck in a script, and the page is not to wait for that. */
#define FRAME_MS (2 * SECOND_MS)

void capturing_release(struct capturing *capturing)
{
	json_object_put(capturing->world);
	free(capturing->frame);
	free(capturing->session);
}

static json_object *call_capture(const struct tab *tab, json_object *world)
{
	AUTO_FREE char *call = xasprintf("(%s)(%s, { limit: %" PRId64
					 ", mark: '%s', framesMax: %d, isFrame: %d })",
					 capture_js, dom_js, tab->request.max_bytes,
					 tab->capturing.mark, FRAMES_MAX, tab->capturing.has_page);

	return script_call(call, world);
}

/* Its data is NULL if there is none, or if it is too large. */
static struct span html_of(const struct tab *tab, json_object *result)
{
	json_object *html = json_member(script_value(result), "html");

	if (!json_object_is_type(html, json_type_string) ||
	    json_object_get_string_len(html) > tab->request.max_bytes)
		return (struct span){ 0 };
	return (struct span){ json_object_get_string(html),
			      (size_t)json_object_get_string_len(html) };
}

/* Puts a frame's HTML in the place of its mark. Without any, its twin is hidden. */
static bool fill_twin(struct tab *tab, int64_t number, struct span html)
{
	AUTO_FREE char *mark = xasprintf("\"%s%" PRId64 "\"", tab->capturing.mark, number);
	struct span page = buf_span(&tab->rendering.html);
	const char *place = span_find(page, mark);
	AUTO(buf) struct buf filled = { .ceiling = (size_t)tab->request.max_bytes };

	if (!place)
		return true;
	buf_add(&filled, page.data, (size_t)(place - page.data) + 1);
	for (size_t i = 0; i < html.len; i++)
		if (html.data[i] == '&' || html.data[i] == '"')
			buf_add_string(&filled, html.data[i] == '&' ? "&amp;" : "&quot;");
		else
			buf_add_char(&filled, html.data[i]);
	buf_add_string(&filled, html.len ? "\"" : "\" hidden");
	buf_add_span(&filled, span_after(page, (size_t)(place - page.data) + strlen(mark)));
	if (filled.overflowed)
		return false;
	buf_release(&tab->rendering.html);
	tab->rendering.html = TAKE(filled);
	return true;
}

void capturing_finish(struct tab *tab)
{
	struct capturing *capturing = &tab->capturing;

	tab->rendering.unread_frames += capturing->frames - capturing->next_frame;
	while (capturing->next_frame < MIN(capturing->frames, FRAMES_MAX))
		fill_twin(tab, capturing->next_frame++, SPAN(""));
	channel_send(&worker_channel, &rendering_type, tab->id, &tab->rendering);
	tab_close(tab);
}

static void read_next_frame(struct tab *tab);

static void take_frame(struct tab *tab, json_object *result)
{
	struct capturing *capturing = &tab->capturing;
	struct span html = html_of(tab, result);

	if (!html.data || !fill_twin(tab, capturing->next_frame, html)) {
		tab->rendering.unread_frames++;
		fill_twin(tab, capturing->next_frame, SPAN(""));
	}
	capturing->next_frame++;
	read_next_frame(tab);
}

void capturing_skip_frame(struct tab *tab)
{
	take_frame(tab, NULL);
}

static void serialize_frame(struct tab *tab, json_object *world)
{
	tab_ask(tab, tab->capturing.session ?: tab->session, "Runtime.evaluate",
		call_capture(tab, world), take_frame);
}

static void enter_frame(struct tab *tab, json_object *attachment)
{
	struct capturing *capturing = &tab->capturing;

	free(capturing->session);
	capturing->session = xstrdup_optional(json_as_string(json_member(attachment, "sessionId")));
	tab_ask(tab, capturing->session ?: tab->session, "Page.createIsolatedWorld",
		script_world(capturing->frame), serialize_frame);
}

/* One of another site has a process and a target of its own, and only this tab's are entered. */
static void find_frame(struct tab *tab, json_object *description)
{
	struct capturing *capturing = &tab->capturing;

	free(capturing->frame);
	capturing->frame = xstrdup(json_text(json_member(description, "node"), "frameId"));
	if (strset_contains(&tab->helpers, capturing->frame))
		tab_ask(tab, NULL, "Target.attachToTarget", attaching_to(capturing->frame),
			enter_frame);
	else
		enter_frame(tab, NULL);
}

static void describe_frame(struct tab *tab, json_object *element)
{
	tab_ask(tab, tab->session, "DOM.describeNode",
		with_string("objectId", json_text(json_member(element, "result"), "objectId")),
		find_frame);
}

static void read_next_frame(struct tab *tab)
{
	struct capturing *capturing = &tab->capturing;

	if (capturing->next_frame >= MIN(capturing->frames, FRAMES_MAX)) {
		capturing_finish(tab);
		return;
	}

	AUTO_FREE char *element = xasprintf("foreignFrames[%" PRId64 "]", capturing->next_frame);
	json_object *parameters = script_call(element, capturing->world);

	json_put_bool(parameters, "returnByValue", false);
	tab->last_call_ms = monotonic_ms() + FRAME_MS;
	tab_ask(tab, tab->session, "Runtime.evaluate", parameters, describe_frame);
}

static bool is_set(json_object *notes, const char *name)
{
	return json_object_get_boolean(json_member(notes, name));
}

static void take_notes(struct tab *tab, json_object *notes)
{
	struct rendering *rendering = &tab->rendering;
	const char *button = json_text(notes, "button");
	int64_t frames = json_object_get_int64(json_member(notes, "frames"));

	rendering->document = tab->traffic.shown;
	rendering->grew = is_set(notes, "grew");
	rendering->has_button = is_set(notes, "hasButton");
	rendering->button = is_plain_selector(button) ? xstrdup(button) : NULL;
	rendering->is_at_click_limit = is_set(notes, "isAtClickLimit");
	rendering->click_lost_text = is_set(notes, "lostText");
	tab->capturing.frames = MIN(MAX(frames, 0), INT32_MAX);
}

static void fail_as_too_large(struct tab *tab)
{
	AUTO_FREE char *limit = size_text(tab->request.max_bytes);
	AUTO_FREE char *message = xasprintf(
		"its HTML is larger than the limit of %s; raise config max_bytes to read it",
		limit);

	tab_fail(tab, ERROR_UPSTREAM, message);
}

static void take_page(struct tab *tab, json_object *result)
{
	struct span html = html_of(tab, result);

	/* The page has just gone elsewhere, or this was the script that got terminated. */
	if (!result || json_member(result, "exceptionDetails")) {
		tab_look_later(tab, NULL);
	} else if (!html.data) {
		fail_as_too_large(tab);
	} else {
		buf_add_span(&tab->rendering.html, html);
		take_notes(tab, script_value(result));
		tab->capturing.has_page = true;
		read_next_frame(tab);
	}
}

static void serialize(struct tab *tab, json_object *world)
{
	json_object_put(tab->capturing.world);
	tab->capturing.world = json_object_get(world);
	tab_ask(tab, tab->session, "Runtime.evaluate", call_capture(tab, world), take_page);
}

void capturing_start(struct tab *tab)
{
	/* The page cannot know the browser's name for its context, and so cannot forge a mark. */
	snprintf(tab->capturing.mark, sizeof(tab->capturing.mark), "frame-%.*s-",
		 (int)MIN(strspn(tab->context, "0123456789ABCDEF"), 20), tab->context);
	tab_ask(tab, tab->session, "Page.createIsolatedWorld", script_world(tab->frame), serialize);
}
