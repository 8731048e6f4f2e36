#include "ketch/crawl/account.h"

#include "base/alloc.h"

const char *const account_keys[] = { "new",	   "changed", "unchanged",	   "errors",
				     "skipped",	   "queued",  "skipped_by_reason", "unvisited",
				     "pages_read", "urls",    "stopped",	   NULL };

static int64_t put_skipped(json_object *object, const int64_t *counts)
{
	AUTO(json) json_object *reasons = json_new_object();
	int64_t skipped = 0;

	for (enum fate fate = FATE_FIRST_SKIP; fate < FATE_COUNT; fate++) {
		skipped += counts[fate];
		if (counts[fate])
			json_put_int(reasons, fate_names[fate], counts[fate]);
	}
	json_put_int(object, "skipped", skipped);
	json_put(object, "skipped_by_reason", TAKE(reasons));
	return skipped;
}

void account_put(json_object *object, const struct crawl *crawl)
{
	const struct ledger *ledger = &crawl->ledger;
	const int64_t *counts = ledger->frontier.counts;
	int64_t unvisited = ledger_queued(ledger) + counts[FATE_TOO_DEEP];
	int64_t urls = ledger->frontier.count - counts[FATE_SITEMAP_READ];

	for (enum fate fate = FATE_NEW; fate <= FATE_FAILED; fate++)
		json_put_int(object, fate_names[fate], counts[fate]);

	int64_t skipped = put_skipped(object, counts);

	assert(urls == ledger_pages(ledger) + counts[FATE_FAILED] + skipped + unvisited);
	json_put_int(object, "unvisited", unvisited);
	json_put_int(object, "pages_read", ledger_pages(ledger));
	json_put_int(object, "urls", urls);
	json_object_object_del(object, "stopped");
	json_put_optional(object, "stopped", crawl->stopped);
}

static int64_t count_of(json_object *status, const char *key)
{
	/* The file may have been edited, and no sum may overflow. */
	return json_object_get_int(json_member(status, key));
}

void account_complete(json_object *status)
{
	int64_t read = count_of(status, "new") + count_of(status, "changed") +
		       count_of(status, "unchanged");
	int64_t skipped = count_of(status, "skipped"), queued = count_of(status, "queued");

	if (json_member(status, "urls"))
		return;

	json_object *reasons = json_put_object(status, "skipped_by_reason");

	if (skipped)
		json_put_int(reasons, fate_names[FATE_UNRECORDED], skipped);
	json_put_int(status, "unvisited", queued);
	json_put_int(status, "pages_read", read);
	json_put_int(status, "urls", read + count_of(status, "errors") + skipped + queued);
}

/* The first place where the message has the whole URL, and not the start of a longer one. */
static const char *find_url(const char *message, const char *url)
{
	for (const char *at = message; *url && (at = strstr(at, url)); at++) {
		const char *end = at + strlen(url);

		end += *end && strchr(":;,", *end);
		if ((at == message || at[-1] == ' ') && (!*end || *end == ' '))
			return at;
	}
	return NULL;
}

char *account_cause(const char *url, const char *message)
{
	const char *at = find_url(message, url);

	if (!at)
		return xstrdup(message);

	struct span before = { message, (size_t)(at - message) };
	const char *after = at + strlen(url), *stand_in = "";

	if (span_find(before, "ketch ")) /* in a command to run */
		return xstrdup(message);
	if (!before.len && span_starts(span_of(after), ": "))
		after += strlen(": ");
	else if (span_ends(before, " for "))
		before.len -= strlen(" for ");
	else if (span_ends(before, " sitemap "))
		before.len -= strlen(" ");
	else
		stand_in = "it";
	return xasprintf("%.*s%s%s", SPAN_ARGS(before), stand_in, after);
}

json_object *account_failure(const struct place *place, const struct error *cause)
{
	json_object *failure = json_new_object();

	json_put_string(failure, "url", place->url);
	json_put_string(failure, "error", cause->message);
	json_put_optional(failure, "linked_from", place_referrer(place));
	return failure;
}

json_object *account_failures(struct ledger *ledger)
{
	json_object *failures = json_new_array();
	AUTO(walk) struct walk walk = { &ledger->frontier, WALK_FAILED };

	for (const struct place *place; (place = walk_next(&walk));) {
		json_object *failure = json_new_object();

		json_put_string(failure, "url", place->url);
		json_put_string(failure, "error", place->failure ?: "the cause was not recorded");
		json_put_optional(failure, "kind",
				  place->failure ? error_kind_name(place->failure_kind) : NULL);
		json_put_optional(failure, "linked_from", place_referrer(place));
		json_append(failures, failure);
	}
	return failures;
}
