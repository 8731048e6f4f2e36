/* Confluence's storage format: XHTML, with elements of its own for macros, tasks and links. */
#include "extract/marks/marker.h"

static struct node *child_named(const struct node *parent, const char *name)
{
	FOR_EACH_CHILD(child, parent)
		if (child->tag == TAG_UNKNOWN && node_is_named(child, name))
			return child;
	return NULL;
}

static struct span text_in(const struct node *element)
{
	const struct node *text = element ? element->first_child : NULL;

	return text && node_is_text(text) ? span_trim(node_text(text)) : SPAN("");
}

static bool is_parameter(const struct node *node, const char *name)
{
	return node->tag == TAG_UNKNOWN && node_is_named(node, "ac:parameter") &&
	       span_equals(node_attribute_named(node, "ac:name"), name);
}

static void make_code_block(struct tree *tree, struct node *macro, struct node *body)
{
	struct node *block = tree_new_element(tree, TAG_PRE, 1);

	FOR_EACH_CHILD(child, macro)
		if (!block->attribute_count && is_parameter(child, "language"))
			node_add_attribute(block, ATTR_LANG, text_in(child));
	node_move_children(block, body, NULL);
	node_insert(macro, block, body);
}

static void replace_macro(struct tree *tree, struct node *macro)
{
	struct span name = node_attribute_named(macro, "ac:name");
	struct node *code = child_named(macro, "ac:plain-text-body");
	bool is_box = code || child_named(macro, "ac:rich-text-body");

	if (code)
		make_code_block(tree, macro, code);
	FOR_EACH_CHILD(child, macro) {
		if (is_parameter(child, "title")) {
			child->tag = is_box ? TAG_P : TAG_SPAN;
			child->look = LOOK_BOLD;
		}
	}
	macro->tag = is_box ? TAG_DIV : TAG_SPAN;
	macro->alert = alert_named(name);
}

static void replace_task(struct tree *tree, struct node *task)
{
	struct node *box = tree_new_element(tree, TAG_SPAN, 1);
	bool is_done = span_equals(text_in(child_named(task, "ac:task-status")), "complete");

	FOR_EACH_CHILD(child, task)
		if (!node_is_text(child) && !node_is_named(child, "ac:task-body"))
			child->flags |= NODE_FURNITURE;
	node_add_attribute(box, ATTR_CLASS, is_done ? SPAN("checkbox-on") : SPAN("checkbox-off"));
	node_insert(task, box, task->first_child);
	task->tag = TAG_LI;
}

/* A page or attachment is given by name, and has no address here. */
static struct span resource_in(const struct node *element)
{
	static const char *const names[] = { "ri:value", "ri:filename", "ri:content-title" };
	const struct node *resource = element->first_child;

	while (resource && node_is_text(resource))
		resource = resource->next;
	for (size_t i = 0; resource && i < LENGTH(names); i++)
		if (node_attribute_named(resource, names[i]).len)
			return node_attribute_named(resource, names[i]);
	return SPAN("");
}

static void replace_image(struct tree *tree, struct node *element)
{
	struct node *image = tree_new_element(tree, TAG_IMG, 2);

	node_add_attribute(image, ATTR_SRC, resource_in(element));
	node_add_attribute(image, ATTR_ALT, node_attribute_named(element, "ac:alt"));
	node_insert(element, image, element->first_child);
}

void replace_confluence_element(struct tree *tree, struct node *element)
{
	struct span name = span_after(node_name(element), strlen("ac:"));

	if (span_is_among(name, "structured-macro macro"))
		replace_macro(tree, element);
	else if (span_equals(name, "parameter"))
		element->flags |= NODE_FURNITURE;
	else if (span_equals(name, "task-list"))
		element->tag = TAG_UL;
	else if (span_equals(name, "task"))
		replace_task(tree, element);
	else if (span_equals(name, "image"))
		replace_image(tree, element);
	else if (span_equals(name, "link") && !node_text_size(element, 1))
		node_insert(element, tree_new_text(tree, resource_in(element)), NULL);
	else if (span_is_among(name, "rich-text-body layout-cell"))
		element->tag = TAG_DIV;
}
