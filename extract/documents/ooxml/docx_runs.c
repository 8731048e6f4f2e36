/* What a paragraph of Word holds: text, fields, links, notes, equations and drawings. */
#include "base/alloc.h"
#include "base/limits.h"
#include "extract/documents/common/fields.h"
#include "extract/documents/common/margins.h"
#include "extract/documents/common/omml.h"
#include "extract/documents/ooxml/docx.h"
#include "extract/documents/ooxml/drawing.h"

static struct transcript *transcript_of(const struct word_paragraph *paragraph)
{
	return paragraph->story->document->t;
}

static void end_field(struct story *story)
{
	struct word_field *field = &story->fields[--story->field_count];

	buf_release(&field->instruction);
	free(field->address);
}

void docx_release_fields(struct story *story)
{
	while (story->field_count)
		end_field(story);
}

/* The field whose instruction is being read. A field within an instruction is part of it. */
static struct word_field *unfinished_field(struct story *story)
{
	for (size_t i = story->field_count; i > 0; i--)
		if (!story->fields[i - 1].shows_result)
			return &story->fields[i - 1];
	return NULL;
}

/* A box and a drop-down list have no result in the text. */
static void add_form_value(struct word_paragraph *paragraph, const struct node *data,
			   const struct run *run)
{
	const struct node *box = xml_at(data, "w:checkBox"), *list = xml_at(data, "w:ddList");
	int64_t chosen = xml_value_number(list, "w:result", xml_value_number(list, "w:default", 0));
	struct span value = SPAN("");

	if (box)
		value = xml_is_on(box, xml_at(box, "w:checked") ? "w:checked" : "w:default")
				? SPAN("☒")
				: SPAN("☐");
	FOR_EACH_NAMED(entry, list, "w:listEntry")
		if (chosen-- == 0)
			value = xml_attribute(entry, "val");
	transcript_add_run(transcript_of(paragraph), paragraph->node, value, run);
}

static void note_page_number(struct word_paragraph *paragraph, struct span instruction)
{
	if (paragraph->story->is_margin && field_is_page_number(instruction))
		margins_mark_page_number(transcript_of(paragraph), paragraph->node);
}

static void take_field_mark(struct word_paragraph *paragraph, const struct node *mark,
			    const struct run *run)
{
	struct story *story = paragraph->story;
	struct span type = xml_attribute(mark, "fldCharType");
	struct word_field *field =
		story->field_count ? &story->fields[story->field_count - 1] : NULL;

	if (span_equals(type, "begin")) {
		add_form_value(paragraph, xml_at(mark, "w:ffData"), run);
		if (story->field_count == FIELD_DEPTH_MAX)
			story->fields_too_deep++;
		else
			story->fields[story->field_count++] = (struct word_field){ 0 };
	} else if (story->fields_too_deep) {
		story->fields_too_deep -= span_equals(type, "end");
	} else if (field && span_equals(type, "end")) {
		note_page_number(paragraph, buf_span(&field->instruction));
		end_field(story);
	} else if (field && !field->shows_result) {
		field->shows_result = true;
		field->address = field_address(buf_span(&field->instruction));
	}
}

static void add_text(struct word_paragraph *paragraph, struct span text, struct run run)
{
	struct story *story = paragraph->story;

	/* Only the result of a field within an instruction is text that Word does not show. */
	if (story->field_count && story->fields[story->field_count - 1].shows_result &&
	    unfinished_field(story)) {
		buf_add_span(&unfinished_field(story)->instruction, text);
		return;
	}
	run.link = paragraph->link;
	for (size_t i = 0; i < story->field_count; i++)
		if (story->fields[i].address)
			run.link = span_of(story->fields[i].address);
	transcript_add_run(transcript_of(paragraph), paragraph->node, text, &run);
}

static void add_symbol(struct word_paragraph *paragraph, const struct node *symbol, struct run run)
{
	struct buf *text = &paragraph->story->document->scratch;
	AUTO_FREE char *code = span_dup(
		xml_attribute(symbol, "char").len ? xml_attribute(symbol, "char") : SPAN("20"));

	buf_set_len(text, 0);
	symbol_add(text, symbol_font_named(xml_attribute(symbol, "font")),
		   (uint32_t)strtoul(code, NULL, 16));
	add_text(paragraph, buf_span(text), run);
}

static void add_note(struct word_paragraph *paragraph, enum note_kind kind,
		     const struct node *reference)
{
	struct word_document *document = paragraph->story->document;
	struct word_notes *notes = &document->notes[kind];
	const struct node *element = node_map_get(&notes->by_id, xml_attribute(reference, "id"));
	struct span id = xml_attribute(element, "id");

	if (!element) {
		document->t->omitted[OMITTED_PARTS] += kind != NOTES_COMMENTS;
	} else if (node_map_get(&notes->written, id)) {
		transcript_cite(document->t, paragraph->node, node_map_get(&notes->written, id));
	} else if (!paragraph->story->is_note) {
		struct node *note =
			kind == NOTES_COMMENTS
				? transcript_add_comment(document->t, paragraph->node,
							 xml_attribute(element, "author"))
				: transcript_add_note(document->t, paragraph->node);

		node_map_put(&notes->written, id, note);
		docx_add_story(&(struct story){ document, &notes->part, .is_note = true }, note,
			       element);
	}
}

static struct node *floating_of(struct word_paragraph *paragraph)
{
	if (!paragraph->floating)
		paragraph->floating = transcript_add(transcript_of(paragraph), NULL, TAG_DIV);
	return paragraph->floating;
}

/* In DrawingML or in the older VML. Shapes may be grouped to any depth. */
static void add_drawn(struct word_paragraph *paragraph, const struct node *element)
{
	struct story *story = paragraph->story;
	struct transcript *t = transcript_of(paragraph);

	if (xml_flag(xml_at(element, "wp:docPr"), "hidden", false) ||
	    span_find(xml_attribute(element, "style"), "visibility:hidden")) {
		transcript_count_hidden(t, xml_find(element, "w:txbxContent"));
	} else if (xml_is(element, "w:txbxContent")) {
		AUTO_FREE struct story *inner = xcalloc(1, sizeof(*inner));

		*inner = (struct story){ story->document, story->part, story->is_note,
					 story->is_margin, .may_have_fill = true };
		docx_add_story(inner, floating_of(paragraph), element);
	} else if (xml_is(element, "mc:AlternateContent")) {
		FOR_EACH_ELEMENT(child, ooxml_choose_branch(element))
			add_drawn(paragraph, child);
	} else if (xml_is(element, "wp:docPr")) {
		drawing_add_picture(t, paragraph->node, element);
	} else if (xml_is(element, "v:textpath")) {
		transcript_add_block(t, floating_of(paragraph), TAG_P,
				     xml_attribute(element, "string"));
	} else if (xml_is(element, "o:OLEObject")) {
		t->omitted[OMITTED_OBJECTS]++;
	} else if (!xml_is(element, "a:graphicData") ||
		   !drawing_add_graphic(story->part, floating_of(paragraph), element)) {
		if (xml_is(element, "v:shape"))
			transcript_add_picture(t, paragraph->node, xml_attribute(element, "alt"));
		FOR_EACH_ELEMENT(child, element)
			add_drawn(paragraph, child);
	}
}

static void add_ruby(struct word_paragraph *paragraph, const struct node *ruby)
{
	struct node *outer = paragraph->node;

	docx_add_runs(paragraph, xml_at(ruby, "w:rubyBase"));
	paragraph->node = transcript_add(transcript_of(paragraph), outer, TAG_RT);
	docx_add_runs(paragraph, xml_at(ruby, "w:rt"));
	paragraph->node = outer;
}

/* What a run holds, other than text. */
static void add_object(struct word_paragraph *paragraph, const struct node *element)
{
	if (xml_is_among(element, "w:br w:cr"))
		transcript_add(transcript_of(paragraph), paragraph->node, TAG_BR);
	else if (xml_is(element, "w:footnoteReference"))
		add_note(paragraph, NOTES_FOOT, element);
	else if (xml_is(element, "w:endnoteReference"))
		add_note(paragraph, NOTES_END, element);
	else if (xml_is(element, "w:commentReference"))
		add_note(paragraph, NOTES_COMMENTS, element);
	else if (xml_is_among(element, "w:drawing w:pict w:object"))
		add_drawn(paragraph, element);
	else if (xml_is(element, "w:ruby"))
		add_ruby(paragraph, element);
}

static void add_run_content(struct word_paragraph *paragraph, const struct node *parent,
			    const struct word_text *text)
{
	struct story *story = paragraph->story;

	FOR_EACH_ELEMENT(child, parent)
		if (xml_is(child, "w:t"))
			add_text(paragraph,
				 symbols_decode(xml_text(child), text->font,
						&story->document->scratch),
				 text->run);
		else if (xml_is(child, "w:rPr"))
			continue;
		else if (xml_is_among(child, "w:tab w:ptab"))
			add_text(paragraph, SPAN("\t"), text->run);
		else if (xml_is(child, "w:noBreakHyphen"))
			add_text(paragraph, SPAN("-"), text->run);
		else if (xml_is(child, "w:sym"))
			add_symbol(paragraph, child, text->run);
		else if (xml_is(child, "w:fldChar"))
			take_field_mark(paragraph, child, &text->run);
		else if (xml_is(child, "w:instrText") && unfinished_field(story))
			buf_add_span(&unfinished_field(story)->instruction, xml_text(child));
		else if (xml_is(child, "mc:AlternateContent"))
			add_run_content(paragraph, ooxml_choose_branch(child), text);
		else if (!text->run.is_hidden)
			add_object(paragraph, child);
}

static void add_linked(struct word_paragraph *paragraph, const struct node *element)
{
	struct span outer = paragraph->link,
		    target = ooxml_link_of(paragraph->story->part, element);
	struct span anchor = xml_attribute(element, "anchor");
	AUTO_FREE char *address = field_address(xml_attribute(element, "instr"));

	if (target.len && anchor.len && target.len <= URL_MAX_BYTES && !address)
		address = xasprintf("%.*s#%.*s", SPAN_ARGS(target), SPAN_ARGS(anchor));
	note_page_number(paragraph, xml_attribute(element, "instr"));
	paragraph->link = address ? span_of(address) : target.len ? target : outer;
	docx_add_runs(paragraph, element);
	paragraph->link = outer;
}

void docx_add_runs(struct word_paragraph *paragraph, const struct node *parent)
{
	FOR_EACH_ELEMENT(child, parent) {
		if (xml_is(child, "w:r")) {
			struct word_text text =
				word_run_text(&paragraph->story->document->styles,
					      &paragraph->style, xml_at(child, "w:rPr"));

			add_run_content(paragraph, child, &text);
		} else if (xml_is_among(child, "w:hyperlink w:fldSimple")) {
			add_linked(paragraph, child);
		} else if (xml_is_among(child, "m:oMath m:oMathPara")) {
			omml_add(transcript_of(paragraph), paragraph->node, child);
		} else {
			docx_add_runs(paragraph, docx_unwrap(child));
		}
	}
}
