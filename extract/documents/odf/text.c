/* OpenDocument's paragraphs and lists. Deleted text lies apart from them, and is passed over. */
#include "extract/documents/common/margins.h"
#include "extract/documents/odf/content.h"

#define SPACES_MAX 200

struct paragraph {
	struct odf_text *text;
	struct node *node, *floating;
};

/* The item that blocks belong to. */
struct item {
	struct odf_list_style *style;
	struct list_count *count;
	int64_t level;
	bool wants_label;
};

static void add_inline(struct paragraph *paragraph, const struct node *parent, struct run run);
static void add_blocks(struct odf_text *text, const struct node *parent, struct item *item);

static void add_spaces(struct paragraph *paragraph, int64_t count, const struct run *run)
{
	struct buf *spaces = &paragraph->text->odf->scratch;

	buf_set_len(spaces, 0);
	buf_add_repeated(spaces, ' ', (size_t)MIN(MAX(count, 1), SPACES_MAX));
	transcript_add_run(paragraph->text->odf->t, paragraph->node, buf_span(spaces), run);
}

void odf_add_comment(struct odf *odf, struct node *parent, const struct node *annotation)
{
	odf_add_text(
		odf,
		transcript_add_comment(odf->t, parent, xml_text(xml_at(annotation, "dc:creator"))),
		annotation);
}

/* What stands in a line and is no text. */
static void add_object(struct paragraph *paragraph, const struct node *element)
{
	struct odf *odf = paragraph->text->odf;

	if (xml_is(element, "text:line-break")) {
		transcript_add(odf->t, paragraph->node, TAG_BR);
	} else if (xml_is(element, "text:note")) {
		odf_add_text(odf, transcript_add_note(odf->t, paragraph->node),
			     xml_at(element, "text:note-body"));
	} else if (xml_is(element, "office:annotation")) {
		odf_add_comment(odf, paragraph->node, element);
	} else if (xml_is(element, "text:ruby-text")) {
		transcript_add_block(odf->t, paragraph->node, TAG_RT, xml_text(element));
	} else {
		if (!paragraph->floating)
			paragraph->floating = transcript_add(odf->t, NULL, TAG_DIV);
		odf_add_drawn(odf, paragraph->node, paragraph->floating, element);
	}
}

static void add_inline_element(struct paragraph *paragraph, const struct node *element,
			       struct run run)
{
	struct odf *odf = paragraph->text->odf;
	struct odf_style style = { run };
	struct span href = xml_attribute(element, "href");

	if (xml_is(element, "text:s")) {
		add_spaces(paragraph, xml_number(element, "text:c", 1), &run);
	} else if (xml_is(element, "text:tab")) {
		transcript_add_run(odf->t, paragraph->node, SPAN("\t"), &run);
	} else if (span_starts(node_name(element), "draw:") ||
		   xml_is_among(element,
				"text:line-break text:note office:annotation text:ruby-text")) {
		if (run.is_hidden)
			transcript_count_hidden(odf->t, element);
		else
			add_object(paragraph, element);
	} else if (!xml_is_among(element, "text:number text:script office:event-listeners")) {
		if (xml_is(element, "text:span"))
			odf_style_apply(&odf->styles, FAMILY_TEXT,
					xml_attribute(element, "style-name"), &style);
		if (odf->is_in_margin && xml_is(element, "text:page-number"))
			margins_mark_page_number(odf->t, paragraph->node);
		/* A relative address starts within the package, as if that were a folder. */
		if (xml_is(element, "text:a") && href.len && href.data[0] != '#')
			style.run.link =
				span_after(href, span_starts(href, "../") ? strlen("../") : 0);
		style.run.is_hidden |= xml_flag(element, "is-hidden", false) ||
				       span_equals(xml_attribute(element, "display"), "none");
		add_inline(paragraph, element, style.run);
	}
}

static void add_inline(struct paragraph *paragraph, const struct node *parent, struct run run)
{
	FOR_EACH_CHILD(child, parent)
		if (node_is_text(child))
			transcript_add_run(paragraph->text->odf->t, paragraph->node,
					   node_text(child), &run);
		else
			add_inline_element(paragraph, child, run);
}

static void number_heading(struct odf *odf, const struct node *heading, struct odf_style *style)
{
	struct odf_list_style *outline = odf_outline_style(&odf->styles);
	int64_t level = list_level_clamp(style->form.heading_level - 1);

	if (style->is_unnumbered || xml_flag(heading, "is-list-header", false))
		return;
	if (xml_flag(heading, "restart-numbering", false))
		list_count_restart(
			outline->last_count, level,
			xml_number(heading, "start-value", outline->levels[level].start));
	style->form.place.level = level;
	list_count_item(outline->last_count, outline->levels, &style->form, &odf->scratch);
}

static void add_paragraph(struct odf_text *text, const struct node *element, struct item *item)
{
	struct odf *odf = text->odf;
	struct odf_style style = { text->run };
	struct paragraph paragraph = { text, transcript_add(odf->t, NULL, TAG_P), text->floating };
	bool is_heading = xml_is(element, "text:h");

	odf_style_apply(&odf->styles, FAMILY_PARAGRAPH, xml_attribute(element, "style-name"),
			&style);
	if (is_heading || text->is_title)
		form_set_outline_level(
			&style.form,
			list_level_clamp(xml_number(element, "outline-level", 1 + text->is_title) -
					 1));
	if (style.form.role != ROLE_PLAIN)
		style.run.look &= (uint8_t) ~(LOOK_BOLD | LOOK_ITALIC);
	style.run.is_hidden |=
		xml_flag(xml_at(element, "text:hidden-paragraph"), "is-hidden", false);
	add_inline(&paragraph, element, style.run);
	if (item) {
		style.form.place.level = item->level;
		style.form.mark = ITEM_CONTINUED;
		if (TAKE(item->wants_label))
			list_count_item(item->count, item->style->levels, &style.form,
					&odf->scratch);
	} else if (is_heading) {
		number_heading(odf, element, &style);
	}
	if (!style.run.is_hidden || paragraph.node->first_child)
		flow_add(&text->flow, paragraph.node, &style.form);
	if (!text->floating)
		flow_add_block(&text->flow, paragraph.floating);
}

static struct list_count *count_for(struct odf *odf, const struct node *list,
				    struct odf_list_style *style)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	struct list_count *count = (struct list_count *)number_map_get(
		&odf->counts_by_id, xml_attribute(list, "continue-list"));
	struct span id = xml_attribute(list, "xml:id");

	if (!count && xml_flag(list, "continue-numbering", false))
		count = style->last_count;
	style->last_count = count ?: odf_new_count(&odf->styles);
	if (id.len)
		*span_map_add(&odf->counts_by_id, arena_copy(&odf->styles.arena, id)) =
			(uintptr_t)style->last_count;
	return style->last_count;
}

static void add_list(struct odf_text *text, const struct node *list, const struct item *outer)
{
	struct odf *odf = text->odf;
	struct span name = xml_attribute(list, "style-name");
	struct item item = { outer && !name.len ? outer->style
						: odf_list_style_named(&odf->styles, name) };

	item.count = outer ? outer->count : count_for(odf, list, item.style);
	item.level = outer ? list_level_clamp(outer->level + 1) : 0;
	FOR_EACH_ELEMENT(child, list) {
		item.wants_label = xml_is(child, "text:list-item");
		if (xml_attribute(child, "start-value").len)
			list_count_restart(item.count, item.level,
					   xml_number(child, "start-value", 1));
		add_blocks(text, child, &item);
	}
}

static void add_frame(struct odf_text *text, const struct node *frame)
{
	struct node *block = transcript_add(text->odf->t, text->floating, TAG_DIV);

	odf_add_drawn(text->odf, block, block, frame);
	if (!text->floating)
		flow_add_block(&text->flow, block);
}

static void add_blocks(struct odf_text *text, const struct node *parent, struct item *item)
{
	FOR_EACH_ELEMENT(child, parent) {
		if (!transcript_is_sound(text->odf->t))
			return;
		if (xml_is_among(child, "text:p text:h"))
			add_paragraph(text, child, item);
		else if (xml_is(child, "text:list"))
			add_list(text, child, item);
		else if (xml_is(child, "table:table"))
			odf_add_table(text->odf, flow_interrupt(&text->flow), child);
		else if (span_starts(node_name(child), "draw:"))
			add_frame(text, child);
		else if (span_equals(xml_attribute(child, "display"), "none") ||
			 xml_flag(child, "is-hidden", false))
			transcript_count_hidden(text->odf->t, child);
		else if (span_starts(node_name(child), "text:") &&
			 !xml_is(child, "text:tracked-changes"))
			add_blocks(text, child, item);
	}
}

void odf_add_blocks(struct odf_text *text, const struct node *parent)
{
	add_blocks(text, parent, NULL);
}

void odf_add_text(struct odf *odf, struct node *parent, const struct node *element)
{
	add_blocks(&(struct odf_text){ odf, { odf->t, parent } }, element, NULL);
}
