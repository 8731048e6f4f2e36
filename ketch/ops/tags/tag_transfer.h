/* Bookmarks as JSON, to keep, to move, and to bring from the Go ketch. */
#pragma once

#include "ipc/tags.h"
#include "ketch/config/config.h"

/* {tags: [{tag, pages: [{url, title?, description?, tagged_at}]}]}, of all tags if none is named.
 */
MUST_CHECK bool tag_export(const struct strlist *names, json_object **export, struct error *err);

struct tag_import {
	const struct config *config;
	struct bookmarks_put put;
	struct strlist warnings;
	int64_t entries;
};

void tag_import_release(struct tag_import *import);
DEFINE_AUTO_RELEASE(tag_import)

/*
 * Reads any number of JSON values, each an export, a tag as "tag show" prints it, or an array of
 * those. Fails with ERROR_VALIDATION.
 */
MUST_CHECK bool tag_import_read(struct tag_import *import, struct span text, struct error *err);

/* Stores all that was read, or nothing. A bookmark that was tagged later than its copy stays. */
MUST_CHECK bool tag_import_store(struct tag_import *import, struct error *err);
