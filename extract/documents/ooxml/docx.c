/* The blocks of a Word document, with tracked changes accepted. */
#include "extract/documents/ooxml/docx.h"

#include "extract/documents/common/cell_grid.h"
#include "extract/documents/common/markup_page.h"
#include "extract/documents/ooxml/readers.h"
#include "extract/html/charset.h"

struct word_table {
	struct story *story;
	struct cell_grid grid;
	struct area next;
	bool is_shaded, row_is_shaded;
};

static void add_blocks(struct story *story, struct flow *flow, const struct node *parent);

const struct node *docx_unwrap(const struct node *element)
{
	if (xml_is(element, "w:sdt"))
		return xml_at(element, "w:sdtContent");
	if (xml_is(element, "mc:AlternateContent"))
		return ooxml_choose_branch(element);
	return xml_is_among(element, "w:ins w:moveTo w:smartTag w:customXml w:dir w:bdo") ? element
											  : NULL;
}

/* Word shows no break where a paragraph's mark is deleted or hidden, or after a dropped capital. */
static bool runs_on(struct word_paragraph *paragraph, const struct node *properties)
{
	const struct node *mark = xml_at(properties, "w:rPr");

	if (xml_at(mark, "w:del") || xml_at(mark, "w:moveFrom") ||
	    span_is_among(xml_attribute(xml_at(properties, "w:framePr"), "dropCap"), "drop margin"))
		return true;
	return paragraph->style.form.role != ROLE_HEADING &&
	       word_run_text(&paragraph->story->document->styles, &paragraph->style, mark)
		       .run.is_hidden &&
	       !paragraph->node->first_child;
}

static void add_paragraph(struct story *story, struct flow *flow, const struct node *element)
{
	struct word_document *document = story->document;
	const struct node *properties = xml_at(element, "w:pPr");
	struct word_paragraph paragraph = { story,
					    word_paragraph_style(&document->styles, properties),
					    TAKE(story->unfinished)
						    ?: transcript_add(document->t, NULL, TAG_P) };

	paragraph.style.text.run.may_have_fill |= story->may_have_fill;
	docx_add_runs(&paragraph, element);
	if (runs_on(&paragraph, properties)) {
		story->unfinished = paragraph.node;
	} else {
		word_lists_count(&document->lists, &document->styles, &paragraph.style);
		flow_add(flow, paragraph.node, &paragraph.style.form);
	}
	flow_add_block(flow, paragraph.floating);
}

static void end_paragraphs(struct story *story, struct flow *flow)
{
	if (story->unfinished)
		flow_add(flow, TAKE(story->unfinished), &(struct paragraph_form){ 0 });
}

static bool continues_merge(const struct node *merge)
{
	return merge && !span_equals(xml_attribute(merge, "val"), "restart");
}

static void add_cell(struct word_table *table, const struct node *cell)
{
	struct transcript *t = table->grid.t;
	const struct node *properties = xml_at(cell, "w:tcPr");
	struct flow flow = { t, transcript_add(t, NULL, TAG_TD) };
	struct area *area = &table->next;
	bool had_fill = table->story->may_have_fill;

	table->story->may_have_fill |=
		table->is_shaded || table->row_is_shaded || word_is_shaded(properties);
	area->columns = MAX(xml_value_number(properties, "w:gridSpan", 1), 1);
	if (!xml_at(properties, "w:cellDel"))
		add_blocks(table->story, &flow, cell);
	end_paragraphs(table->story, &flow);
	table->story->may_have_fill = had_fill;
	if (continues_merge(xml_at(properties, "w:vMerge")) &&
	    cell_grid_extend_down(&table->grid, area->row, area->column))
		transcript_count_hidden(t, flow.parent);
	else if (!continues_merge(xml_at(properties, "w:hMerge")) ||
		 node_shows_something(flow.parent) ||
		 !cell_grid_extend_right(&table->grid, area->row, area->column + area->columns))
		cell_grid_put(&table->grid, *area, flow.parent);
	area->column += area->columns;
}

static void add_cells(struct word_table *table, const struct node *parent)
{
	FOR_EACH_ELEMENT(child, parent)
		if (xml_is(child, "w:tc"))
			add_cell(table, child);
		else
			add_cells(table, docx_unwrap(child));
}

static void add_rows(struct word_table *table, const struct node *parent)
{
	FOR_EACH_ELEMENT(row, parent) {
		const struct node *properties = xml_at(row, "w:trPr");

		if (!xml_is(row, "w:tr")) {
			add_rows(table, docx_unwrap(row));
		} else if (!xml_at(properties, "w:del")) {
			table->grid.header_rows += table->grid.header_rows == table->next.row &&
						   xml_is_on(properties, "w:tblHeader");
			table->next.column =
				MAX(xml_value_number(properties, "w:gridBefore", 0), 0);
			table->row_is_shaded = word_is_shaded(xml_at(row, "w:tblPrEx"));
			add_cells(table, row);
			table->next.row++;
		}
	}
}

static void add_table(struct story *story, struct flow *flow, const struct node *element)
{
	struct word_table table = { story, { flow->t } };
	struct word_styles *styles = &story->document->styles;
	const struct node *properties = xml_at(element, "w:tblPr");
	struct span id = xml_value(properties, "w:tblStyle");

	table.is_shaded =
		word_is_shaded(properties) ||
		word_style_of(styles, id.len ? id : styles->default_table_id).shades_cells;
	end_paragraphs(story, flow);
	add_rows(&table, element);
	cell_grid_finish(&table.grid, flow_interrupt(flow));
}

/* Programs that make Word files often hand Word a piece of HTML to convert. */
static void add_chunk(struct story *story, struct flow *flow, const struct node *element)
{
	AUTO_FREE char *name = ooxml_name_of_id(story->part, xml_attribute(element, "r:id"));
	AUTO(buf) struct buf decoded = { 0 };
	struct span html = package_read(story->part->package, name);

	if (html.len)
		markup_page_add(flow->t, flow_interrupt(flow),
				charset_decode(html, NULL, CHARSET_HTML, &decoded));
	else
		flow->t->omitted[OMITTED_OBJECTS]++;
}

static void add_blocks(struct story *story, struct flow *flow, const struct node *parent)
{
	FOR_EACH_ELEMENT(child, parent) {
		if (!transcript_is_sound(flow->t))
			return;
		if (xml_is(child, "w:p"))
			add_paragraph(story, flow, child);
		else if (xml_is(child, "w:tbl"))
			add_table(story, flow, child);
		else if (xml_is(child, "w:altChunk"))
			add_chunk(story, flow, child);
		else
			add_blocks(story, flow, docx_unwrap(child));
	}
}

void docx_add_story(struct story *story, struct node *parent, const struct node *element)
{
	struct flow flow = { story->document->t, parent };

	add_blocks(story, &flow, element);
	end_paragraphs(story, &flow);
	docx_release_fields(story);
}

static void word_document_release(struct word_document *document)
{
	word_styles_release(&document->styles);
	word_lists_release(&document->lists);
	FOR_EACH(notes, document->notes) {
		ooxml_part_release(&notes->part);
		span_map_release(&notes->by_id);
		span_map_release(&notes->written);
	}
	buf_release(&document->scratch);
}
DEFINE_AUTO_RELEASE(word_document)

void docx_read(const struct ooxml_part *part)
{
	static const char *const kinds[NOTE_KINDS][2] = { { "footnotes", "w:footnote" },
							  { "endnotes", "w:endnote" },
							  { "comments", "w:comment" } };
	AUTO(word_document) struct word_document document = { part->t };
	const struct node *body = xml_at(part->top, "w:body");

	word_styles_read(&document.styles, part);
	word_lists_read(&document.lists, part);
	for (size_t i = 0; i < NOTE_KINDS; i++) {
		struct word_notes *notes = &document.notes[i];

		ooxml_part_open_kind(&notes->part, part, kinds[i][0]);
		node_map_fill(&notes->by_id, notes->part.top, kinds[i][1], "id");
	}
	part->t->is_on_white = docx_page_is_white(&document, part);
	docx_add_letterhead(&document, part);
	docx_add_story(&(struct story){ &document, part }, part->t->tree.body, body);
	docx_add_margins(&document, part);
}
