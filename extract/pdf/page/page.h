/* What one page shows: its words, and the lines that are drawn among them. */
#pragma once

#include "extract/common/arena.h"
#include "extract/pdf/page/drawing.h"

/* The bits above these give the number of a link, from 1. */
enum pdf_look {
	PDF_BOLD = 1 << 0,
	PDF_ITALIC = 1 << 1,
	PDF_MONO = 1 << 2,
	PDF_MATH = 1 << 3,
	PDF_STRUCK = 1 << 4,
	PDF_RAISED = 1 << 5,
	PDF_LOWERED = 1 << 6,
	PDF_SCANNED = 1 << 7, /* read by OCR, so that its size is a guess */
};

#define PDF_LINK_SHIFT 8
#define PDF_SCRIPT (PDF_RAISED | PDF_LOWERED)

/* A word's box is as high as its font's size, and reaches this share of that under its line. */
#define PDF_DESCENT 0.2

/* In place of a number of turns. Such a word is a whole phrase, and its box is where it starts. */
#define PDF_SLANTED 4

/* Glyphs of one look with no gap between them. Every coordinate is finite. */
struct pdf_word {
	struct pdf_box box;
	struct span text; /* valid UTF-8 */
	const struct pdf_font *font;
	struct pdf_table *table; /* if it only holds a part of that table's place */
	struct pdf_tag tag;
	uint32_t look, color;
	uint32_t sequence; /* of words and areas, as they were drawn */
	uint32_t origin;   /* in a copy: which of the page's words it is */
	uint8_t turns;	   /* quarters, clockwise */
	bool space_follows;
	bool starts_row;
	bool is_unpainted, is_faint;
	bool is_tabular; /* in columns that the reading order took for those of a table */
	bool is_running; /* in a header or footer */
	bool is_taken;	 /* by a table, or out of sight: pdf_words_sweep() removes it */
};

/* Of anything that has `items` and their `count`. */
#define FOR_EACH_ITEM(item, list)                                                                  \
	for (__typeof__(*(list)->items) *(item) = (list)->items;                                   \
	     (item) && (item) < (list)->items + (list)->count; (item)++)

struct pdf_words {
	struct pdf_word *items;
	size_t count, capacity;
};

/* A straight line. A level one is `at` that height, and an upright one that far right. */
struct pdf_rule {
	double at, from, to;
};

struct pdf_rules {
	struct pdf_rule *items;
	size_t count, capacity;
};

struct pdf_page {
	int number;
	struct pdf_box box;
	struct pdf_words words;
	struct pdf_rules level, upright; /* each in the order of `at` */
	struct pdf_point *art;		 /* on curves and slanted lines, as charts have them */
	size_t art_count, art_capacity;
	struct arena arena;

	size_t hidden_chars;
	size_t unknown_glyphs; /* whose font does not say what they stand for */
	double pictured;       /* the share of the page that pictures cover */
	bool has_drawings;
	bool is_recognised; /* by OCR, just now */
};

void pdf_page_release(struct pdf_page *page);

/* Turns all of it a quarter, so that the words which had one turn have none. */
void pdf_page_turn(struct pdf_page *page);

void pdf_words_add(struct pdf_words *words, const struct pdf_word *word);
void pdf_words_sweep(struct pdf_words *words);
void pdf_words_release(struct pdf_words *words);
DEFINE_AUTO_RELEASE(pdf_words)

void pdf_rules_add(struct pdf_rules *rules, struct pdf_rule rule);
void pdf_rules_release(struct pdf_rules *rules);
DEFINE_AUTO_RELEASE(pdf_rules)

struct pdf_box pdf_box_turned(struct pdf_box box, int quarters);
struct pdf_box pdf_box_around(struct pdf_box a, struct pdf_box b);

static inline double pdf_height(const struct pdf_box *box)
{
	return MAX(box->bottom - box->top, 1);
}

static inline double pdf_width(const struct pdf_box *box)
{
	return box->right - box->left;
}

static inline struct pdf_point pdf_middle(const struct pdf_box *box)
{
	return (struct pdf_point){ (box->left + box->right) / 2, (box->top + box->bottom) / 2 };
}

static inline bool pdf_box_holds(const struct pdf_box *box, struct pdf_point point)
{
	return point.x >= box->left && point.x <= box->right && point.y >= box->top &&
	       point.y <= box->bottom;
}

static inline bool pdf_boxes_meet(const struct pdf_box *a, const struct pdf_box *b)
{
	return a->left < b->right && b->left < a->right && a->top < b->bottom && b->top < a->bottom;
}

static inline double pdf_baseline(const struct pdf_word *word)
{
	return word->box.bottom - PDF_DESCENT * pdf_height(&word->box);
}

/* Between a word and the one before it. */
static inline double pdf_gap_before(const struct pdf_word *word)
{
	return word->box.left - word[-1].box.right;
}
