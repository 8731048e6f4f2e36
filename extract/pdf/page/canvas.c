#include "extract/pdf/page/canvas.h"

#include <math.h>

#include "base/alloc.h"
#include "base/limits.h"
#include "base/utf8.h"
#include "extract/pdf/page/fonts.h"
#include "extract/pdf/page/rows.h"
#include "extract/pdf/page/rules.h"

/* No page is larger, and sums of such numbers stay exact enough. */
#define PLACE_MAX 1e7
#define PAGE_LINKS_MAX 1000

void pdf_canvas_release(struct pdf_canvas *canvas)
{
	pdf_page_release(&canvas->page);
	strlist_release(&canvas->urls);
	arena_release(&canvas->fonts);
	buf_release(&canvas->text);
	free(canvas->links);
	free(canvas->areas.items);
	free(canvas->panels.items);
	free(canvas->dots.items);
}

bool pdf_box_tidy(struct pdf_box *box)
{
	if (!(fabs(box->left) + fabs(box->top) + fabs(box->right) + fabs(box->bottom) < PLACE_MAX))
		return false;
	*box = (struct pdf_box){ MIN(box->left, box->right), MIN(box->top, box->bottom),
				 MAX(box->left, box->right), MAX(box->top, box->bottom) };
	return true;
}

struct pdf_font *pdf_canvas_font(struct pdf_canvas *canvas, const char *name, bool is_bold,
				 bool is_italic)
{
	struct pdf_font *font = arena_take(&canvas->fonts, sizeof(*font));

	*font = pdf_font_named(span_of(name), is_bold, is_italic);
	return font;
}

void pdf_canvas_begin_page(struct pdf_canvas *canvas, double width, double height)
{
	struct pdf_box box = { 0, 0, width, height };

	canvas->page.box = pdf_box_tidy(&box) ? box : (struct pdf_box){ 0 };
	canvas->link_count = canvas->areas.count = canvas->panels.count = canvas->dots.count = 0;
	canvas->work = 0;
}

void pdf_draw_link(struct pdf_canvas *canvas, struct pdf_box box, const char *url, size_t len)
{
	struct strlist *urls = &canvas->urls;
	AUTO(buf) struct buf line = { 0 };

	if (!pdf_box_tidy(&box) || canvas->link_count == PAGE_LINKS_MAX || len > URL_MAX_BYTES ||
	    urls->count == UINT32_MAX >> PDF_LINK_SHIFT)
		return;
	if (span_starts_nocase((struct span){ url, len }, "www."))
		buf_add_string(&line, "http://");
	utf8_add_collapsed(&line, (struct span){ url, len });
	/* A link that wraps has a box on each line. */
	if (!urls->count || strcmp(urls->items[urls->count - 1], buf_string(&line)) != 0)
		strlist_add(urls, buf_string(&line));
	canvas->links = xgrow(canvas->links, &canvas->link_capacity, canvas->link_count,
			      sizeof(*canvas->links));
	canvas->links[canvas->link_count++] = (struct pdf_link){ box, (uint32_t)urls->count };
}

void pdf_add_sign(struct pdf_canvas *canvas, struct pdf_box box, struct span sign)
{
	pdf_words_add(&canvas->page.words, &(struct pdf_word){ .box = box,
							       .text = sign,
							       .color = PDF_ANY_COLOR,
							       .sequence = UINT32_MAX,
							       .space_follows = true });
}

void pdf_draw_check_box(struct pdf_canvas *canvas, struct pdf_box box, bool is_checked)
{
	const double usual_size = 10;

	if (!pdf_box_tidy(&box))
		return;
	box.top = pdf_middle(&box).y - usual_size / 2;
	box.bottom = box.top + usual_size;
	pdf_add_sign(canvas, box, is_checked ? SPAN("[x]") : SPAN("[ ]"));
}

struct pdf_page pdf_canvas_end_page(struct pdf_canvas *canvas)
{
	struct pdf_page *page = &canvas->page;

	pdf_end_word(canvas);
	page->has_drawings = canvas->areas.count || page->level.count || page->art_count;
	pdf_drop_unseen(canvas);
	for (size_t i = 0; i < page->words.count; i++) {
		struct pdf_word *word = &page->words.items[i];

		if (word->is_unpainted)
			word->look |= PDF_SCANNED;
		else if (word->font)
			word->look |= pdf_font_look(word->font);
	}
	pdf_add_bullets(canvas);
	pdf_add_panel_edges(canvas);
	pdf_rules_merge(&page->level);
	pdf_rules_merge(&page->upright);
	pdf_settle_rows(page);
	return TAKE(canvas->page);
}
