/* Tables whose rules cross. */
#include <math.h>

#include "base/alloc.h"
#include "extract/pdf/page/rules.h"
#include "extract/pdf/tables/bands.h"
#include "extract/pdf/tables/draft.h"
#include "extract/pdf/tables/find.h"

/* In points. */
#define INNER_MARGIN 6

/* In a row. One line with several cells is enough only for a form that has not been filled in. */
#define FORM_MAX_WORDS 12
#define ROW_MAX_WORDS 300

/* Rules that touch. The page's level ones are numbered first, and then its upright ones. */
struct mesh {
	size_t parent;
	struct pdf_box box;
	size_t level, upright;
};

static size_t root_of(struct mesh *meshes, size_t index)
{
	while (meshes[index].parent != index)
		index = meshes[index].parent = meshes[meshes[index].parent].parent;
	return index;
}

static void unite(struct mesh *meshes, size_t a, size_t b)
{
	struct mesh *kept = &meshes[root_of(meshes, a)], *other = &meshes[root_of(meshes, b)];

	if (kept == other)
		return;
	other->parent = kept->parent;
	kept->box = pdf_box_around(kept->box, other->box);
	kept->level += other->level;
	kept->upright += other->upright;
}

static struct mesh *meshes_of(const struct pdf_page *page)
{
	const struct pdf_rules *level = &page->level, *upright = &page->upright;
	struct mesh *meshes = xcalloc(level->count + upright->count + 1, sizeof(*meshes));

	for (size_t i = 0; i < level->count; i++) {
		const struct pdf_rule *rule = &level->items[i];

		meshes[i] = (struct mesh){ i,
					   { rule->from, rule->at, rule->to, rule->at },
					   .level = 1 };
	}
	for (size_t i = 0; i < upright->count; i++) {
		const struct pdf_rule *rule = &upright->items[i];
		size_t own = level->count + i;

		meshes[own] = (struct mesh){ own,
					     { rule->at, rule->from, rule->at, rule->to },
					     .upright = 1 };
		for (size_t j = pdf_rules_from(level, rule->from - PDF_RULE_SLACK);
		     j < level->count && level->items[j].at <= rule->to + PDF_RULE_SLACK; j++)
			if (level->items[j].from <= rule->at + PDF_RULE_SLACK &&
			    level->items[j].to >= rule->at - PDF_RULE_SLACK)
				unite(meshes, j, own);
	}
	return meshes;
}

/* The box as far as its inner rules reach. A frame may also hold a title and notes. */
static struct pdf_box core_of(const struct pdf_rules *upright, struct pdf_box box)
{
	struct pdf_box core = { box.left, HUGE_VAL, box.right, -HUGE_VAL };

	FOR_EACH_ITEM(rule, upright)
		if (rule->at > box.left + INNER_MARGIN && rule->at < box.right - INNER_MARGIN) {
			core.top = MIN(core.top, rule->from);
			core.bottom = MAX(core.bottom, rule->to);
		}
	return core;
}

/* Some tables have upright rules only in their header, or only in their body. */
static void take_bands(const struct pdf_page *page, struct pdf_box *box, int direction)
{
	struct pdf_box reached = *box;

	for (const struct pdf_rule *rule; (rule = band_next_rule(page, &reached, direction));) {
		struct pdf_box band = { box->left, direction > 0 ? reached.bottom : rule->at,
					box->right, direction > 0 ? rule->at : reached.top };
		enum band kind = band_kind(page, band);

		if (kind == BAND_OTHER ||
		    (kind == BAND_LABEL &&
		     !pdf_rule_between(&page->upright, box->left - PDF_RULE_SLACK,
				       box->left + PDF_RULE_SLACK, pdf_middle(&band).y)))
			return;
		reached = pdf_box_around(reached, band);
		if (kind == BAND_CELLS)
			*box = reached;
	}
}

static bool lies_across_rule(const struct draft *draft, const struct pdf_box *box)
{
	struct pdf_point middle = pdf_middle(box);
	double margin = 0.35 * draft->size;

	return pdf_rule_between(&draft->upright, box->left + PDF_RULE_SLACK,
				box->right - PDF_RULE_SLACK, middle.y) ||
	       pdf_rule_between(&draft->level, box->top + margin, box->bottom - margin, middle.x);
}

/* A chart has curves, or many rules and little text, which lies across them. */
static bool is_chart(const struct draft *draft, const struct pdf_page *page)
{
	size_t crossing = 0, ruled_columns = 0;
	double last = -HUGE_VAL;

	for (size_t i = 0; i < draft->phrase_count; i++)
		crossing += lies_across_rule(draft, &draft->phrases[i].box);
	FOR_EACH_ITEM(rule, &draft->upright) {
		ruled_columns += rule->at - last > draft->size;
		last = rule->at;
	}
	return crossing * 5 > draft->phrase_count || draft->columns * 5 < ruled_columns * 2 ||
	       draft->phrase_count * 4 < draft->rows * draft->columns ||
	       count_art_in(page, &draft->box) > draft->phrase_count / 4;
}

/* Rules also frame the prose of a page. */
static bool is_table(const struct draft *draft, const struct pdf_page *page)
{
	size_t with_several = 0, row_words = draft->words.count / draft->rows;
	bool may_be_form = draft->rows > 2 && row_words <= FORM_MAX_WORDS;

	FOR_EACH_LINE(line, draft)
		with_several += line->count > 1;
	return draft->rows > 1 && with_several >= (may_be_form ? 1 : 2) &&
	       row_words < ROW_MAX_WORDS && !is_chart(draft, page);
}

static void try_mesh(struct pdf_page *page, struct mesh *meshes, size_t root,
		     struct pdf_table **tables)
{
	AUTO(draft) struct draft draft = { 0 };

	for (size_t i = 0; i < page->upright.count; i++)
		if (root_of(meshes, page->level.count + i) == root)
			pdf_rules_add(&draft.upright, page->upright.items[i]);

	struct pdf_box box = core_of(&draft.upright, meshes[root].box);

	if (box.top > box.bottom)
		return;
	take_bands(page, &box, 1);
	take_bands(page, &box, -1);
	if (meshes[root].level <= 3) {
		band_take_rows(page, &box, 1);
		band_take_rows(page, &box, -1);
	}
	draft_gather(&draft, page, box, true);
	if (draft_arrange(&draft, page) && is_table(&draft, page))
		draft_accept(&draft, page, tables);
}

void pdf_find_grids(struct pdf_page *page, struct pdf_table **tables)
{
	AUTO_FREE struct mesh *meshes = meshes_of(page);

	for (size_t i = 0; i < page->level.count; i++)
		if (meshes[i].parent == i && meshes[i].upright)
			try_mesh(page, meshes, i, tables);
}
