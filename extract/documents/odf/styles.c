#include "extract/documents/odf/styles.h"

#include "base/utf8.h"

#define INHERITANCE_MAX 16
#define AFFIX_MAX_CHARS 40
/* Each takes about as much memory as this many nodes. */
#define LIST_STYLE_COST_NODES 16
#define COUNT_COST_NODES 2

static void add_styles(struct odf_styles *styles, const struct node *parent)
{
	static const char *const families[FAMILIES] = { "paragraph", "text", "table-cell", "table",
							"drawing-page" };

	FOR_EACH_NAMED(style, parent, "style:style")
		for (size_t i = 0; i < FAMILIES; i++)
			if (span_equals(xml_attribute(style, "family"), families[i]))
				node_map_put(&styles->by_name[i],
					     xml_attribute(style, "style:name"), style);
	node_map_fill(&styles->list_elements, parent, "text:list-style", "style:name");
	FOR_EACH_NAMED(outline, parent, "text:outline-style")
		styles->outline = outline;
}

void odf_styles_read(struct odf_styles *styles, struct package *package)
{
	styles->t = package->t;
	add_styles(styles,
		   xml_at(package_parse(package, "styles.xml", &styles->xml), "office:styles"));
}

void odf_styles_add(struct odf_styles *styles, const struct node *content)
{
	add_styles(styles, xml_at(content, "office:automatic-styles"));
}

void odf_styles_release(struct odf_styles *styles)
{
	xml_release(&styles->xml);
	FOR_EACH(map, styles->by_name)
		span_map_release(map);
	span_map_release(&styles->list_elements);
	span_map_release(&styles->lists);
	arena_release(&styles->arena);
}

static void set_look_if_said(struct run *run, struct span said, unsigned look, bool is_on)
{
	if (said.len)
		run_set_look(run, look, is_on);
}

static bool is_tiny(struct span size)
{
	struct span unit;
	double points;

	return decimal_read(size, &points, &unit) && span_equals(unit, "pt") &&
	       points < LEGIBLE_MIN_POINTS;
}

static void apply_sight(struct run *run, const struct node *properties)
{
	struct span colour = xml_attribute(properties, "color"),
		    size = xml_attribute(properties, "font-size");
	struct span asian = xml_attribute(properties, "font-size-asian"),
		    complex = xml_attribute(properties, "font-size-complex");

	if (colour.len)
		run->is_white = span_equals_nocase(colour, "#ffffff");
	run->is_white &= !xml_flag(properties, "use-window-font-color", false);
	if (size.len)
		run->is_tiny = is_tiny(size) && (!asian.len || is_tiny(asian)) &&
			       (!complex.len || is_tiny(complex));
}

static void apply_text_properties(struct run *run, const struct node *properties)
{
	struct span weight = xml_attribute(properties, "font-weight"),
		    slant = xml_attribute(properties, "font-style");
	struct span line = xml_attribute(properties, "text-line-through-style");
	struct span position = xml_attribute(properties, "text-position"),
		    display = xml_attribute(properties, "display");
	double shift;

	if (!decimal_read(position, &shift, NULL))
		shift = span_starts(position, "super") - span_starts(position, "sub");
	set_look_if_said(run, weight, LOOK_BOLD, span_is_among(weight, "bold 600 700 800 900"));
	set_look_if_said(run, slant, LOOK_ITALIC, !span_equals(slant, "normal"));
	set_look_if_said(run, line, LOOK_STRUCK, !span_equals(line, "none"));
	set_look_if_said(run, position, LOOK_RAISED, shift > 0);
	set_look_if_said(run, position, LOOK_LOWERED, shift < 0);
	if (display.len)
		run->is_hidden = span_equals(display, "none");
}

static void apply(const struct odf_styles *styles, enum style_family family, struct span name,
		  struct odf_style *style, int depth)
{
	const struct node *element = node_map_get(&styles->by_name[family], name);
	struct span list = xml_attribute(element, "list-style-name");

	if (!name.len || depth > INHERITANCE_MAX)
		return;
	apply(styles, family, xml_attribute(element, "parent-style-name"), style, depth + 1);
	if (family == FAMILY_PARAGRAPH)
		form_read_style_name(&style->form, name);
	else if (family == FAMILY_TEXT)
		style->run.is_code |= style_name_is_of_code(name);
	if (list.data)
		style->is_unnumbered = !list.len;
	apply_text_properties(&style->run, xml_at(element, "style:text-properties"));
	apply_sight(&style->run, xml_at(element, "style:text-properties"));
	style->run.is_hidden |=
		!xml_flag(xml_at(element, "style:table-properties"), "display", true) ||
		span_equals(xml_attribute(xml_at(element, "style:drawing-page-properties"),
					  "visibility"),
			    "hidden");
}

void odf_style_apply(const struct odf_styles *styles, enum style_family family, struct span name,
		     struct odf_style *style)
{
	apply(styles, family, name, style, 0);
}

static struct span format_of(struct span own)
{
	static const char *const formats[][2] = {
		{ "a", "lowerLetter" },
		{ "A", "upperLetter" },
		{ "i", "lowerRoman" },
		{ "I", "upperRoman" },
		{ "01", "decimalZero" },
		{ "一", "chineseCounting" },
		{ "①", "decimalEnclosedCircle" },
		{ "а", "russianLower" },
		{ "А", "russianUpper" },
		{ "甲", "ideographTraditional" },
		{ "ア", "aiueo" },
		{ "イ", "iroha" },
		{ "가", "ganada" },
		{ "1st", "ordinal" },
		{ "One", "cardinalText" },
		{ "First", "ordinalText" },
	};

	FOR_EACH(pair, formats)
		if (span_starts(own, (*pair)[0]))
			return span_of((*pair)[1]);
	return own.len ? SPAN("decimal") : SPAN("none");
}

static struct list_level level_of(struct odf_styles *styles, const struct node *element,
				  int64_t level)
{
	struct span whole =
		utf8_first(xml_attribute(element, "num-list-format"), 2 * AFFIX_MAX_CHARS);
	int64_t first = MAX(level + 1 - xml_number(element, "display-levels", 1), 0);
	AUTO(buf) struct buf pattern = { 0 };

	/* LibreOffice's own pattern is Word's, with another "%" after each number. */
	for (size_t i = 0; i < whole.len; i++)
		if (!(whole.data[i] == '%' && i >= 2 && whole.data[i - 2] == '%' &&
		      ascii_is_digit(whole.data[i - 1])))
			buf_add_char(&pattern, whole.data[i]);
	if (!whole.len) {
		buf_add_span(&pattern,
			     utf8_first(xml_attribute(element, "num-prefix"), AFFIX_MAX_CHARS));
		for (int64_t i = first; i <= level && xml_attribute(element, "num-format").len; i++)
			buf_addf(&pattern, "%s%%%d", i > first ? "." : "", (int)i + 1);
		buf_add_span(&pattern,
			     utf8_first(xml_attribute(element, "num-suffix"), AFFIX_MAX_CHARS));
	}
	return (struct list_level){ format_of(xml_attribute(element, "num-format")),
				    xml_attribute(element, "num-format").len
					    ? arena_copy(&styles->arena, buf_span(&pattern))
					    : SPAN(""),
				    xml_number(element, "start-value", 1) };
}

static struct odf_list_style *list_style_of(struct odf_styles *styles, const struct node *element,
					    struct span key, struct span usual_format)
{
	size_t *address = span_map_add(&styles->lists, key);

	if (*address)
		return (struct odf_list_style *)*address; /* NOLINT(performance-no-int-to-ptr) */

	struct odf_list_style *style = arena_take(&styles->arena, sizeof(*style));

	transcript_spend(styles->t, LIST_STYLE_COST_NODES, 0);
	*address = (uintptr_t)style;
	style->last_count = NULL;
	FOR_EACH(level, style->levels)
		*level = (struct list_level){ usual_format, SPAN(""), 1 };
	FOR_EACH_ELEMENT(child, element) {
		int64_t level = xml_number(child, "level", 1) - 1;

		if (level >= 0 && level < LIST_LEVELS &&
		    xml_is_among(child, "text:list-level-style-number text:outline-level-style"))
			style->levels[level] = level_of(styles, child, level);
	}
	return style;
}

struct odf_list_style *odf_list_style_named(struct odf_styles *styles, struct span name)
{
	const struct node *element = node_map_get(&styles->list_elements, name);

	return list_style_of(styles, element,
			     element ? xml_attribute(element, "style:name") : SPAN(" unknown"),
			     SPAN("bullet"));
}

struct odf_list_style *odf_outline_style(struct odf_styles *styles)
{
	struct odf_list_style *style =
		list_style_of(styles, styles->outline, SPAN(" outline"), SPAN("none"));

	if (!style->last_count)
		style->last_count = odf_new_count(styles);
	return style;
}

struct list_count *odf_new_count(struct odf_styles *styles)
{
	transcript_spend(styles->t, COUNT_COST_NODES, 0);
	return memset(arena_take(&styles->arena, sizeof(struct list_count)), 0,
		      sizeof(struct list_count));
}
