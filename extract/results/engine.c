#include "extract/results/engine.h"

#include "base/address.h"
#include "base/utf8.h"
#include "extract/html/links.h"

#define DUCKDUCKGO                                                                                 \
	.domain = "duckduckgo.com", .ads = ".result--ad, .result-sponsored",                       \
	.check_statuses = { 202, 403 }, .check = "#challenge-form, form[action*=anomaly]",         \
	.empty = ".no-results, .result--no-result",                                                \
	.empty_phrases = "no results.|no results found|no more results"

#define GOOGLE                                                                                     \
	.domain = "google.com", .ads = "#tads, #tadsb, #bottomads, [data-text-ad]",                \
	.check = "#captcha-form, #recaptcha, .g-recaptcha, iframe[src*=recaptcha], "               \
		 "form[action*='//consent.']",                                                     \
	.check_phrases = "detected unusual traffic|before you continue to google",                 \
	.empty_phrases = "did not match any documents|no results found for|"                       \
			 "no results containing all your search terms",                            \
	.has_answers = true

static const struct engine engines[] = {
	[LAYOUT_DDG] = { DUCKDUCKGO, .link = "a.result__a", .snippet = ".result__snippet",
			 .date = ".result__extras__url span:not([class])", .block = "div.result" },
	[LAYOUT_DDG_LITE] = { DUCKDUCKGO, .link = "a.result-link", .snippet = ".result-snippet",
			      .date = ".timestamp" },
	[LAYOUT_GOOGLE] = { GOOGLE },
	[LAYOUT_GOOGLE_AI] = { GOOGLE },
};

bool engine_page_open(struct engine_page *page, const struct results_request *request,
		      struct error *err)
{
	page->engine = &engines[request->layout];
	page->request = request;
	links_set_base(&page->base, request->url, NULL);
	return url_parse(&page->url, request->url, err);
}

void engine_page_release(struct engine_page *page)
{
	url_release(&page->url);
	uri_release(&page->base);
}

static char *wrapped_target(const struct url *url)
{
	for (struct span rest = span_of(url->query); rest.len;) {
		struct span value = span_cut(&rest, '&');
		AUTO(buf) struct buf target = { 0 }, safe = { 0 };

		if (!span_is_among(span_cut(&value, '='), "uddg q url u"))
			continue;
		uri_add_unescaped(&target, value);
		utf8_add_safe_line(&safe, buf_span(&target));
		if (starts_as_url(buf_span(&safe)))
			return buf_detach(&safe);
	}
	return NULL;
}

static enum destination destination_of(const struct engine_page *page, const struct url *url)
{
	const char *domain = page->engine->domain;
	bool is_here = strcmp(url->origin, page->url.origin) == 0;
	struct span host = span_of(url->host), label = span_cut(&host, '.');
	struct span path = span_of(url->path + 1), folder = span_cut(&path, '/');

	if (!is_here && !host_is_within(url->host, domain))
		return TO_ELSEWHERE;
	if (span_is_among(folder, "y.js aclk pagead"))
		return TO_AD;
	if (span_is_among(label, "account accounts myaccount myactivity") ||
	    span_is_among_nocase(folder, "account accounts myaccount login logout signin signout "
					 "servicelogin signoutoptions"))
		return TO_ACCOUNT;
	return is_here || span_is_among(folder, "l url search") ? TO_ENGINE : TO_ENGINE_SITE;
}

enum destination engine_follow(const struct engine_page *page, const struct node *link,
			       char **target)
{
	AUTO_FREE char *text = links_resolve(&page->base, node_attribute(link, ATTR_HREF));
	AUTO(url) struct url url = { 0 }, inner = { 0 };
	AUTO(error) struct error ignored = { 0 };

	*target = NULL;
	if (!text || !url_parse(&url, text, &ignored))
		return TO_NOWHERE;

	enum destination destination = destination_of(page, &url);
	AUTO_FREE char *wrapped = destination == TO_ENGINE || destination == TO_ENGINE_SITE
					  ? wrapped_target(&url)
					  : NULL;

	if (!wrapped || !url_parse(&inner, wrapped, &ignored)) {
		*target = TAKE(text);
		return destination;
	}
	*target = TAKE(wrapped);
	destination = destination_of(page, &inner);
	/* The engine chose to send its reader there, so this is no control of its page. */
	return destination == TO_ENGINE ? TO_ENGINE_SITE : destination;
}

static bool is_within_any(const char *host, const struct strlist *domains)
{
	for (size_t i = 0; i < domains->count; i++)
		if (host_is_within(host, domains->items[i]))
			return true;
	return false;
}

bool engine_page_allows(const struct engine_page *page, const char *target)
{
	const struct results_request *request = page->request;
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	return url_parse(&url, target, &ignored) && !is_within_any(url.host, &request->denied) &&
	       (!request->allowed.count || is_within_any(url.host, &request->allowed));
}

void engine_rewrite_links(const struct engine_page *page, struct tree *tree, struct node *within)
{
	for (struct node *at = within; at; at = node_walk(at, within)) {
		AUTO_FREE char *target = NULL;

		if (at->tag != TAG_A || !at->attribute_count)
			continue;

		enum destination destination = engine_follow(page, at, &target);

		for (size_t i = 0; i < at->attribute_count; i++) {
			if (at->attributes[i].id != ATTR_HREF)
				continue;
			at->attributes[i] = at->attributes[--at->attribute_count];
			if (destination >= TO_ENGINE && engine_page_allows(page, target))
				node_add_attribute(at, ATTR_HREF,
						   arena_copy(&tree->arena, span_of(target)));
			break;
		}
		at->flags |= destination == TO_ACCOUNT ? NODE_DROPPED : 0;
	}
}
