#include "extract/pdf/page/recognised.h"

#include <math.h>

#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/pdf/page/rows.h"
#include "extract/pdf/page/rules.h"

enum level { LEVEL_PAGE = 1, LEVEL_BLOCK, LEVEL_PARAGRAPH, LEVEL_LINE, LEVEL_WORD };

#define POINTS_IN_INCH 72.0
/* An image says nothing that can be trusted of its size, so its words are scaled to this one. */
#define USUAL_POINTS 10.0
#define PIXELS_MAX 1000000
#define RULE_SLACK_POINTS 1.0
#define GRID_MIN_RULES 3

/* In ems. */
#define X_HEIGHT 0.5
#define ASCENDER 0.22
#define DESCENDER 0.21

struct entry {
	int64_t level, page, confidence;
	struct pdf_box box;
	struct span text;
};

static int64_t take_number(struct span *line)
{
	struct span field = span_cut(line, '\t');
	int64_t number;

	return span_to_int(span_cut(&field, '.'), &number) && number >= 0 && number <= PIXELS_MAX
		       ? number
		       : 0;
}

static struct entry entry_of(struct span line)
{
	struct entry entry = { .level = take_number(&line) };

	entry.page = take_number(&line);
	for (int skipped = LEVEL_BLOCK; skipped <= LEVEL_WORD; skipped++)
		take_number(&line);
	entry.box.left = (double)take_number(&line);
	entry.box.top = (double)take_number(&line);
	entry.box.right = entry.box.left + (double)take_number(&line);
	entry.box.bottom = entry.box.top + (double)take_number(&line);
	entry.confidence = take_number(&line);
	entry.text = line;
	return entry;
}

/* Takes the lines up to and with the one that opens a page. False if there is none. */
static bool take_start(struct span *rest, struct entry *start, int64_t *dpi)
{
	int64_t number = 0;

	for (struct span line; span_next_line(rest, &line);) {
		if (span_starts(line, "page\t")) {
			span_cut(&line, '\t');
			number = take_number(&line);
			*dpi = take_number(&line);
		} else if ((*start = entry_of(line)).level == LEVEL_PAGE) {
			start->page = number ?: start->page;
			return true;
		}
	}
	return false;
}

int pdf_recognised_number(struct span rest)
{
	struct entry start;
	int64_t dpi;

	return take_start(&rest, &start, &dpi) ? (int)start.page : 0;
}

static bool has_any(struct span text, const char *bytes)
{
	for (size_t i = 0; i < text.len; i++)
		if (strchr(bytes, text.data[i]))
			return true;
	return false;
}

static bool has_ascender(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (!strchr("acegmnopqrsuvwxyz.,:;-", text.data[i]))
			return true;
	return false;
}

static double descent_of(const struct pdf_word *word)
{
	return has_any(word->text, "gjpqy(),;") ? DESCENDER : 0;
}

static double size_of(const struct pdf_word *word)
{
	return pdf_height(&word->box) /
	       (X_HEIGHT + descent_of(word) + (has_ascender(word->text) ? ASCENDER : 0));
}

/*
 * A word's box is that of its ink, and now and then much taller. The words of a line get the one
 * that their type would have.
 */
static void level_line(struct pdf_word *words, size_t count)
{
	double size = 0, baseline = 0, weights = 0, least = PIXELS_MAX;

	for (const struct pdf_word *word = words; word < words + count; word++)
		if (word->text.len > 2 && text_has_alnum(word->text))
			least = MIN(least, size_of(word));
	for (const struct pdf_word *word = words; word < words + count; word++) {
		double own = size_of(word), descent = descent_of(word);
		double weight = text_has_alnum(word->text) && own < 1.35 * least
					? (double)word->text.len
					: 0.01;

		size += weight * own;
		baseline += weight * (word->box.bottom - descent * own);
		weights += weight;
	}
	for (struct pdf_word *word = words; word < words + count; word++) {
		word->box.bottom = (baseline + PDF_DESCENT * size) / weights;
		word->box.top = word->box.bottom - size / weights;
	}
}

static double area_of(const struct pdf_box *box)
{
	return MAX(pdf_width(box), 1) * pdf_height(box);
}

/* tesseract gives a rule or a picture as a word with no text. */
static void add_entry(struct pdf_page *page, const struct entry *entry)
{
	AUTO(buf) struct buf safe = { 0 }, text = { 0 };
	struct pdf_point middle = pdf_middle(&entry->box);

	utf8_add_safe_line(&safe, entry->text);
	text_add_line(&text, buf_span(&safe));
	if (text.len)
		pdf_words_add(&page->words,
			      &(struct pdf_word){ entry->box,
						  arena_copy(&page->arena, buf_span(&text)),
						  .look = PDF_SCANNED, .space_follows = true,
						  .is_unpainted = true });
	else if (pdf_width(&entry->box) > 10 * pdf_height(&entry->box))
		pdf_rules_add(&page->level,
			      (struct pdf_rule){ middle.y, entry->box.left, entry->box.right });
	else if (pdf_height(&entry->box) > 10 * pdf_width(&entry->box))
		pdf_rules_add(&page->upright,
			      (struct pdf_rule){ middle.x, entry->box.top, entry->box.bottom });
	else
		page->pictured += area_of(&entry->box) / area_of(&page->box);
}

static struct pdf_box scaled(struct pdf_box box, double scale)
{
	return (struct pdf_box){ box.left * scale, box.top * scale, box.right * scale,
				 box.bottom * scale };
}

static void scale_rules(struct pdf_rules *rules, double scale)
{
	for (size_t i = 0; i < rules->count; i++) {
		struct pdf_rule *rule = &rules->items[i];

		*rule = (struct pdf_rule){ rule->at * scale, rule->from * scale, rule->to * scale };
	}
	pdf_rules_merge(rules);
}

static void scale_to_points(struct pdf_page *page, int64_t dpi)
{
	double heights = 1;

	for (size_t i = 0; i < page->words.count; i++)
		heights += pdf_height(&page->words.items[i].box);

	double scale = dpi ? POINTS_IN_INCH / (double)dpi
			   : USUAL_POINTS * (double)page->words.count / heights;

	page->box = scaled(page->box, scale);
	for (size_t i = 0; i < page->words.count; i++)
		page->words.items[i].box = scaled(page->words.items[i].box, scale);
	scale_rules(&page->level, scale);
	scale_rules(&page->upright, scale);
}

/* tesseract may give an upright rule twice: as a rule, and as a bar at one end of a word. */
static void drop_bars_on_rules(struct pdf_page *page)
{
	FOR_EACH_ITEM(word, &page->words) {
		struct pdf_box *box = &word->box;
		double y = pdf_middle(box).y,
		       reach = MIN(pdf_width(box), pdf_height(box)) + RULE_SLACK_POINTS;
		const struct pdf_rule *rule;

		if (span_starts(word->text, "|") &&
		    (rule = pdf_rule_between(&page->upright, box->left - RULE_SLACK_POINTS,
					     box->left + reach, y))) {
			word->text = span_after(word->text, 1);
			box->left = MIN(rule->at, box->right);
		}
		if (span_ends(word->text, "|") &&
		    (rule = pdf_rule_between(&page->upright, box->right - reach,
					     box->right + RULE_SLACK_POINTS, y))) {
			word->text.len--;
			box->right = MAX(rule->at, box->left);
		}
		word->is_taken = !word->text.len;
	}
	pdf_words_sweep(&page->words);
}

/* tesseract may follow a rule out of its table, to an "l" in line with it. The others stay in. */
static void trim_jutting_rules(struct pdf_rules *upright)
{
	FOR_EACH_ITEM(rule, upright) {
		double top = HUGE_VAL, bottom = -HUGE_VAL;
		size_t beside = 0;

		FOR_EACH_ITEM(other, upright)
			if (other != rule && other->from < rule->to && other->to > rule->from) {
				top = MIN(top, other->from);
				bottom = MAX(bottom, other->to);
				beside++;
			}
		if (beside >= GRID_MIN_RULES)
			*rule = (struct pdf_rule){ rule->at, MAX(rule->from, top),
						   MIN(rule->to, bottom) };
	}
}

struct pdf_page pdf_recognised_take(struct span *rest, double *confidence)
{
	struct entry entry = { 0 };
	int64_t dpi = 0, sum = 0;
	bool goes_on = take_start(rest, &entry, &dpi);
	struct pdf_page page = { (int)entry.page, entry.box, .is_recognised = true };

	for (size_t line_start = 0; goes_on;) {
		struct span after = *rest, line = SPAN("");
		size_t count = page.words.count;

		goes_on = span_next_line(&after, &line) && !span_starts(line, "page\t") &&
			  (entry = entry_of(line)).level != LEVEL_PAGE;
		if (goes_on)
			*rest = after;
		if (goes_on && entry.level == LEVEL_WORD) {
			add_entry(&page, &entry);
			sum += page.words.count > count ? entry.confidence : 0;
		} else if (line_start < count) {
			level_line(page.words.items + line_start, count - line_start);
			line_start = count;
		}
	}
	*confidence = page.words.count ? (double)sum / (double)page.words.count : 100;
	scale_to_points(&page, dpi);
	trim_jutting_rules(&page.upright);
	drop_bars_on_rules(&page);
	pdf_settle_rows(&page);
	return page;
}
