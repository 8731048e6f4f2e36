/* Gets one page or a batch of them, and prints each as soon as those before it are out. */
#pragma once

#include "ketch/cli/command.h"
#include "ketch/ops/scrape/scrape.h"

struct page_source {
	size_t count;
	bool is_batch; /* print the batch shape, in which a page may fail alone */
	bool raw;
	void (*get)(void *arg, size_t index, struct scrape_result *result);
	void (*tally)(void *arg, const struct scrape_result *result); /* of a batch; may be NULL */
	void *arg;
	char *const *names; /* of their files under --out, less ".md"; NULL to go by their URLs */
};

MUST_CHECK bool pages_print(struct invocation *invocation, const struct page_source *source,
			    struct error *err);

/* Adds a page's frontmatter and body. */
void page_add_block(struct buf *out, const struct scrape_result *result, bool with_frontmatter,
		    enum fence fence);

/* Writes a page under a folder that mirror_open() gave, by its URL if `name` is NULL. Returns its
 * owned path, or NULL. */
char *page_save(int mirror, const char *folder, const char *name,
		const struct scrape_result *result, bool with_frontmatter, struct error *err);

/* Adds the frontmatter lines that tell which part of the page it is. */
void page_add_excerpt(struct buf *out, const struct scrape_result *result);

/* True with --json unless config json_style asks for the Go ketch's bare arrays. */
bool prints_json_objects(const struct invocation *invocation);
