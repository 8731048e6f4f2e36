#include "ketch/ops/pages/llms_txt.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "ketch/ops/net/replies.h"

#define LLMS_TXT_TIMEOUT_MS (5 * SECOND_MS)
#define LLMS_TXT_GLANCE_BYTES (4 * KIB)

/* Its format starts with a heading and lists links. Under this name some serve a robots.txt. */
static bool reads_as_llms_txt(struct span text)
{
	AUTO_FREE char *start = span_dup_lower(span_first(text, LLMS_TXT_GLANCE_BYTES));
	AUTO_FREE char *first_line = xstrndup(start, strcspn(start, "\n"));

	if (start[0] == '<' || span_starts(span_of(start), "user-agent:") ||
	    strstr(start, "\nuser-agent:"))
		return false;
	return strstr(start, "\n- [") || strstr(start, "\n* [") ||
	       (span_starts(text, "# ") && !strstr(first_line, "404") &&
		!strstr(first_line, "not found"));
}

/* Many sites answer any path with some page. Passing trouble says nothing either way. */
static bool lacks_llms_txt(const struct fetch_reply *reply)
{
	if (!reply_is_success(reply))
		return !reply_is_trouble(reply);
	return !(fetch_reply_has_type(reply, "text/plain") ||
		 fetch_reply_has_type(reply, "text/markdown")) ||
	       !reads_as_llms_txt(span_trim(utf8_skip_bom(buf_span(&reply->body))));
}

bool llms_txt_load_at(struct client *client, const struct url *url, enum cache_use cache_use,
		      struct page *page, struct page_outcome *outcome, struct error *err)
{
	static const struct page_kind llms_txt = { "llms.txt", PURPOSE_LLMS_TXT,
						   LLMS_TXT_TIMEOUT_MS, lacks_llms_txt };
	AUTO_FREE char *root = xasprintf("%s/", url->origin);
	struct page_request probe = { .url = url,
				      .kind = &llms_txt,
				      .stands_for =
					      strcmp(url->path, "/llms.txt") == 0 ? root : NULL,
				      .cache_use = cache_use };

	if (!page_load(client, &probe, page, outcome, err))
		return false;
	free(page->doc.title);
	page->doc.title = xstrdup("llms.txt");
	return page->basis != BASIS_NOTHING ||
	       fail(err, ERROR_NOT_FOUND, "there is no %s", url->text);
}

bool llms_txt_load(struct client *client, const struct page_request *request, struct page *page,
		   struct page_outcome *outcome, struct error *err)
{
	AUTO(url) struct url url = { 0 };

	if (!url_resolve(&url, request->url, "/llms.txt", err))
		return false;
	url.credentials = xstrdup_optional(request->url->credentials);
	return llms_txt_load_at(client, &url, request->cache_use, page, outcome, err);
}
