#include "extract/documents/ooxml/docx_styles.h"

#include "base/alloc.h"
#include "extract/documents/common/numbering.h"

#define INHERITANCE_MAX 32
#define USUAL_HALF_POINTS 20
#define TOGGLED_LOOKS (LOOK_BOLD | LOOK_ITALIC | LOOK_STRUCK)
#define SHIFTED_LOOKS (LOOK_RAISED | LOOK_LOWERED)

void word_styles_read(struct word_styles *styles, const struct ooxml_part *document)
{
	ooxml_part_open_kind(&styles->part, document, "styles");
	document->t->usual_size = xml_value_number(
		styles->part.top, "w:docDefaults/w:rPrDefault/w:rPr/w:sz", USUAL_HALF_POINTS);
	FOR_EACH_NAMED(element, styles->part.top, "w:style") {
		struct span id = xml_attribute(element, "styleId");

		if (!id.len)
			continue;
		styles->items = xgrow(styles->items, &styles->capacity, styles->count,
				      sizeof(*styles->items));
		styles->items[styles->count++] = (struct word_style){ element };
		*span_map_add(&styles->by_id, id) = styles->count;
		if (xml_flag(element, "default", false) &&
		    span_equals(xml_attribute(element, "type"), "paragraph"))
			styles->default_id = id;
		if (xml_flag(element, "default", false) &&
		    span_equals(xml_attribute(element, "type"), "table"))
			styles->default_table_id = id;
	}
}

void word_styles_release(struct word_styles *styles)
{
	ooxml_part_release(&styles->part);
	span_map_release(&styles->by_id);
	free(styles->items);
}

/* A theme's colour overrules the one that is spelled out. */
static bool is_white(const struct node *element, const char *spelled, const char *themed)
{
	struct span theme = xml_attribute(element, themed);

	return span_equals_nocase(xml_attribute(element, spelled), "FFFFFF") &&
	       (!theme.len || span_is_among(theme, "background1 light1"));
}

static bool shades(const struct node *shading)
{
	struct span fill = xml_attribute(shading, "fill"), pattern = xml_attribute(shading, "val");

	if (pattern.len && !span_is_among(pattern, "clear nil"))
		return true;
	if (!fill.len || span_equals(fill, "auto"))
		return xml_attribute(shading, "themeFill").len;
	return !is_white(shading, "fill", "themeFill");
}

bool word_is_shaded(const struct node *properties)
{
	return shades(xml_at(properties, "w:shd"));
}

static bool is_tiny(const struct node *size)
{
	int64_t half_points = xml_number(size, "val", 0);

	return half_points > 0 && half_points / 2 < LEGIBLE_MIN_POINTS;
}

static bool is_effect(const struct node *property)
{
	struct span name = node_name(property);

	span_cut(&name, ':');
	return span_is_among(name,
			     "highlight outline shadow emboss imprint textOutline textFill glow");
}

/* What decides whether text that is not marked as hidden can be seen. */
static void apply_sight(struct word_text *text, const struct node *property)
{
	if (xml_is(property, "w:color")) {
		text->sets_colour = true;
		text->run.is_white = is_white(property, "val", "themeColor");
	} else if (xml_is(property, "w:sz")) {
		text->run.size = xml_number(property, "val", 0);
		text->run.is_tiny = is_tiny(property);
	} else if (xml_is(property, "w:rtl") || xml_is(property, "w:cs")) {
		/* Complex scripts have a size of their own. */
		text->run.is_tiny &= !xml_flag(property, "val", true) ||
				     is_tiny(xml_at(property->parent, "w:szCs"));
	} else {
		text->run.may_have_fill |=
			xml_is(property, "w:shd") ? shades(property) : is_effect(property);
	}
}

static void apply_run_properties(struct word_text *text, const struct node *properties)
{
	struct run *run = &text->run;

	FOR_EACH_ELEMENT(property, properties) {
		struct span value = xml_attribute(property, "val");

		if (xml_is(property, "w:b")) {
			run_set_look(run, LOOK_BOLD, xml_flag(property, "val", true));
		} else if (xml_is(property, "w:i")) {
			run_set_look(run, LOOK_ITALIC, xml_flag(property, "val", true));
		} else if (xml_is(property, "w:strike")) {
			run_set_look(run, LOOK_STRUCK, xml_flag(property, "val", true));
		} else if (xml_is(property, "w:dstrike") && xml_flag(property, "val", true)) {
			run_set_look(run, LOOK_STRUCK, true);
		} else if (xml_is(property, "w:vanish")) {
			run->is_hidden = xml_flag(property, "val", true);
		} else if (xml_is(property, "w:vertAlign")) {
			run_set_look(run, LOOK_RAISED, span_equals(value, "superscript"));
			run_set_look(run, LOOK_LOWERED, span_equals(value, "subscript"));
		} else if (xml_is(property, "w:rFonts") && xml_attribute(property, "ascii").len) {
			text->font = symbol_font_named(xml_attribute(property, "ascii"));
		} else if (xml_is(property, "w:position")) {
			run->rise = xml_number(property, "val", 0);
		} else {
			apply_sight(text, property);
		}
	}
}

int64_t word_indent_twips(const struct node *properties, int64_t otherwise)
{
	const struct node *indent = xml_at(properties, "w:ind");

	return xml_number(indent, "left", xml_number(indent, "start", otherwise));
}

static void apply_paragraph_properties(struct word_style *style, const struct node *properties,
				       struct span id)
{
	const struct node *numbering = xml_at(properties, "w:numPr");
	struct item_place *place = &style->form.place;

	style->text.run.may_have_fill |= word_is_shaded(properties);
	form_set_outline_level(&style->form, xml_value_number(properties, "w:outlineLvl", -1));
	if (xml_value(numbering, "w:numId").len) {
		style->list_id = xml_value(numbering, "w:numId");
		place->indent_twips = 0;
	}
	if (numbering)
		style->list_style = id;
	place->level = list_level_clamp(xml_value_number(numbering, "w:ilvl", place->level));
	place->indent_twips = word_indent_twips(properties, place->indent_twips);
}

static void apply_name(struct word_style *style, struct span name)
{
	form_read_style_name(&style->form, name);
	style->text.run.is_code |= style_name_is_of_code(name);
}

static struct word_style resolve(struct word_styles *styles, struct span id, int depth)
{
	size_t number = number_map_get(&styles->by_id, id);
	struct word_style *kept = number ? &styles->items[number - 1] : NULL;
	struct word_style style = { 0 };

	if (!kept || depth > INHERITANCE_MAX) {
		if (id.len)
			apply_name(&style, id);
		return style;
	}
	if (kept->state != STYLE_UNREAD)
		return *kept;
	kept->state = STYLE_BEING_READ;
	style = resolve(styles, xml_value(kept->element, "w:basedOn"), depth + 1);
	/* What is based on the title is something else: a subtitle, or an author's name. */
	if (style.form.role == ROLE_TITLE)
		style.form.role = ROLE_PLAIN;
	apply_name(&style, xml_value(kept->element, "w:name").len
				   ? xml_value(kept->element, "w:name")
				   : id);
	apply_paragraph_properties(&style, xml_at(kept->element, "w:pPr"), id);
	apply_run_properties(&style.text, xml_at(kept->element, "w:rPr"));
	for (const struct node *at = kept->element; at; at = node_walk(at, kept->element))
		style.shades_cells |= xml_is(at, "w:shd") && shades(at);
	style.state = STYLE_READ;
	return *kept = style;
}

struct word_style word_style_of(struct word_styles *styles, struct span id)
{
	return resolve(styles, id, 0);
}

struct word_style word_paragraph_style(struct word_styles *styles, const struct node *properties)
{
	struct span id = xml_value(properties, "w:pStyle");
	struct word_style style = word_style_of(styles, id.len ? id : styles->default_id);

	apply_paragraph_properties(&style, properties, SPAN(""));
	/* Markdown has a look of its own for these. */
	if (style.form.role != ROLE_PLAIN)
		style.text.run.look &= (uint8_t) ~(LOOK_BOLD | LOOK_ITALIC);
	return style;
}

struct word_text word_run_text(struct word_styles *styles, const struct word_style *paragraph,
			       const struct node *properties)
{
	struct word_text text = paragraph->text;
	struct word_text own = word_style_of(styles, xml_value(properties, "w:rStyle")).text;

	/* A character style reverses these, so that emphasis shows in an italic paragraph. */
	text.run.look ^= own.run.look & TOGGLED_LOOKS;
	text.run.look |= own.run.look & SHIFTED_LOOKS;
	text.run.is_hidden |= own.run.is_hidden;
	text.run.is_code |= own.run.is_code;
	text.run.is_white = own.sets_colour ? own.run.is_white : text.run.is_white;
	text.run.is_tiny = own.run.size ? own.run.is_tiny : text.run.is_tiny;
	text.run.size = own.run.size ?: text.run.size;
	text.run.rise = own.run.rise ?: text.run.rise;
	text.run.may_have_fill |= own.run.may_have_fill;
	text.font = own.font ?: text.font;
	apply_run_properties(&text, properties);
	return text;
}
