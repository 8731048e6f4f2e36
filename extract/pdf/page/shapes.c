/* From paths and pictures to rules, areas and bullets. */
#include <math.h>

#include "base/alloc.h"
#include "extract/pdf/page/canvas.h"

/* In points. */
#define RULE_MAX_WIDTH 3.5
#define SLOPE_SLACK 0.8
#define DOT_MIN 2
#define DOT_MAX 7
#define ART_MIN 8

/* More than any table has. Each is compared with all the others, or with every word. */
#define PANELS_MAX 2500
#define DOTS_MAX 200

bool pdf_is_rectangle(const struct pdf_point *points, size_t count)
{
	if (count < 4 || count > 6)
		return false;
	for (size_t i = 0; i < count; i++) {
		struct pdf_point a = points[i], b = points[(i + 1) % count];

		if (!(fabs(a.x - b.x) < SLOPE_SLACK || fabs(a.y - b.y) < SLOPE_SLACK))
			return false;
	}
	return count < 6 || (points[0].x == points[5].x && points[0].y == points[5].y);
}

static void add_area(struct pdf_areas *areas, const struct pdf_area *area)
{
	areas->items = xgrow(areas->items, &areas->capacity, areas->count, sizeof(*area));
	areas->items[areas->count++] = *area;
}

static uint32_t panel_color_at(const struct pdf_canvas *canvas, struct pdf_point point)
{
	for (size_t i = MIN(canvas->panels.count, PANELS_MAX); i-- > 0;)
		if (pdf_box_holds(&canvas->panels.items[i].box, point))
			return canvas->panels.items[i].color;
	return PDF_PAPER;
}

static bool clip_to(struct pdf_box *box, const struct pdf_box *clip)
{
	*box = (struct pdf_box){ fmax(box->left, clip->left), fmax(box->top, clip->top),
				 fmin(box->right, clip->right), fmin(box->bottom, clip->bottom) };
	return box->left <= box->right && box->top <= box->bottom && pdf_box_tidy(box);
}

/* A tiny square is both: it is a corner, or a part of a dotted line. */
static void add_rule(struct pdf_canvas *canvas, struct pdf_box box, uint32_t color)
{
	struct pdf_point middle = pdf_middle(&box);
	double width = pdf_width(&box), height = box.bottom - box.top;

	if (pdf_colors_match(color, PDF_PAPER) &&
	    pdf_colors_match(panel_color_at(canvas, middle), PDF_PAPER))
		return;
	if (height <= RULE_MAX_WIDTH && width >= height / 2)
		pdf_rules_add(&canvas->page.level,
			      (struct pdf_rule){ middle.y, box.left, box.right });
	if (width <= RULE_MAX_WIDTH && height >= width / 2)
		pdf_rules_add(&canvas->page.upright,
			      (struct pdf_rule){ middle.x, box.top, box.bottom });
}

static void add_art(struct pdf_page *page, struct pdf_box box)
{
	page->art = xgrow(page->art, &page->art_capacity, page->art_count, sizeof(*page->art));
	page->art[page->art_count++] = pdf_middle(&box);
}

static void add_strokes(struct pdf_canvas *canvas, const struct pdf_path *path)
{
	for (const struct pdf_point *to = path->points + 1; to < path->points + path->count; to++) {
		struct pdf_box box = { to[-1].x, to[-1].y, to->x, to->y };
		struct pdf_box reach = { path->paint.clip.left - 1, path->paint.clip.top - 1,
					 path->paint.clip.right + 1, path->paint.clip.bottom + 1 };

		if (!pdf_box_tidy(&box) || !clip_to(&box, &reach))
			continue;
		if (pdf_width(&box) >= SLOPE_SLACK && box.bottom - box.top >= SLOPE_SLACK)
			add_art(&canvas->page, box);
		else if (!path->is_curved || pdf_width(&box) + pdf_height(&box) > 4 * ART_MIN)
			add_rule(canvas, box, path->paint.color);
	}
}

static bool may_be_bullet(const struct pdf_box *box)
{
	double width = pdf_width(box);

	return width >= DOT_MIN && width <= DOT_MAX && fabs(width - pdf_height(box)) < width / 5;
}

void pdf_draw_path(struct pdf_canvas *canvas, const struct pdf_path *path)
{
	struct pdf_box box = { HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL };
	double spread = path->is_filled ? 0 : path->line_width / 2;

	for (const struct pdf_point *at = path->points; at < path->points + path->count; at++)
		box = pdf_box_around(box, (struct pdf_box){ at->x - spread, at->y - spread,
							    at->x + spread, at->y + spread });
	if (path->count < 2 || !(path->paint.opacity > 0) || !clip_to(&box, &path->paint.clip))
		return;

	bool is_rectangle =
		path->is_filled && !path->is_curved && pdf_is_rectangle(path->points, path->count);
	struct pdf_area area = { box, path->paint.color, canvas->sequence++, is_rectangle,
				 is_rectangle && path->paint.is_solid };

	if (may_be_bullet(&box) && canvas->dots.count <= DOTS_MAX)
		add_area(&canvas->dots, &area);
	if (path->is_filled || path->line_width > RULE_MAX_WIDTH)
		add_area(&canvas->areas, &area);
	if (!path->is_filled)
		add_strokes(canvas, path);
	else if (MIN(pdf_width(&box), box.bottom - box.top) <= RULE_MAX_WIDTH)
		add_rule(canvas, box, area.color);
	else if (is_rectangle)
		add_area(&canvas->panels, &area);
	else if (MIN(pdf_width(&box), pdf_height(&box)) > ART_MIN)
		add_art(&canvas->page, box);
}

void pdf_draw_picture(struct pdf_canvas *canvas, struct pdf_box box)
{
	struct pdf_page *page = &canvas->page;

	if (!pdf_box_tidy(&box) || !clip_to(&box, &page->box))
		return;
	add_area(&canvas->areas, &(struct pdf_area){ box, PDF_ANY_COLOR, canvas->sequence++ });
	page->pictured += pdf_width(&box) * (box.bottom - box.top) /
			  MAX(pdf_width(&page->box) * pdf_height(&page->box), 1);
	/* Some printers draw each rule as an image. */
	if (MIN(pdf_width(&box), box.bottom - box.top) <= RULE_MAX_WIDTH / 2)
		add_rule(canvas, box, PDF_ANY_COLOR);
}

/* Only where the colour changes, since word processors shade each line of a cell by itself. */
static void add_edge(struct pdf_canvas *canvas, struct pdf_box edge, struct pdf_point across)
{
	struct pdf_point middle = pdf_middle(&edge);
	uint32_t before = panel_color_at(
		canvas, (struct pdf_point){ middle.x - across.x, middle.y - across.y });
	uint32_t after = panel_color_at(
		canvas, (struct pdf_point){ middle.x + across.x, middle.y + across.y });

	if (before != after)
		add_rule(canvas, edge, PDF_ANY_COLOR);
}

void pdf_add_panel_edges(struct pdf_canvas *canvas)
{
	const struct pdf_point down = { 0, SLOPE_SLACK }, right = { SLOPE_SLACK, 0 };

	for (size_t i = 0; i < canvas->panels.count && canvas->panels.count <= PANELS_MAX; i++) {
		struct pdf_box b = canvas->panels.items[i].box;

		if (pdf_colors_match(canvas->panels.items[i].color, PDF_PAPER) &&
		    pdf_width(&b) > pdf_width(&canvas->page.box) / 2)
			continue;
		add_edge(canvas, (struct pdf_box){ b.left, b.top, b.right, b.top }, down);
		add_edge(canvas, (struct pdf_box){ b.left, b.bottom, b.right, b.bottom }, down);
		add_edge(canvas, (struct pdf_box){ b.left, b.top, b.left, b.bottom }, right);
		add_edge(canvas, (struct pdf_box){ b.right, b.top, b.right, b.bottom }, right);
	}
}

/* The word that a dot stands just before, if none stands before the dot. */
static const struct pdf_word *word_after(const struct pdf_words *words, const struct pdf_box *dot)
{
	const struct pdf_word *found = NULL;
	struct pdf_point at = pdf_middle(dot);

	FOR_EACH_ITEM(word, words) {
		double size = pdf_height(&word->box), gap = word->box.left - at.x;

		if (word->turns || fabs(pdf_middle(&word->box).y - at.y) > size / 4)
			continue;
		if (gap < size / 3 && at.x - word->box.right < size)
			return NULL;
		if (gap > 0 && gap < 1.6 * size && pdf_width(dot) < size / 2 &&
		    (!found || word->box.left < found->box.left))
			found = word;
	}
	return found;
}

/* Browsers draw a list's bullets as shapes. */
void pdf_add_bullets(struct pdf_canvas *canvas)
{
	for (size_t i = 0; i < canvas->dots.count && canvas->dots.count <= DOTS_MAX; i++) {
		struct pdf_box dot = canvas->dots.items[i].box;
		const struct pdf_word *word = word_after(&canvas->page.words, &dot);

		if (word)
			pdf_add_sign(canvas,
				     (struct pdf_box){ dot.left, word->box.top, dot.right,
						       word->box.bottom },
				     SPAN("•"));
	}
}
