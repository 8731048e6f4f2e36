/*
 * HTML's tree construction. The standard's insertion modes are read off the stack. Departures:
 * there is no quirks mode and no frameset, and a noscript element ends where it does for a
 * browser that runs scripts, while its content is parsed as for one that does not. After
 * an XML declaration, <script/> and the like are empty, and do not swallow the rest of the page.
 */
#include "extract/html/parse.h"

#include "extract/html/builder.h"

#define COPY_BUDGET_MIN_BYTES (256 * KIB)

struct construction {
	struct builder builder;
	struct lexer lexer;
	struct token token;
	struct node *form;
	struct node *noscript; /* while it is open, the lexer's end is that of its content */
	bool at_start_of_pre;
	bool is_declared_xml;
};

static struct node *insert(struct construction *construction, enum tag tag)
{
	struct builder *builder = &construction->builder;
	struct node *element = token_to_element(&construction->token, builder->tree, tag);

	builder_place(builder, builder->depth - 1, element);
	return element;
}

static void open_implied(struct builder *builder, enum tag tag)
{
	struct node *element = tree_new_element(builder->tree, tag, 0);

	builder_place(builder, builder->depth - 1, element);
	builder_push(builder, element);
}

static bool close_at(struct builder *builder, size_t position)
{
	if (position)
		builder_pop_to(builder, position);
	return position;
}

static bool close_in_scope(struct builder *builder, enum tag tag)
{
	return close_at(builder, builder_find_in_scope(builder, tag));
}

static void close_implied(struct builder *builder)
{
	while (node_is(builder_current(builder), ENDS_BY_ITSELF))
		builder_pop_to(builder, builder->depth - 1);
}

static void leave_head(struct builder *builder)
{
	if (builder_current(builder)->tag == TAG_HEAD) {
		builder_pop_to(builder, 1);
		builder_push(builder, builder->tree->body);
	}
}

static bool in_foreign_content(const struct builder *builder)
{
	return (builder_current(builder)->flags & (NODE_FOREIGN | NODE_HOLDS_HTML)) == NODE_FOREIGN;
}

static void leave_foreign_content(struct builder *builder)
{
	while (in_foreign_content(builder))
		builder_pop_to(builder, builder->depth - 1);
}

static void start_foreign(struct construction *construction, enum tag tag)
{
	static const char *const holders[] = {
		"foreignobject", "desc", "title", "mi", "mo", "mn", "ms", "mtext"
	};
	struct node *element = insert(construction, tag);

	element->flags |= NODE_FOREIGN;
	if (construction->token.self_closing)
		return;
	FOR_EACH(name, holders)
		if (span_equals_nocase(construction->token.text, *name))
			element->flags |= NODE_HOLDS_HTML;
	if (span_equals_nocase(construction->token.text, "annotation-xml") &&
	    span_find(node_attribute_named(element, "encoding"), "html"))
		element->flags |= NODE_HOLDS_HTML;
	builder_push(&construction->builder, element);
}

/* A repeated html or body tag adds attributes to the one element. */
static void merge_attributes(struct node *element, const struct token *token)
{
	for (size_t i = 0; i < token->attribute_count; i++)
		if (element->attribute_count < ATTRIBUTES_MAX)
			element->attributes[element->attribute_count++] = token->attributes[i];
}

static bool is_table_section(const struct node *node)
{
	return node->tag == TAG_TBODY || node->tag == TAG_THEAD || node->tag == TAG_TFOOT;
}

/* Closes and opens elements until the current one can hold this part. False outside a table. */
static bool make_room_in_table(struct builder *builder, enum tag tag)
{
	size_t table = builder_find_in_table(builder, TAG_TABLE);
	bool is_cell = tag == TAG_TD || tag == TAG_TH;
	size_t depth = table + 1;

	if (!table)
		return false;
	if (depth < builder->depth &&
	    (tag == TAG_COL
		     ? builder->stack[depth]->tag == TAG_COLGROUP
		     : (is_cell || tag == TAG_TR) && is_table_section(builder->stack[depth])))
		depth++;
	if (is_cell && depth < builder->depth && builder->stack[depth]->tag == TAG_TR)
		depth++;
	builder_pop_to(builder, depth);
	if (builder_current(builder)->tag == TAG_TABLE && (is_cell || tag == TAG_TR))
		open_implied(builder, TAG_TBODY);
	if (is_cell && builder_current(builder)->tag != TAG_TR)
		open_implied(builder, TAG_TR);
	return true;
}

static void close_list_item(struct builder *builder, enum tag tag, enum tag alike)
{
	if (!builder->open_count[tag] && !builder->open_count[alike])
		return;
	for (size_t i = builder->depth - 1; i; i--) {
		const struct node *open = builder->stack[i];

		if (open->tag == tag || open->tag == alike)
			builder_pop_to(builder, i);
		if (node_is(open, IS_SPECIAL) && open->tag != TAG_DIV && open->tag != TAG_P &&
		    open->tag != TAG_ADDRESS)
			break;
	}
}

/* Closes the elements whose end this start tag implies. */
static void close_before(struct builder *builder, enum tag tag)
{
	switch (tag) {
	case TAG_A:
		formatting_close_link(builder);
		break;
	case TAG_NOBR:
		formatting_close(builder, tag);
		break;
	case TAG_LI:
		close_list_item(builder, TAG_LI, TAG_LI);
		break;
	case TAG_DD:
	case TAG_DT:
		close_list_item(builder, TAG_DD, TAG_DT);
		break;
	case TAG_BUTTON:
	case TAG_TABLE: /* in scope only if it is not within a cell */
	case TAG_OPTION:
		close_in_scope(builder, tag);
		break;
	case TAG_OPTGROUP:
		close_in_scope(builder, TAG_OPTION);
		close_in_scope(builder, tag);
		break;
	case TAG_INPUT:
	case TAG_TEXTAREA:
		close_in_scope(builder, TAG_SELECT);
		break;
	case TAG_RB:
	case TAG_RP:
	case TAG_RT:
		if (builder_find_in_scope(builder, TAG_RUBY))
			close_implied(builder);
		break;
	default:
		break;
	}
	if (tag_traits[tag] & ENDS_P)
		close_in_scope(builder, TAG_P);
	if ((tag_traits[tag] & IS_HEADING) && node_is(builder_current(builder), IS_HEADING))
		builder_pop_to(builder, builder->depth - 1);
}

static struct span skip_first_line_end(struct span text)
{
	return span_after(text, span_starts(text, "\r\n") ? 2 : span_starts(text, "\n"));
}

static void fill_with_raw_text(struct construction *construction, struct node *element)
{
	struct span text = lexer_take_raw_text(&construction->lexer, element->tag);

	if (element->tag == TAG_TEXTAREA)
		text = skip_first_line_end(text);
	if (text.len)
		node_insert(element, tree_new_text(construction->builder.tree, text), NULL);
}

static void open_element(struct construction *construction, enum tag tag)
{
	struct builder *builder = &construction->builder;
	bool between_cells = holds_only_table_parts(builder_current(builder));
	struct node *element = insert(construction, tag);

	if (tag == TAG_FORM)
		construction->form = element;
	if (node_is(element, IS_RAW_TEXT) &&
	    !(construction->is_declared_xml && construction->token.self_closing))
		fill_with_raw_text(construction, element);
	if (node_is(element, IS_RAW_TEXT | IS_VOID) || (tag == TAG_FORM && between_cells) ||
	    !builder_push(builder, element))
		return;
	if (node_is(element, IS_FORMATTING))
		formatting_add(builder, element);
	if (tag == TAG_NOSCRIPT && !construction->noscript) {
		construction->noscript = element;
		construction->lexer.end = lexer_find_end_tag(&construction->lexer, tag);
	}
	construction->at_start_of_pre = tag == TAG_PRE || tag == TAG_LISTING;
}

static void start_tag(struct construction *construction)
{
	struct builder *builder = &construction->builder;
	enum tag tag = construction->token.tag == TAG_IMAGE ? TAG_IMG : construction->token.tag;
	unsigned traits = tag_traits[construction->token.tag];

	if (in_foreign_content(builder) && !(traits & ENDS_FOREIGN)) {
		start_foreign(construction, TAG_UNKNOWN);
		return;
	}
	leave_foreign_content(builder);
	if (!(traits & IN_HEAD))
		leave_head(builder);
	if (tag == TAG_HTML || tag == TAG_BODY) {
		merge_attributes(tag == TAG_HTML ? builder->tree->root : builder->tree->body,
				 &construction->token);
		return;
	}
	if (tag == TAG_HEAD || (tag == TAG_FORM && construction->form) ||
	    (tag == TAG_SELECT && close_in_scope(builder, tag)) ||
	    ((traits & IS_TABLE_PART) && !make_room_in_table(builder, tag)))
		return;
	close_before(builder, tag);
	if (!(traits & (IS_BLOCK | IN_HEAD | IS_RAW_TEXT)))
		formatting_reopen(builder);
	if (tag == TAG_SVG || tag == TAG_MATH)
		start_foreign(construction, tag);
	else
		open_element(construction, tag);
}

static bool end_foreign(struct builder *builder, const struct token *token)
{
	for (size_t i = builder->depth - 1; builder->stack[i]->flags & NODE_FOREIGN; i--)
		if (token_names(token, builder->stack[i]))
			return close_at(builder, i);
	if (token->tag == TAG_P || token->tag == TAG_BR)
		leave_foreign_content(builder);
	return false;
}

static void end_inline(struct builder *builder, const struct token *token)
{
	for (size_t i = builder->open_count[token->tag] ? builder->depth - 1 : 0; i; i--) {
		const struct node *open = builder->stack[i];

		if (node_is(open, IS_SPECIAL) || (open->flags & NODE_HOLDS_HTML))
			return;
		if (token_names(token, open)) {
			builder_pop_to(builder, i);
			return;
		}
	}
}

/* Any heading's end tag ends any heading. */
static void end_heading(struct builder *builder)
{
	size_t position = 0;

	for (enum tag tag = TAG_H1; tag <= TAG_H6; tag++) {
		size_t found = builder_find_in_scope(builder, tag);

		position = MAX(position, found);
	}
	close_at(builder, position);
}

/* A form's end leaves open what was opened inside it. */
static void end_form(struct construction *construction)
{
	struct builder *builder = &construction->builder;
	struct node *form = TAKE(construction->form);
	size_t position = builder_find_in_scope(builder, TAG_FORM);

	if (position && builder->stack[position] == form) {
		close_implied(builder);
		builder_remove(builder, position);
	}
}

static void end_tag(struct construction *construction)
{
	struct builder *builder = &construction->builder;
	struct token *token = &construction->token;
	enum tag tag = token->tag;
	unsigned traits = tag_traits[tag];

	token->attribute_count = 0;
	if (builder->flattened_count[tag]) {
		builder->flattened_count[tag]--;
		if ((traits & IS_BLOCK) && !(traits & IS_TABLE_PART))
			insert(construction, TAG_DIV);
	} else if (end_foreign(builder, token) || tag == TAG_HTML || tag == TAG_HEAD ||
		   tag == TAG_BODY) {
		return;
	} else if (tag == TAG_BR) {
		start_tag(construction);
	} else if (tag == TAG_P) {
		if (!close_in_scope(builder, tag) && builder_current(builder)->tag != TAG_HEAD)
			insert(construction, tag);
	} else if (tag == TAG_FORM) {
		end_form(construction);
	} else if (tag == TAG_TABLE || tag == TAG_TEMPLATE || (traits & IS_TABLE_PART)) {
		close_at(builder, builder_find_in_table(builder, tag));
	} else if (traits & IS_HEADING) {
		end_heading(builder);
	} else if (traits & (IS_SPECIAL | ENDS_P)) {
		close_in_scope(builder, tag);
	} else if (!(traits & IS_FORMATTING) || !formatting_close(builder, tag)) {
		end_inline(builder, token);
	}
}

/* Most text nodes of most pages only indent the markup. */
static bool is_indentation(const struct builder *builder, struct span text)
{
	const struct node *parent = builder_current(builder);
	const struct node *before = parent->first_child ? node_last_child(parent) : parent;

	if (parent->tag == TAG_HEAD || holds_only_table_parts(parent))
		return !span_trim(text).len;
	return node_is(before, IS_BLOCK) && !builder->open_count[TAG_PRE] &&
	       !builder->open_count[TAG_CODE] && !span_trim(text).len &&
	       memchr(text.data, '\n', text.len);
}

static void add_text(struct builder *builder, struct span text)
{
	if (!text.len || is_indentation(builder, text))
		return;
	leave_head(builder);
	if (!in_foreign_content(builder))
		formatting_reopen(builder);
	builder_place(builder, builder->depth - 1, tree_new_text(builder->tree, text));
}

/* Confluence's storage format is XML with no declaration, and keeps code in CDATA sections. */
static bool takes_cdata(const struct node *element)
{
	return (element->flags & NODE_FOREIGN) ||
	       (element->tag == TAG_UNKNOWN && memcmp(element->data, "ac", 2) == 0 &&
		element->data[2] == ':');
}

static void end_fallback(const struct builder *builder)
{
	struct node *last = node_last_child(builder_current(builder));

	if (last)
		last->flags |= NODE_ENDS_FALLBACK;
}

static void parse_to_end(struct construction *construction)
{
	struct token *token = &construction->token;

	do {
		bool at_start_of_pre = TAKE(construction->at_start_of_pre);

		construction->lexer.allow_cdata =
			takes_cdata(builder_current(&construction->builder));
		lexer_next(&construction->lexer, token);
		if (token->kind == TOKEN_START_TAG)
			start_tag(construction);
		else if (token->kind == TOKEN_END_TAG)
			end_tag(construction);
		else if (token->kind == TOKEN_TEXT)
			add_text(&construction->builder,
				 at_start_of_pre ? skip_first_line_end(token->text) : token->text);
		else if (token->kind == TOKEN_FALLBACK_END)
			end_fallback(&construction->builder);
	} while (token->kind != TOKEN_END);
}

static void start_tree(struct builder *builder)
{
	struct tree *tree = builder->tree;

	tree->root = tree_new_element(tree, TAG_HTML, ATTRIBUTES_MAX);
	tree->head = tree_new_element(tree, TAG_HEAD, 0);
	tree->body = tree_new_element(tree, TAG_BODY, ATTRIBUTES_MAX);
	node_insert(tree->root, tree->head, NULL);
	node_insert(tree->root, tree->body, NULL);
	builder_push(builder, tree->root);
	builder_push(builder, tree->head);
}

void html_parse(struct tree *tree, struct span text)
{
	struct construction construction = {
		.builder = { .tree = tree, .copy_budget = COPY_BUDGET_MIN_BYTES + 4 * text.len },
		.lexer = lexer_start(text, &tree->arena),
		.is_declared_xml = span_starts(span_trim(span_first(text, KIB)), "<?xml"),
	};
	const char *end = construction.lexer.end;

	start_tree(&construction.builder);
	for (parse_to_end(&construction); construction.noscript; parse_to_end(&construction)) {
		close_at(&construction.builder,
			 builder_position(&construction.builder, TAKE(construction.noscript)));
		construction.lexer.end = end;
	}
	builder_pop_to(&construction.builder, 0);
	buf_release(&construction.lexer.scratch);
}
