/* What the files that read RTF's groups, definitions and paragraphs share. */
#pragma once

#include "extract/documents/common/cell_grid.h"
#include "extract/documents/common/numbering.h"
#include "extract/documents/common/symbols.h"
#include "extract/documents/rtf/lexer.h"

#define RTF_TABLE_DEPTH_MAX 8

struct rtf_font {
	int64_t code_page; /* 0 for the document's */
	enum symbol_font symbols;
};

struct rtf_style {
	struct span name;
	int64_t based_on, outline_level; /* -1 for none */
};

struct rtf_list {
	struct list_level levels[LIST_LEVELS];
	struct list_count count;
	size_t level_count;
};

/* What a group inherits from the one around it. */
struct rtf_state {
	struct run run;
	struct rtf_font font;
	bool is_deleted, is_plain_math, is_in_margin;
	bool is_mute;		/* its text is a picture's bytes, or is given again in Unicode */
	int64_t stand_in_chars; /* that follow each \u, for readers that know no Unicode */

	struct rtf_paragraph {
		struct paragraph_form form;
		int64_t table_depth, first_indent;
	} paragraph;
	bool defines_nested_row;

	/* Of the field whose result is yet to come, or NULL. */
	struct buf *instruction;
	char **address;

	/* Text goes to the first of these that is set. */
	struct buf *collected;
	struct node *math; /* an element such as OMML has */
	struct rtf_story *story;
};

/* The body, a note or a text box. */
struct rtf_story {
	struct flow flow;
	struct node *paragraph, *floating;
	struct buf label;
	bool has_label;
	int group_depth; /* of the group that it is */

	size_t depth;
	struct rtf_table {
		struct cell_grid grid;
		int64_t row, left_edge;
		bool is_header;
		struct flow cell;
		struct node *finished; /* holds the cells of the row so far */
		struct rtf_cell {
			int64_t right_edge;
			bool joins_above, joins_left;
		} * cells, next_cell;
		size_t cell_count, cell_capacity;
	} tables[RTF_TABLE_DEPTH_MAX];
};

struct rtf {
	struct transcript *t;
	struct rtf_lexer lexer;
	int depth;
	bool is_cut, has_colours;
	bool is_in_entry;   /* of a drop-down list, which is read a second time */
	bool spells_labels; /* of its items, so that they need not be counted */
	int64_t code_page, default_font;
	struct arena arena;
	struct span_map definitions; /* a kind and a number, to the address of one */

	struct buf
		bytes; /* that are yet to be decoded, since a character may take several escapes */
	struct buf text; /* that is decoded, and yet to be added */
	int64_t chars_to_skip;
	uint32_t high_surrogate;
	struct buf comment_author;
};

/* Reads up to the end of the group that is open. */
void rtf_read_group(struct rtf *rtf, struct rtf_state state);

/* The same, and adds its text to `out`. */
void rtf_collect(struct rtf *rtf, struct rtf_state state, struct buf *out);

/* Each reads the rest of a group that starts with this word, if it is one that it knows. */
bool rtf_read_definitions(struct rtf *rtf, const struct rtf_token *word);
bool rtf_read_destination(struct rtf *rtf, const struct rtf_state *state,
			  const struct rtf_token *word);

void rtf_add_math_text(struct rtf *rtf, const struct rtf_state *state, struct span text);

struct rtf_font rtf_font_numbered(const struct rtf *rtf, int64_t number);
bool rtf_colour_is_white(const struct rtf *rtf, int64_t number);
struct rtf_list *rtf_list_numbered(const struct rtf *rtf, int64_t number);
void rtf_apply_style(const struct rtf *rtf, int64_t number, struct paragraph_form *form);
bool rtf_style_is_of_code(const struct rtf *rtf, int64_t number);

/* Reads the rest of the group as a story of its own. */
void rtf_read_story(struct rtf *rtf, struct rtf_state state, struct node *parent);
void rtf_end_story(struct rtf *rtf, const struct rtf_state *state);

/* The paragraph that is being read, and the block that is to follow it. */
struct node *rtf_line(struct rtf *rtf, struct rtf_story *story);
struct node *rtf_floating(struct rtf *rtf, struct rtf_story *story);

/* False unless the word is one that ends a paragraph or shapes a table. */
bool rtf_take_block_word(struct rtf *rtf, const struct rtf_state *state,
			 const struct rtf_token *word);

/* Takes what stands before a tab for the label of an item, if it looks like one. */
bool rtf_take_typed_label(const struct rtf_state *state);
