/* Prints the tree that ketch builds from the HTML on stdin, as markup with every tag written. */
#include "extract/html/charset.h"
#include "extract/html/parse.h"

static void print_text(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (strchr("<&\"", text.data[i]))
			printf("&#%d;", text.data[i]);
		else
			putchar(text.data[i]);
}

static void print_node(const struct node *node)
{
	if (node_is_text(node)) {
		print_text(node_text(node));
		return;
	}

	struct span name = node_name(node);

	printf("<%.*s>", SPAN_ARGS(name));
	FOR_EACH_CHILD(child, node)
		print_node(child);
	printf("</%.*s>", SPAN_ARGS(name));
}

int main(void)
{
	AUTO(buf) struct buf input = { 0 };
	AUTO(buf) struct buf decoded = { 0 };
	AUTO(tree) struct tree tree = { 0 };
	char chunk[BUFSIZ];

	for (size_t len; (len = fread(chunk, 1, sizeof(chunk), stdin));)
		buf_add(&input, chunk, len);
	html_parse(&tree, charset_decode(buf_span(&input), NULL, CHARSET_HTML, &decoded));
	print_node(tree.root);
	return 0;
}
