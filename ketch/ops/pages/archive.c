#include "ketch/ops/pages/archive.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/net/gate.h"
#include "ketch/providers/archive.h"
#include "ketch/secrets/secrets.h"

/* The archive replays a site's redirects, so the capture may be of another page. */
static bool judge_original(const struct client *client, const char *capture_url,
			   struct url *original, struct error *err)
{
	if (!url_parse(original, archive_original_url(capture_url), err))
		return fail(err, ERROR_UPSTREAM,
			    "it redirected to something that is not a capture");
	return gate_check(client, &(struct hop_request){ .purpose = PURPOSE_PAGE, .url = original },
			  err);
}

static bool note_capture(struct page *page, const struct answer *answer, struct error *err)
{
	int64_t seconds;

	if (!http_date_parse(fetch_reply_header(&answer->http, "memento-datetime"), &seconds))
		return fail(err, ERROR_UPSTREAM, "it sent a page of its own, and not the capture");
	page->captured_at = timestamp_text(seconds * SECOND_MS);
	page->capture_url = xstrdup(answer->final_url);
	secrets_redact_string(&page->capture_url);
	return true;
}

bool archive_read(struct client *client, const struct page_request *request, struct page *page,
		  struct page_outcome *outcome, struct error *err)
{
	AUTO(page) struct page gone = TAKE(*page);
	AUTO(answer) struct answer answer = { 0 };
	AUTO(url) struct url original = { 0 };
	struct page_request of_original = *request;

	of_original.url = &original;
	if (!third_party_may_know(client, request->url, &gone.hops, err) ||
	    !third_party_ask(client, &archive_provider, request->url, &answer, err) ||
	    !judge_original(client, answer.final_url, &original, err) ||
	    !note_capture(page, &answer, err) ||
	    !third_party_convert(client, &of_original, &answer, &page->doc, err))
		return false;
	convert_warn(&page->doc, "the page is gone, so this is the archive's capture of %s",
		     page->captured_at);
	page->doc.is_shell = false; /* no browser could help it */
	page->extras = page_extras_wanted(request);
	third_party_add_hop(page, request->url);
	if (strcmp(original.text, request->url->text) != 0)
		third_party_add_hop(page, &original);
	return third_party_keep(client, request, &archive_provider, page, outcome, err);
}
