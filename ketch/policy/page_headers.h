/* The user's own headers for pages, such as a bearer token. Each goes to one origin only. */
#pragma once

#include "base/url.h"
#include "ketch/common/digest.h"
#include "ketch/config/config.h"

/* All zeros is none. */
struct page_headers {
	json_object
		*by_origin; /* of objects of names, in lower case, and whole "Name: value" lines */
};

void page_headers_release(struct page_headers *headers);

/* From config page_headers. */
MUST_CHECK bool page_headers_load(struct page_headers *headers, const struct config *config,
				  struct error *err);

/* Adds "Name: value", in place of any of that name. ERROR_VALIDATION, which quotes no value. */
MUST_CHECK bool page_headers_add(struct page_headers *headers, const char *origin, struct span line,
				 struct error *err);

/* NULL if the URL's origin has none. */
json_object *page_headers_for(const struct page_headers *headers, const struct url *url);

/* Puts them among a request's lines, in place of ours of the same name. Cookies are joined. */
void page_headers_apply(const struct page_headers *headers, const struct url *url,
			struct strlist *lines);

/* Makes their values secrets of the calling task's scope. */
void page_headers_note_secrets(const struct page_headers *headers, const struct url *url);

/* For a key in the cache. Empty if there are none. */
struct digest page_headers_digest(const struct page_headers *headers, const struct url *url);
