/* What a bookmark may hold: its tag's name, its URL, and one short line each of title and text. */
#pragma once

#include "ipc/tags.h"
#include "ketch/common/digest.h"
#include "ketch/ops/net/client.h"

/* These fail with ERROR_VALIDATION. */
MUST_CHECK bool tag_name_check(const char *tag, struct error *err);
MUST_CHECK bool bookmark_url_check(const char *url, struct error *err);

/* The URL as given, less any password or other secret. */
char *bookmark_url(const char *given);

/* The key under which this client would cache the page; empty if it could not fetch it. */
struct digest bookmark_key(const struct client *client, const char *given);

/* Packs a bookmark, once its URL and texts are in their stored form. NULL members are empty. */
void bookmarks_add(struct buf *list, struct bookmark bookmark);

/* {url, title?, description?, tagged_at} */
json_object *bookmark_json(const struct bookmark *bookmark);
