#include "ketch/ops/tags/tags.h"

#include "base/clock.h"
#include "base/packed.h"
#include "ketch/loop/task.h"
#include "ketch/ops/cache/cache.h"
#include "ketch/ops/pages/page.h"
#include "ketch/ops/tags/bookmarks.h"
#include "ketch/ops/tags/tag_store.h"

void tag_result_release(struct tag_result *result)
{
	json_object_put(TAKE(result->json));
	error_release(&result->cache_error);
}

/* Adds a bookmark with what the cache knows. True if its page is fresh. `client` may be NULL. */
static bool add_from_cache(struct buf *list, struct bookmark bookmark, struct client *client)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };
	AUTO(page) struct page page = { 0 };
	struct page_request request = { &url, .cache_use = CACHE_ONLY };
	struct page_outcome outcome = { 0 };
	bool found = client && client_locate(client, bookmark.url, &url, NULL, &ignored) &&
		     page_load(client, &request, &page, &outcome, &ignored);

	bookmark.title = page.doc.title;
	bookmark.description = page.doc.lead;
	bookmark.key = outcome.key.hex;
	bookmarks_add(list, bookmark);
	return found && page.extractor_version == EXTRACTOR_VERSION &&
	       cache_is_fresh(page.fetched_at_ms, config_number(client->config, "cache_ttl"));
}

static bool check_additions(const struct tag_request *request, struct error *err)
{
	if (!tag_name_check(request->tag, err))
		return false;
	for (size_t i = 0; i < request->urls.count; i++)
		if (!bookmark_url_check(request->urls.items[i], err))
			return false;
	return request->urls.count ||
	       fail(err, ERROR_VALIDATION, "there is no URL to tag; give one");
}

bool tag_add(const struct tag_request *request, struct tag_result *result, struct error *err)
{
	AUTO(client) struct client client = { 0 };
	AUTO(bookmarks_put) struct bookmarks_put put = { 0 };
	AUTO(strlist) struct strlist tagged = { 0 }, not_cached = { 0 };
	AUTO(strset) struct strset seen = { 0 };
	int64_t now = wall_clock_ms() / SECOND_MS;

	if (!check_additions(request, err))
		return false;

	bool has_client = client_open(&client, request->config, &result->cache_error);

	for (size_t i = 0; i < request->urls.count; i++) {
		struct bookmark bookmark = { request->tag, request->urls.items[i],
					     .tagged_at = now };

		if (!strset_add(&seen, bookmark.url))
			continue;
		if (has_client && request->names_hosts)
			client_trust_host_of(&client, bookmark.url);
		strlist_add_owned(&tagged, bookmark_url(bookmark.url));
		if (!add_from_cache(&put.bookmarks, bookmark, has_client ? &client : NULL))
			strlist_add_owned(&not_cached, bookmark_url(bookmark.url));
	}
	if (!tag_store_put(&put, err))
		return false;
	result->json = json_new_object();
	json_put_string(result->json, "tag", request->tag);
	json_put(result->json, "tagged", json_new_strings(&tagged));
	json_put(result->json, "not_cached", json_new_strings(&not_cached));
	return true;
}

static void pack_distinct(struct buf *list, const struct strlist *urls)
{
	AUTO(strset) struct strset seen = { 0 };

	for (size_t i = 0; i < urls->count; i++) {
		AUTO_FREE char *url = bookmark_url(urls->items[i]);

		if (strset_add(&seen, url))
			packed_add(list, url);
	}
}

bool tag_remove(const struct tag_request *request, struct tag_result *result, struct error *err)
{
	AUTO(buf) struct buf urls = { 0 };
	AUTO(tag_removal) struct tag_removal removal = { 0 };
	AUTO(strlist) struct strlist missing = { 0 };
	const char *url;

	pack_distinct(&urls, &request->urls);
	if (!tag_name_check(request->tag, err) ||
	    !tag_store_remove(&(struct tag_remove){ (char *)request->tag, urls }, &removal, err))
		return false;
	if (!removal.removed && urls.len)
		return fail(err, ERROR_NOT_FOUND,
			    "the tag \"%s\" has no such URL; give each as \"tag show\" prints it",
			    request->tag);
	if (!removal.removed)
		return fail(err, ERROR_NOT_FOUND, "there is no tag \"%s\"; see: ketch tag list",
			    request->tag);
	for (struct span rest = buf_span(&removal.missing); packed_next(&rest, &url);)
		strlist_add(&missing, url);
	result->json = json_new_object();
	json_put_string(result->json, "tag", request->tag);
	json_put_int(result->json, "removed", removal.removed);
	if (missing.count)
		json_put(result->json, "missing", json_new_strings(&missing));
	return true;
}

void tag_view_release(struct tag_view *view)
{
	tag_contents_release(&view->contents);
	fresh_keys_release(&view->fresh);
	error_release(&view->cache_error);
}

/* A view that comes with a cache error does not ask the cache again. */
static bool load_view(const struct config *config, const struct tag_get *wanted,
		      struct tag_view *view, struct error *err)
{
	struct bookmark bookmark;

	if (!tag_store_get(wanted, &view->contents, err))
		return false;
	for (struct span rest = buf_span(&view->contents.bookmarks);
	     bookmark_unpack(&rest, &bookmark);)
		view->shown++;
	if (!view->cache_error.kind &&
	    cache_find_fresh(config, &view->contents.keys, &view->fresh, &view->cache_error))
		view->cached = (int64_t)page_keys_count(&view->fresh.keys);
	return task_check(err);
}

bool tag_show(const struct tag_request *request, struct tag_view *view, struct error *err)
{
	struct tag_get wanted = { (char *)request->tag, request->limit ?: INT64_MAX };

	return tag_name_check(request->tag, err) && load_view(request->config, &wanted, view, err);
}

const char *tag_view_cache_status(const struct tag_view *view)
{
	return view->cache_error.kind ? "unavailable" : "available";
}

json_object *tag_view_json(const struct tag_view *view, const char *tag)
{
	json_object *object = json_new_object(), *pages = json_new_array();
	struct bookmark bookmark;

	json_put_string(object, "tag", tag);
	json_put_int(object, "entries", view->contents.entries);
	json_put_int(object, "shown", view->shown);
	json_put_int(object, "cached", view->cached);
	json_put_string(object, "cache_status", tag_view_cache_status(view));
	json_put(object, "pages", pages);
	for (struct span rest = buf_span(&view->contents.bookmarks);
	     bookmark_unpack(&rest, &bookmark);) {
		json_object *page = bookmark_json(&bookmark);

		json_put_bool(page, "cached", page_keys_contain(&view->fresh.keys, bookmark.key));
		json_append(pages, page);
	}
	return object;
}

static bool add_summary(json_object *tags, const char *name, const struct config *config,
			struct error *cache_error, struct error *err)
{
	AUTO(tag_view) struct tag_view view = { .cache_error = TAKE(*cache_error) };

	if (!load_view(config, &(struct tag_get){ (char *)name }, &view, err))
		return false;

	json_object *summary = json_new_object();

	json_put_string(summary, "name", name);
	json_put_int(summary, "entries", view.contents.entries);
	json_put_int(summary, "cached", view.cached);
	json_put_string(summary, "cache_status", tag_view_cache_status(&view));
	json_append(tags, summary);
	*cache_error = TAKE(view.cache_error);
	return true;
}

bool tag_list(const struct tag_request *request, struct tag_result *result, struct error *err)
{
	AUTO(tags_survey) struct tags_survey survey = { 0 };
	AUTO(json) json_object *tags = json_new_array();
	const char *name;

	if (!tag_store_names(&survey, err))
		return false;
	for (struct span rest = buf_span(&survey.names); packed_next(&rest, &name);)
		if (!add_summary(tags, name, request->config, &result->cache_error, err))
			return false;
	result->json = json_new_object();
	json_put(result->json, "tags", TAKE(tags));
	return true;
}
