#include "ketch/ops/pages/refusal.h"

#include "base/quantity.h"
#include "ketch/ops/net/replies.h"
#include "ketch/ops/net/retry_after.h"
#include "ketch/options/option.h"

#define SESSION_ADVICE                                                                             \
	"it did not accept the cookies, password or headers that were sent, so sign in again and renew them"

static const struct refusal_kind {
	const char *name;
	const char *cause; /* NULL if the status, or another module, says it */
	const char *advice;
} kinds[] = {
	[REFUSAL_CHALLENGE] = { "captcha_or_challenge", "the site answered with a bot check",
				"trying again will not help, so use another source or the site's API" },
	[REFUSAL_LOGIN] = { "login_required", "the site asks for a login",
			    "trying again helps only with a signed-in session's cookies, in config cookie_file, or with a token in config page_headers" },
	[REFUSAL_PAYWALL] = { "paywall", "the page is behind a paywall",
			      "trying again helps only with a subscriber's cookies, in config cookie_file" },
	[REFUSAL_FORBIDDEN] = { "forbidden", "the site forbids access",
				"trying again will not help, so use another source" },
	[REFUSAL_RATE_LIMIT] = { "rate_limited", "the site is limiting requests",
				 "trying again later can help, with fewer requests at once" },
	[REFUSAL_LEGAL] = { "legal_block", "the page is withheld for legal reasons",
			    "trying again will not help" },
	[REFUSAL_ROBOTS] = { "robots_disallowed", NULL,
			     "trying again will not help until the site's robots.txt changes, so use another source" },
	[REFUSAL_GONE] = { "gone", NULL,
			   "trying again will not help, so check the URL or search for the page's new place" },
};

static enum refusal refusal_of_status(int64_t status)
{
	switch (status) {
	case 401:
		return REFUSAL_LOGIN;
	case 402:
		return REFUSAL_PAYWALL;
	case 403:
		return REFUSAL_FORBIDDEN;
	case 404:
	case 410:
		return REFUSAL_GONE;
	case 429:
		return REFUSAL_RATE_LIMIT;
	case 451:
		return REFUSAL_LEGAL;
	default:
		return REFUSAL_NONE;
	}
}

/* To one who asks for the login page, its form is the content. */
static bool names_login_page(const struct url *url)
{
	static const char *const words[] = { "login",	"log-in", "signin",  "sign-in",
					     "sign_in", "signup", "sign-up", "register" };

	FOR_EACH(word, words)
		if (strcasestr(url->path, *word))
			return true;
	return false;
}

enum refusal refusal_of(const struct url *asked, const struct fetch_reply *reply,
			const struct document *doc)
{
	enum refusal shown = (enum refusal)doc->refusal;

	if (reply_declares_challenge(reply) || shown == REFUSAL_CHALLENGE)
		return REFUSAL_CHALLENGE;
	if (reply_is_success(reply))
		return shown == REFUSAL_LOGIN && names_login_page(asked) ? REFUSAL_NONE : shown;
	/* Of the statuses, only this one leaves the reason to the page. */
	return reply->status == 403 && shown ? shown : refusal_of_status(reply->status);
}

static void add_pause(struct buf *message, const struct fetch_reply *reply)
{
	int64_t pause_ms = retry_after_ms(reply);
	AUTO_FREE char *pause = pause_ms > 0 ? duration_text(pause_ms) : NULL;

	if (pause)
		buf_addf(message, ", and asks for a pause of %s", pause);
}

bool refusal_check(const struct url *asked, const struct web_response *response,
		   const struct document *doc, bool is_signed_in, struct error *err)
{
	const struct fetch_reply *reply = &response->reply;
	enum refusal refusal = refusal_of(asked, reply, doc);
	const struct refusal_kind *kind = &kinds[refusal];
	const char *advice = refusal == REFUSAL_LOGIN && is_signed_in ? SESSION_ADVICE : NULL;
	AUTO(buf) struct buf message = { 0 };

	if (!refusal && reply_is_success(reply))
		return true;
	if (!reply_is_success(reply))
		buf_addf(&message, "HTTP %d for ", (int)reply->status);
	buf_add_string(&message, asked->text);
	if (kind->cause) {
		buf_addf(&message, ": %s", kind->cause);
		if (refusal == REFUSAL_RATE_LIMIT)
			add_pause(&message, reply);
		buf_addf(&message, "; %s", advice ?: kind->advice);
	}
	if (refusal == REFUSAL_LOGIN && !is_signed_in && option_is_offered("cookie-file"))
		buf_addf(&message, "; for one run, pass %s", option_name("cookie-file"));
	error_set(err, refusal == REFUSAL_LOGIN ? ERROR_PRECONDITION : ERROR_UPSTREAM, "%s",
		  message.data);
	err->refusal = refusal;
	err->advice = advice;
	err->attempts = response->attempts;
	return false;
}

void refusal_put_diagnosis(json_object *object, const struct error *err)
{
	if (!err->refusal)
		return;

	json_object *diagnosis = json_put_object(object, "diagnosis");

	json_put_string(diagnosis, "kind", kinds[err->refusal].name);
	json_put_int(diagnosis, "attempts", err->attempts);
	json_put_string(diagnosis, "advice", err->advice ?: kinds[err->refusal].advice);
	json_put_optional(diagnosis, "handoff", err->handoff);
}
