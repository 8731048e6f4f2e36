/* Word processors keep a flat run of paragraphs. This makes lists, quotes and code blocks of it. */
#pragma once

#include "extract/documents/common/transcript.h"

#define LIST_LEVELS 9

enum paragraph_role { ROLE_PLAIN, ROLE_TITLE, ROLE_HEADING, ROLE_QUOTE, ROLE_CODE };

enum item_mark {
	ITEM_NONE,
	ITEM_BULLET,
	ITEM_LABEL,
	ITEM_CONTINUED /* a later paragraph of one */
};

/* Where an item stands. Between two lists, only the indent tells which is inside the other. */
struct item_place {
	int64_t list, level;
	int64_t indent_twips; /* 0 if unknown */
};

struct paragraph_form {
	enum paragraph_role role;
	int64_t heading_level; /* from 1 */
	enum item_mark mark;
	struct span label; /* as shown: "3." or "Article IV" */
	struct item_place place;
};

struct flow {
	struct transcript *t;
	struct node *parent;
	struct node *quote, *code; /* that the last paragraph went into */
	struct open_list {
		struct node *element;
		struct item_place place;
		int64_t next_number; /* or -1 unless it is numbered */
	} lists[LIST_LEVELS];
	size_t depth;
};

/* The paragraph is a TAG_P without a parent. */
void flow_add(struct flow *flow, struct node *paragraph, const struct paragraph_form *form);

/* Ends any list, quote or code block, and returns the element that takes other blocks. */
struct node *flow_interrupt(struct flow *flow);

/* Adds a block that has no parent, unless it is NULL or shows nothing. */
void flow_add_block(struct flow *flow, struct node *block);

/* What the name of a paragraph's style says, in Word, LibreOffice, Pages and pandoc. */
void form_read_style_name(struct paragraph_form *form, struct span name);
bool style_name_is_of_code(struct span name);

/* Takes an outline level that counts from 0, where 9 is that of body text. */
void form_set_outline_level(struct paragraph_form *form, int64_t level);
