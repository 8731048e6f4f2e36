#include "ketch/cli/map.h"

#include "base/utf8.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/frontmatter.h"
#include "ketch/cli/headers.h"
#include "ketch/cli/output.h"
#include "ketch/crawl/options.h"
#include "ketch/log/console.h"
#include "ketch/ops/output/options.h"

bool map_prepare(const struct invocation *invocation, struct client *client,
		 struct crawl_options *options, struct error *err)
{
	if (!crawl_options_read(options, &invocation->given, &invocation->config, err) ||
	    !client_open(client, &invocation->config, err) ||
	    !headers_apply(invocation, (const char *const *)invocation->args.items, 1, client, err))
		return false;
	options->seed = invocation->args.items[0];
	options->skips_hash = true;
	client_trust_host_of(client, options->seed);
	return true;
}

static void add_lines(struct buf *out, json_object *urls, enum fence fence)
{
	AUTO(buf) struct buf lines = { 0 };

	for (size_t i = 0; i < json_length(urls); i++) {
		json_object *entry = json_object_array_get_idx(urls, i);
		const char *title = json_text(entry, "title");

		buf_addf(&lines, "%s%s%s", i ? "\n" : "", json_text(entry, "url"),
			 *title ? "\t" : "");
		utf8_add_collapsed(&lines, span_of(title));
	}
	fence_add(out, fence, buf_span(&lines));
	buf_add_char(out, '\n');
}

static bool print(const struct invocation *invocation, const struct map *map, const char *library,
		  struct error *err)
{
	enum fence fence = options_fence(&invocation->given, &invocation->config);
	AUTO(json) json_object *facts = map_facts(map), *urls = map_urls(map, SIZE_MAX);
	AUTO(buf) struct buf out = { 0 };

	for (size_t i = 0; i < map->warnings.count; i++)
		console_warn("%s", map->warnings.items[i]);
	json_put_int(facts, "count", (int64_t)map->count);
	json_put_optional(facts, "library", library);
	if (invocation->json) {
		json_put(facts, "urls", TAKE(urls));
		if (map->warnings.count)
			json_put(facts, "warnings", json_new_strings(&map->warnings));
		return output_json(fence_object(fence, TAKE(facts)), err);
	}
	if (!given_is_on(&invocation->given, "minimal")) {
		buf_add_string(&out, FRONTMATTER_RULE);
		frontmatter_add_members(&out, facts);
		buf_add_string(&out, FRONTMATTER_RULE);
	}
	add_lines(&out, urls, fence);
	return output_write(buf_span(&out), err);
}

bool map_print(struct invocation *invocation, const struct map *map, const char *library,
	       struct error *err)
{
	if (!print(invocation, map, library, err))
		return false;
	invocation->error_is_printed = map->outcome.kind != ERROR_NONE;
	return !map->outcome.kind || fail_as(err, &map->outcome);
}

static bool run(struct invocation *invocation, struct error *err)
{
	const struct given *given = &invocation->given;
	AUTO(crawl_options) struct crawl_options options = { 0 };
	AUTO(client) struct client client = { 0 };
	AUTO(map) struct map map = { 0 };
	struct map_request request = { &options, given_text(given, "query"),
				       given_number(given, "limit"), given_is_on(given, "links") };

	return map_prepare(invocation, &client, &options, err) &&
	       map_run(&map, &client, &request, err) && map_print(invocation, &map, NULL, err);
}

const struct command map_command = {
	.name = "map",
	.args_usage = "URL",
	.summary = "List the URLs in a folder of a site, with their titles",
	.details = "It reads llms.txt and sitemaps, and fetches pages only if those list none.\n",
	.examples =
		EXAMPLES("ketch map https://example.com/docs/",
			 "ketch map --query 'install linux' --limit 5 https://example.com/docs/"),
	.options = map_option_table,
	.min_args = 1,
	.max_args = 1,
	.run = run,
};
