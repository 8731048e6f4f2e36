/* The tag operations. None of them uses the network. */
#pragma once

#include "ipc/pages.h"
#include "ipc/tags.h"
#include "ketch/config/config.h"

#define TAG_DEFAULT_LIMIT 50

struct tag_request {
	const struct config *config;
	const char *tag;
	struct strlist urls; /* borrowed */
	bool names_hosts;    /* the caller typed the URLs, so their cached pages may be private */
	int64_t limit;	     /* 0 for all */
};

struct tag_result {
	json_object *json;
	struct error cache_error; /* why the page cache could not be asked, if so */
};

void tag_result_release(struct tag_result *result);
DEFINE_AUTO_RELEASE(tag_result)

/* {tag, tagged, not_cached}. All of the URLs are added, or none. */
MUST_CHECK bool tag_add(const struct tag_request *request, struct tag_result *result,
			struct error *err);

/* {tag, removed, missing?}. With no URLs it drops the tag. Removing nothing is ERROR_NOT_FOUND. */
MUST_CHECK bool tag_remove(const struct tag_request *request, struct tag_result *result,
			   struct error *err);

/* {tags: [{name, entries, cached, cache_status}]} */
MUST_CHECK bool tag_list(const struct tag_request *request, struct tag_result *result,
			 struct error *err);

/* A tag can be too large to be worth turning into JSON, so this stays packed until it is asked. */
struct tag_view {
	struct tag_contents contents;
	int64_t shown, cached;
	struct fresh_keys fresh;
	struct error cache_error;
};

void tag_view_release(struct tag_view *view);
DEFINE_AUTO_RELEASE(tag_view)

MUST_CHECK bool tag_show(const struct tag_request *request, struct tag_view *view,
			 struct error *err);
const char *tag_view_cache_status(const struct tag_view *view);

/* {tag, entries, shown, cached, cache_status, pages} */
json_object *tag_view_json(const struct tag_view *view, const char *tag);
