/*
 * Tells the trainer what the model sees. Each line of input is "FIRST END FILE": a page, and a
 * range of its blocks to take out first. Each line of output is a block's number, its features in
 * hexadecimal and its text. An empty line ends a page.
 */
#include <err.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/content/features.h"

static void read_file(struct buf *out, const char *path)
{
	FILE *file = fopen(path, "re");
	char chunk[BUFSIZ];
	size_t len;

	if (!file)
		err(1, "%s", path);
	while ((len = fread(chunk, 1, sizeof(chunk), file)))
		buf_add(out, chunk, len);
	if (ferror(file) || fclose(file))
		err(1, "%s", path);
}

static void add_text(struct buf *out, const struct block_map *map, const struct block *block)
{
	const struct node *within = map->boxes[block->box].node;

	for (const struct node *node = block->first; node; node = node_walk_shown(node, within)) {
		if (node_is_text(node))
			utf8_add_safe_line(out, node_text(node));
		else if (node->tag == TAG_BR || node_is(node, IS_BLOCK))
			buf_add_char(out, ' ');
		if (node == block->last)
			break;
	}
}

static void print_block(void *context, struct block *block, const struct features *features)
{
	static const char digits[] = "0123456789abcdef";
	const struct block_map *map = context;
	const uint8_t *values = (const uint8_t *)features;
	AUTO(buf) struct buf line = { 0 };

	for (size_t i = 0; i < sizeof(*features); i++) {
		buf_add_char(&line, digits[values[i] >> 4]);
		buf_add_char(&line, digits[values[i] & 15]);
	}
	buf_add_char(&line, ' ');
	/* The headline becomes the title, and is no part of the text. */
	if (block - map->blocks != map->headline)
		add_text(&line, map, block);
	printf("%td %s\n", block - map->blocks, line.data);
}

static void take_out(const struct html_page *page, uint32_t first, uint32_t end)
{
	AUTO(block_map) struct block_map map = { 0 };

	block_map_read(&map, page);
	block_map_keep(&map, 0, MIN(first, map.block_count));
	block_map_keep(&map, end, map.block_count);
	block_map_prune(&map);
}

static void describe(struct span request)
{
	AUTO(buf) struct buf html = { 0 };
	AUTO(html_page) struct html_page page = { 0 };
	AUTO(block_map) struct block_map map = { 0 };
	int64_t first, end;

	if (!span_to_int(span_cut(&request, ' '), &first) ||
	    !span_to_int(span_cut(&request, ' '), &end))
		errx(1, "a line must be FIRST END FILE");

	AUTO_FREE char *path = span_dup(request);

	read_file(&html, path);
	html_page_read(&page, buf_span(&html), NULL);
	if (first < end)
		take_out(&page, first, end);
	block_map_read(&map, &page);
	features_compute(&map, print_block, &map);
	puts("");
}

int main(void)
{
	AUTO(buf) struct buf requests = { 0 };
	struct span request;

	read_file(&requests, "/dev/stdin");
	for (struct span rest = buf_span(&requests); span_next_line(&rest, &request);)
		describe(request);
	return fflush(stdout) || ferror(stdout);
}
