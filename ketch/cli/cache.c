#include "ketch/ops/cache.h"

#include "base/quantity.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/frontmatter.h"
#include "ketch/cli/output.h"
#include "ketch/console.h"

static bool print_usage(const struct invocation *invocation, const struct cache_usage *usage,
			struct error *err)
{
	const char *ttl = config_string(&invocation->config, "cache_ttl");
	AUTO_FREE char *size = size_rounded(usage->size_bytes);
	AUTO(buf) struct buf out = { 0 };

	if (invocation->json) {
		json_object *object = json_new_object();

		json_put_string(object, "path", usage->path);
		json_put(object, "entries",
			 usage->busy ? NULL : json_object_new_int64(usage->entries));
		json_put_int(object, "size_bytes", usage->size_bytes);
		json_put_string(object, "size", size);
		json_put_string(object, "ttl", ttl);
		json_put_bool(object, "locked", usage->busy);
		return output_json(object, err);
	}
	buf_add_string(&out, FRONTMATTER_RULE);
	frontmatter_add(&out, "path", usage->path);
	if (!usage->busy)
		frontmatter_add_number(&out, "entries", usage->entries);
	frontmatter_add(&out, "size", size);
	frontmatter_add(&out, "ttl", ttl);
	if (usage->busy)
		frontmatter_add(&out, "note", "another process is holding the cache's lock");
	buf_add_string(&out, FRONTMATTER_RULE);
	return output_write(buf_span(&out), err);
}

static bool show(struct invocation *invocation, struct error *err)
{
	struct cache_usage usage;
	bool shown = cache_measure(&usage, err) && print_usage(invocation, &usage, err);

	free(usage.path);
	return shown;
}

static bool clear(struct invocation *invocation, struct error *err)
{
	if (!cache_clear(err))
		return false;
	if (invocation->json)
		return output_write(SPAN("{\"cleared\":true}\n"), err);
	console_say("cache cleared");
	return true;
}

static const struct command clear_command = {
	.name = "clear",
	.summary = "Delete every cached page, and give the space back",
	.examples = EXAMPLES("ketch cache clear"),
	.run = clear,
};

const struct command cache_command = {
	.name = "cache",
	.summary = "Show where the page cache is and how much it holds",
	.examples = EXAMPLES("ketch cache", "ketch cache clear"),
	.subcommands = SUBCOMMANDS(&clear_command),
	.run = show,
};
