/*
 * Tells the trainer what the model sees in each of the HTML files given as arguments: a line for
 * each block, with its features in hexadecimal and then its text, and an empty line for each page.
 */
#include <err.h>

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
	puts(line.data);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		AUTO(buf) struct buf html = { 0 };
		AUTO(html_page) struct html_page page = { 0 };
		AUTO(block_map) struct block_map map = { 0 };

		read_file(&html, argv[i]);
		html_page_read(&page, buf_span(&html), NULL);
		block_map_read(&map, &page);
		features_compute(&map, print_block, &map);
		puts("");
	}
	return fflush(stdout) || ferror(stdout);
}
