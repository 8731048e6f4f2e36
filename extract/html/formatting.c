/* Formatting elements that are misnested or never closed, mended as the HTML standard says. */
#include "extract/html/builder.h"

/* How many elements, since the last marker, are remembered for reopening. */
#define REMEMBERED_MAX 12
/* The standard's own bounds on the adoption agency. */
#define ADOPTION_ROUNDS 8
#define ADOPTION_COPIES 3

static struct node **list_end(struct builder *builder)
{
	return builder->formatting + builder->formatting_count;
}

/* The first entry after the last marker. */
static struct node **list_start(struct builder *builder)
{
	struct node **entry = list_end(builder);

	while (entry > builder->formatting && entry[-1])
		entry--;
	return entry;
}

static struct node **find_tag(struct builder *builder, enum tag tag)
{
	for (struct node **entry = list_end(builder); entry > builder->formatting && entry[-1];)
		if ((*--entry)->tag == tag)
			return entry;
	return NULL;
}

static struct node **find_element(struct builder *builder, const struct node *element)
{
	for (struct node **entry = list_start(builder); entry < list_end(builder); entry++)
		if (*entry == element)
			return entry;
	return NULL;
}

static void forget(struct builder *builder, struct node **entry)
{
	builder->formatting_count--;
	for (; entry < list_end(builder); entry++)
		entry[0] = entry[1];
}

void formatting_add(struct builder *builder, struct node *element)
{
	struct node **start = list_start(builder);

	if (list_end(builder) - start == REMEMBERED_MAX)
		forget(builder, start);
	/* The other half of the list is kept free for markers. */
	if (builder->formatting_count < HTML_MAX_DEPTH)
		builder->formatting[builder->formatting_count++] = element;
}

static struct node *copy_element(struct builder *builder, const struct node *element)
{
	struct node *copy = tree_new_element(builder->tree, element->tag, element->attribute_count);
	size_t cost = sizeof(*copy);

	/* Whoever reads the copy reads its values again, so those count too. */
	for (size_t i = 0; i < element->attribute_count; i++) {
		copy->attributes[copy->attribute_count++] = element->attributes[i];
		cost += sizeof(struct attribute) + element->attributes[i].value_len;
	}
	copy->flags = NODE_REOPENED;
	builder->copy_budget -= MIN(cost, builder->copy_budget);
	return copy;
}

void formatting_reopen(struct builder *builder)
{
	struct node **entry = list_end(builder);

	while (entry > builder->formatting && entry[-1] && !(entry[-1]->flags & NODE_OPEN))
		entry--;
	for (; entry < list_end(builder); entry++) {
		if (!builder->copy_budget || builder->depth == HTML_MAX_DEPTH) {
			builder->formatting_count = (size_t)(entry - builder->formatting);
			return;
		}
		*entry = copy_element(builder, *entry);
		builder_place(builder, builder->depth - 1, *entry);
		builder_push(builder, *entry);
	}
}

/* Lifts stack[block] out of stack[outer], with copies of the formatting that lay between. */
static void lift_block(struct builder *builder, size_t outer, size_t block)
{
	struct node *lifted = builder->stack[block];

	node_detach(lifted);
	for (size_t i = block - 1; i > outer; i--) {
		struct node **entry = find_element(builder, builder->stack[i]);

		if (!entry || block - i > ADOPTION_COPIES) {
			if (entry)
				forget(builder, entry);
			builder_remove(builder, i);
			continue;
		}
		(*entry)->flags &= ~NODE_OPEN;
		builder->stack[i] = *entry = copy_element(builder, *entry);
		(*entry)->flags |= NODE_OPEN;
		node_insert(*entry, lifted, NULL);
		lifted = *entry;
	}
	builder_place(builder, outer - 1, lifted);
}

/* Closes stack[outer], and has a copy of it carry on inside the block that it held. */
static void continue_inside(struct builder *builder, size_t outer, struct node *block)
{
	struct node *element = builder->stack[outer];
	struct node *copy = copy_element(builder, element);
	size_t position = builder_position(builder, block);

	copy->first_child = TAKE(block->first_child);
	FOR_EACH_CHILD(child, copy)
		child->parent = copy;
	node_insert(block, copy, NULL);

	*find_element(builder, element) = copy;
	element->flags &= ~NODE_OPEN;
	copy->flags |= NODE_OPEN;
	for (size_t i = outer; i < position; i++)
		builder->stack[i] = builder->stack[i + 1];
	builder->stack[position] = copy;
}

/* One round of the adoption agency. True if another is needed. */
static bool adopt(struct builder *builder, struct node **entry)
{
	size_t outer = builder_position(builder, *entry);
	size_t block = outer + 1;

	if (!outer) {
		forget(builder, entry);
		return false;
	}
	if (builder_find_in_scope(builder, (*entry)->tag) < outer)
		return false;
	while (block < builder->depth && !node_is(builder->stack[block], IS_SPECIAL))
		block++;
	if (block == builder->depth || !builder->copy_budget) {
		forget(builder, entry);
		builder_pop_to(builder, outer);
		return false;
	}

	struct node *held = builder->stack[block];

	lift_block(builder, outer, block);
	continue_inside(builder, outer, held);
	return true;
}

bool formatting_close(struct builder *builder, enum tag tag)
{
	for (int round = 0; round < ADOPTION_ROUNDS; round++) {
		struct node **entry = find_tag(builder, tag);

		if (!entry)
			return round > 0;
		if (!adopt(builder, entry))
			break;
	}
	return true;
}

void formatting_close_link(struct builder *builder)
{
	struct node **entry = find_tag(builder, TAG_A);
	struct node *link = entry ? *entry : NULL;

	if (!link)
		return;
	formatting_close(builder, TAG_A);
	if ((entry = find_element(builder, link)))
		forget(builder, entry);
	if (link->flags & NODE_OPEN)
		builder_remove(builder, builder_position(builder, link));
}
