/* Text that no reader sees, and watermarks, which are no part of the text. */
#include "base/utf8.h"
#include "extract/pdf/page/canvas.h"

/* Of 255, in each of red, green and blue. */
#define SHADE_SLACK 6
#define PALE 0xA0
/* Comparisons of a word with an area, on one page. After that, words count as seen. */
#define WORK_MAX 20000000

#define SLANTED_MARK_POINTS 24
#define UPRIGHT_MARK_POINTS 40

bool pdf_colors_match(uint32_t a, uint32_t b)
{
	for (int shift = 0; shift < 24; shift += 8)
		if (abs((int)(a >> shift & 0xFF) - (int)(b >> shift & 0xFF)) > SHADE_SLACK)
			return false;
	return !((a | b) & PDF_ANY_COLOR);
}

static bool covers(const struct pdf_area *area, const struct pdf_box *word)
{
	double margin = PDF_DESCENT * MIN(pdf_height(word), pdf_width(word));

	return area->is_solid && area->box.left <= word->left + margin &&
	       area->box.right >= word->right - margin && area->box.top <= word->top + margin &&
	       area->box.bottom >= word->bottom - margin;
}

static bool can_afford(struct pdf_canvas *canvas, const struct pdf_areas *areas)
{
	canvas->work += areas->count;
	return canvas->work < WORK_MAX;
}

/* A scan has its text unpainted on the picture, and some printers put it on the letters' outlines.
 */
static bool lies_on_picture(struct pdf_canvas *canvas, const struct pdf_word *word)
{
	if (!can_afford(canvas, &canvas->areas))
		return true;
	for (size_t i = 0; i < canvas->areas.count; i++)
		if (!canvas->areas.items[i].is_rectangle &&
		    pdf_boxes_meet(&canvas->areas.items[i].box, &word->box))
			return true;
	return false;
}

static bool stands_out(struct pdf_canvas *canvas, const struct pdf_word *word)
{
	if (!can_afford(canvas, &canvas->areas))
		return true;
	for (size_t i = canvas->areas.count; i-- > 0;) {
		const struct pdf_area *area = &canvas->areas.items[i];

		if (!pdf_boxes_meet(&area->box, &word->box))
			continue;
		/* A picture that is drawn later may be a scan, or have holes. */
		if (area->sequence > word->sequence && area->color != PDF_ANY_COLOR)
			continue;
		if (!pdf_colors_match(area->color, word->color))
			return true;
		if (covers(area, &word->box))
			return false;
	}
	return !pdf_colors_match(word->color, PDF_PAPER);
}

static bool is_seen(struct pdf_canvas *canvas, const struct pdf_word *word)
{
	bool may_blend_in = pdf_colors_match(word->color, PDF_PAPER);

	if (word->is_unpainted)
		return lies_on_picture(canvas, word);
	if (!can_afford(canvas, &canvas->panels))
		return true;
	for (size_t i = 0; i < canvas->panels.count; i++) {
		const struct pdf_area *panel = &canvas->panels.items[i];

		if (!covers(panel, &word->box))
			continue;
		if (panel->sequence > word->sequence)
			return canvas->page.pictured >= 1;
		may_blend_in |= pdf_colors_match(panel->color, word->color);
	}
	return !may_blend_in || stands_out(canvas, word);
}

static bool is_pale(const struct pdf_word *word)
{
	uint32_t darkest = MIN(word->color >> 16, MIN(word->color >> 8 & 0xFF, word->color & 0xFF));

	return word->is_faint || (darkest >= PALE && !pdf_colors_match(word->color, PDF_PAPER));
}

static bool lies_across_text(struct pdf_canvas *canvas, const struct pdf_word *mark)
{
	const struct pdf_words *words = &canvas->page.words;

	for (size_t i = 0; i < words->count && canvas->work++ < WORK_MAX; i++)
		if (pdf_height(&words->items[i].box) < pdf_height(&mark->box) / 2 &&
		    pdf_box_holds(&mark->box, pdf_middle(&words->items[i].box)))
			return true;
	return false;
}

static bool is_watermark(struct pdf_canvas *canvas, const struct pdf_word *word)
{
	if (word->tag.is_watermark)
		return true;
	if (word->turns == PDF_SLANTED)
		return is_pale(word) || word->tag.is_artifact ||
		       pdf_height(&word->box) >= SLANTED_MARK_POINTS;
	return !word->turns && pdf_height(&word->box) >= UPRIGHT_MARK_POINTS && is_pale(word) &&
	       (word->tag.is_artifact || lies_across_text(canvas, word));
}

void pdf_drop_unseen(struct pdf_canvas *canvas)
{
	struct pdf_words *words = &canvas->page.words;
	size_t marks = 0;

	for (size_t i = 0; i < words->count; i++)
		marks += words->items[i].is_taken = is_watermark(canvas, &words->items[i]);
	/* What is all that a page says is no watermark. */
	for (size_t i = 0; i < words->count; i++) {
		struct pdf_word *word = &words->items[i];

		word->is_taken &= marks < words->count || canvas->page.pictured > 0;
		if (!word->is_taken && !is_seen(canvas, word)) {
			word->is_taken = true;
			canvas->page.hidden_chars += utf8_count(word->text);
		}
	}
	pdf_words_sweep(words);
}
