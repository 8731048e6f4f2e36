#include "extract/html/xml.h"

#include "extract/html/lexer.h"

/* How many elements that were left open an end tag may close. */
#define UNCLOSED_MAX 16

struct xml_parser {
	struct tree *tree;
	struct node *current;
	size_t depth;
	size_t flattened;
};

static void start_element(struct xml_parser *parser, const struct token *token)
{
	struct node *element = token_to_element(token, parser->tree, TAG_UNKNOWN);

	node_insert(parser->current, element, NULL);
	if (token->self_closing)
		return;
	if (parser->depth == HTML_MAX_DEPTH) {
		parser->flattened++;
		parser->tree->flattened = true;
		return;
	}
	parser->current = element;
	parser->depth++;
}

static void end_element(struct xml_parser *parser, const struct token *token)
{
	const struct node *open = parser->current;

	if (parser->flattened) {
		parser->flattened--;
		return;
	}
	for (size_t count = 1; count <= MIN(parser->depth, UNCLOSED_MAX);
	     count++, open = open->parent) {
		if (token_names(token, open)) {
			parser->current = open->parent;
			parser->depth -= count;
			return;
		}
	}
}

void xml_parse(struct tree *tree, struct span text)
{
	struct xml_parser parser = { tree, tree->root = tree_new_element(tree, TAG_HTML, 0) };
	struct lexer lexer = lexer_start(text, &tree->arena);
	struct token token;

	lexer.allow_cdata = true;
	for (lexer_next(&lexer, &token); token.kind != TOKEN_END; lexer_next(&lexer, &token)) {
		if (token.kind == TOKEN_START_TAG)
			start_element(&parser, &token);
		else if (token.kind == TOKEN_END_TAG)
			end_element(&parser, &token);
		else
			node_insert(parser.current, tree_new_text(tree, token.text), NULL);
	}
	buf_release(&lexer.scratch);
}

struct node *xml_child(const struct node *parent, const char *name)
{
	if (parent)
		FOR_EACH_CHILD(child, parent)
			if (node_is_named(child, name))
				return child;
	return NULL;
}
