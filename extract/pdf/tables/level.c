/* Tables that have only level rules, as in papers and accounts. */
#include "extract/pdf/tables/bands.h"
#include "extract/pdf/tables/draft.h"
#include "extract/pdf/tables/find.h"

#define RULE_MIN_POINTS 50
#define ART_MAX 4

/* The box from a rule down to the last band of cells that follows on. It has no height if none
 * does. */
static struct pdf_box bands_under(const struct pdf_page *page, const struct pdf_rule *top)
{
	struct pdf_box box = { top->from, top->at, top->to, top->at }, reached = box;

	for (const struct pdf_rule *rule; (rule = band_next_rule(page, &reached, 1));
	     reached.bottom = rule->at) {
		enum band kind = band_kind(
			page, (struct pdf_box){ box.left, reached.bottom, box.right, rule->at });

		if (kind == BAND_OTHER || (kind != BAND_CELLS && box.bottom == box.top))
			break;
		if (kind == BAND_CELLS)
			box.bottom = rule->at;
	}
	return box;
}

static bool is_table(const struct draft *draft, const struct pdf_page *page)
{
	bool is_mere_frame = draft->level.count <= 2;
	size_t body_lines = 0;

	FOR_EACH_LINE(line, draft)
		body_lines += line->row >= MAX(draft->header_rows, 1) && line->count > 1;
	return body_lines && count_art_in(page, &draft->box) <= ART_MAX &&
	       !draft_is_listing(draft, page) && !draft_is_contents(draft) &&
	       draft_share_in_line(draft) >= (is_mere_frame ? 0.75 : 0.5) &&
	       !(is_mere_frame && draft_is_sparse(draft));
}

void pdf_find_tables_between_rules(struct pdf_page *page, struct pdf_table **tables)
{
	struct pdf_box refused = { 0 };

	FOR_EACH_ITEM(rule, &page->level) {
		AUTO(draft) struct draft draft = { 0 };

		if (rule->to - rule->from < RULE_MIN_POINTS ||
		    pdf_box_holds(&refused,
				  (struct pdf_point){ (rule->from + rule->to) / 2, rule->at + 1 }))
			continue;

		struct pdf_box box = bands_under(page, rule);

		if (box.bottom == box.top)
			box = band_under_header(page, rule);
		if (box.bottom == box.top)
			continue;
		band_take_rows(page, &box, 1);
		band_take_rows(page, &box, -1);
		draft_gather(&draft, page, box, false);
		if (!draft_arrange(&draft, page) || !is_table(&draft, page) ||
		    !draft_accept(&draft, page, tables))
			refused = box;
	}
}
