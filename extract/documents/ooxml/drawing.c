#include "extract/documents/ooxml/drawing.h"

#include "extract/documents/common/cell_grid.h"
#include "extract/documents/common/numbering.h"
#include "extract/documents/common/omml.h"
#include "extract/documents/common/symbols.h"

/* A paragraph's own properties, and then those of its level in each style. */
struct cascade {
	const struct node *properties[1 + TEXT_STYLES_MAX];
	bool is_title;
};

struct text_count {
	struct span scheme;
	int64_t start, shown;
};

static struct span inherited(const struct node *own, const struct cascade *cascade,
			     const char *name)
{
	struct span value = xml_attribute(own, name);

	for (size_t i = 1; !value.data && !cascade->is_title && i < LENGTH(cascade->properties);
	     i++)
		value = xml_attribute(xml_at(cascade->properties[i], "a:defRPr"), name);
	return value;
}

static void add_run(const struct ooxml_part *part, struct node *paragraph,
		    const struct node *element, const struct cascade *cascade)
{
	const struct node *own = xml_at(element, "a:rPr");
	int64_t baseline = xml_number(own, "baseline", 0);
	struct span shift = xml_attribute(own, "baseline"), text = xml_text(xml_at(element, "a:t"));
	struct run run = { .link = ooxml_link_of(part, xml_at(own, "a:hlinkClick")) };
	AUTO(buf) struct buf decoded = { 0 };

	/* Strict files have "30%" where others have 30000. */
	if (span_ends(shift, "%") && !span_to_int(span_first(shift, shift.len - 1), &baseline))
		baseline = 0;
	run.look |= span_is_among(inherited(own, cascade, "b"), "1 true") ? LOOK_BOLD : 0;
	run.look |= span_is_among(inherited(own, cascade, "i"), "1 true") ? LOOK_ITALIC : 0;
	run.look |= span_is_among(inherited(own, cascade, "strike"), "sngStrike dblStrike")
			    ? LOOK_STRUCK
			    : 0;
	run.look |= baseline > 0 ? LOOK_RAISED : baseline < 0 ? LOOK_LOWERED : 0;
	/* The font for symbols applies only to characters in the private area, which start so. */
	if (span_starts(text, "\xEF"))
		text = symbols_decode(
			text, symbol_font_named(xml_attribute(xml_at(own, "a:sym"), "typeface")),
			&decoded);
	transcript_add_run(part->t, paragraph, text, &run);
}

static void add_runs(const struct ooxml_part *part, struct node *paragraph,
		     const struct node *parent, const struct cascade *cascade)
{
	FOR_EACH_ELEMENT(child, parent)
		if (xml_is_among(child, "a:r a:fld"))
			add_run(part, paragraph, child, cascade);
		else if (xml_is(child, "a:br"))
			transcript_add(part->t, paragraph, TAG_BR);
		else if (xml_is(child, "a14:m") ||
			 (xml_is(child, "m:oMathPara") && node_text_size(paragraph, 1)))
			add_runs(part, paragraph, child, cascade);
		else if (xml_is_among(child, "m:oMath m:oMathPara"))
			omml_add(part->t, paragraph, child);
		else if (xml_is(child, "mc:AlternateContent"))
			add_runs(part, paragraph, ooxml_choose_branch(child), cascade);
}

static const struct node *bullet_of(const struct cascade *cascade)
{
	static const char *const kinds[] = { "a:buNone", "a:buAutoNum", "a:buChar", "a:buBlip" };

	FOR_EACH(properties, cascade->properties)
		FOR_EACH(kind, kinds)
			if (xml_at(*properties, *kind))
				return xml_at(*properties, *kind);
	return NULL;
}

/* A scheme is named like "alphaLcParenR". */
static void add_label(struct buf *label, struct span scheme, int64_t number)
{
	static const char *const formats[][2] = { { "alphaLc", "lowerLetter" },
						  { "alphaUc", "upperLetter" },
						  { "romanLc", "lowerRoman" },
						  { "romanUc", "upperRoman" },
						  { "circleNum", "decimalEnclosedCircle" },
						  { "ea1", "chineseCounting" } };
	struct span format = SPAN("decimal");

	FOR_EACH(pair, formats)
		if (span_starts(scheme, (*pair)[0]))
			format = span_of((*pair)[1]);
	buf_add_repeated(label, '(', span_ends(scheme, "ParenBoth"));
	numeral_add(label, format, number);
	buf_add_repeated(label, ')', span_ends(scheme, "ParenBoth") || span_ends(scheme, "ParenR"));
	buf_add_repeated(label, '.', span_ends(scheme, "Period"));
}

/* A count goes on past deeper paragraphs, and ends at any other. */
static void mark_item(struct paragraph_form *form, const struct node *bullet,
		      struct text_count counts[LIST_LEVELS], struct buf *label)
{
	struct text_count *count = &counts[form->place.level], before = *count;

	memset(count, 0, (size_t)(counts + LIST_LEVELS - count) * sizeof(*count));
	if (!xml_is(bullet, "a:buAutoNum")) {
		form->mark = bullet && !xml_is(bullet, "a:buNone") ? ITEM_BULLET : ITEM_NONE;
		return;
	}
	*count = (struct text_count){ xml_attribute(bullet, "type"),
				      xml_number(bullet, "startAt", 1) };
	if (before.start == count->start && before.scheme.len &&
	    span_same(before.scheme, count->scheme))
		count->shown = before.shown + 1;
	buf_set_len(label, 0);
	add_label(label, count->scheme, count->start + count->shown);
	form->mark = ITEM_LABEL;
	form->label = buf_span(label);
}

void drawing_add_text(const struct ooxml_part *part, struct node *parent, const struct node *body,
		      struct text_styles styles)
{
	struct flow flow = { part->t, parent };
	struct text_count counts[LIST_LEVELS] = { 0 };
	struct node *title = styles.is_title ? transcript_add(part->t, parent, TAG_H2) : NULL;
	AUTO(buf) struct buf label = { 0 };

	styles.nearest_first[0] = xml_at(body, "a:lstStyle");
	FOR_EACH_NAMED(element, body, "a:p") {
		struct cascade cascade = { { xml_at(element, "a:pPr") }, styles.is_title };
		struct paragraph_form form = { .place.level = list_level_clamp(xml_number(
						       cascade.properties[0], "lvl", 0)) };
		struct node *paragraph = transcript_add(part->t, title, TAG_P);
		char level[] = "a:lvl1pPr";

		level[strlen("a:lvl")] += (char)form.place.level;
		for (size_t i = 0; i < TEXT_STYLES_MAX; i++)
			cascade.properties[i + 1] = xml_at(styles.nearest_first[i], level);
		add_runs(part, paragraph, element, &cascade);
		if (!title && node_shows_something(paragraph)) {
			mark_item(&form, bullet_of(&cascade), counts, &label);
			flow_add(&flow, paragraph, &form);
		}
	}
}

void drawing_add_plain_text(struct buf *out, const struct node *element)
{
	for (const struct node *at = element; at; at = node_walk(at, element)) {
		buf_add_repeated(out, ' ', out->len && xml_is_among(at, "a:p a:br c:v"));
		if (xml_is_among(at, "a:t c:v cx:v"))
			buf_add_span(out, xml_text(at));
	}
}

static void add_table(const struct ooxml_part *part, struct node *parent, const struct node *table)
{
	AUTO(cell_grid) struct cell_grid grid = { part->t };
	struct area area = { 0 };

	FOR_EACH_NAMED(row, table, "a:tr") {
		area.column = 0;
		FOR_EACH_NAMED(cell, row, "a:tc") {
			struct node *content = transcript_add(part->t, NULL, TAG_TD);

			area.rows = xml_number(cell, "rowSpan", 1);
			area.columns = xml_number(cell, "gridSpan", 1);
			drawing_add_text(part, content, xml_at(cell, "a:txBody"),
					 (struct text_styles){ 0 });
			if (xml_flag(cell, "hMerge", false) || xml_flag(cell, "vMerge", false))
				transcript_count_hidden(part->t, content);
			else
				cell_grid_put(&grid, area, content);
			area.column++;
		}
		area.row++;
	}
	cell_grid_finish(&grid, parent);
}

bool drawing_add_graphic(const struct ooxml_part *part, struct node *parent,
			 const struct node *data)
{
	AUTO(ooxml_part) struct ooxml_part other = { 0 };
	const struct node *found;

	if ((found = xml_at(data, "a:tbl"))) {
		add_table(part, parent, found);
	} else if ((found = xml_at(data, "c:chart") ?: xml_at(data, "cx:chart"))) {
		ooxml_part_open(&other, part, xml_attribute(found, "r:id"));
		chart_add(&other, parent);
	} else if ((found = xml_at(data, "dgm:relIds"))) {
		ooxml_part_open(&other, part, xml_attribute(found, "r:dm"));
		diagram_add(&other, parent);
	}
	return found;
}

void drawing_add_picture(struct transcript *t, struct node *parent, const struct node *properties)
{
	struct span description = xml_attribute(properties, "descr");

	transcript_add_picture(t, parent,
			       description.len ? description : xml_attribute(properties, "title"));
}
