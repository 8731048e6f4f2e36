/* An Excel workbook: its styles, its strings and the list of its sheets. */
#include "extract/documents/ooxml/xlsx.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/documents/ooxml/readers.h"

#define ESCAPE_BYTES (sizeof("_x000D_") - 1)

/* Those that follow the reader's locale are given here in ISO's order. */
static const char *const built_in_formats[] = {
	[1] = "0",
	[2] = "0.00",
	[3] = "#,##0",
	[4] = "#,##0.00",
	[5] = "$#,##0;($#,##0)",
	[6] = "$#,##0;($#,##0)",
	[7] = "$#,##0.00;($#,##0.00)",
	[8] = "$#,##0.00;($#,##0.00)",
	[9] = "0%",
	[10] = "0.00%",
	[11] = "0.00E+00",
	[12] = "# ?/?",
	[13] = "# ?\?/??",
	[14] = "yyyy-mm-dd",
	[15] = "d-mmm-yy",
	[16] = "d-mmm",
	[17] = "mmm-yy",
	[18] = "h:mm AM/PM",
	[19] = "h:mm:ss AM/PM",
	[20] = "h:mm",
	[21] = "h:mm:ss",
	[22] = "yyyy-mm-dd h:mm",
	[27 ... 31] = "yyyy-mm-dd",
	[32] = "h:mm",
	[33] = "h:mm:ss",
	[34 ... 36] = "yyyy-mm-dd",
	[37 ... 38] = "#,##0;(#,##0)",
	[39 ... 40] = "#,##0.00;(#,##0.00)",
	[41] = "#,##0;(#,##0);-",
	[42] = "$#,##0;$(#,##0);$-",
	[43] = "#,##0.00;(#,##0.00);-",
	[44] = "$#,##0.00;$(#,##0.00);$-",
	[45] = "mm:ss",
	[46] = "[h]:mm:ss",
	[47] = "mm:ss.0",
	[48] = "##0.0E+0",
	[50 ... 58] = "yyyy-mm-dd",
};

static void workbook_release(struct workbook *workbook)
{
	ooxml_part_release(&workbook->styles_part);
	ooxml_part_release(&workbook->persons_part);
	span_map_release(&workbook->persons);
	free(workbook->styles);
	free(workbook->strings);
}
DEFINE_AUTO_RELEASE(workbook)

/* Only what changes the meaning of a value. */
static uint8_t look_of(const struct node *font)
{
	struct span shift = xml_value(font, "x:vertAlign");

	return (xml_is_on(font, "x:strike") ? LOOK_STRUCK : 0) |
	       (span_equals(shift, "superscript") ? LOOK_RAISED : 0) |
	       (span_equals(shift, "subscript") ? LOOK_LOWERED : 0);
}

static void read_styles(struct workbook *workbook)
{
	const struct node *top = workbook->styles_part.top;
	AUTO(span_map) struct span_map formats = { 0 };
	AUTO(buf) struct buf looks = { 0 };

	node_map_fill(&formats, xml_at(top, "x:numFmts"), "x:numFmt", "numFmtId");
	FOR_EACH_NAMED(font, xml_at(top, "x:fonts"), "x:font")
		buf_add_char(&looks, (char)look_of(font));
	FOR_EACH_NAMED(element, xml_at(top, "x:cellXfs"), "x:xf") {
		size_t id = (size_t)xml_number(element, "numFmtId", 0),
		       font = (size_t)xml_number(element, "fontId", 0);
		struct cell_style style = {
			xml_attribute(node_map_get(&formats, xml_attribute(element, "numFmtId")),
				      "formatCode"),
			font < looks.len ? (uint8_t)looks.data[font] : 0
		};

		if (!style.number_format.data)
			style.number_format = span_of(
				id < LENGTH(built_in_formats) ? built_in_formats[id] : NULL);
		workbook->styles = xgrow(workbook->styles, &workbook->style_capacity,
					 workbook->style_count, sizeof(style));
		workbook->styles[workbook->style_count++] = style;
	}
}

/* Excel writes what XML cannot hold as "_x000D_". */
static struct span unescaped(struct span text, struct buf *storage)
{
	for (const char *at; (at = span_find(text, "_x"));) {
		struct span escape =
			span_first(span_after(text, (size_t)(at - text.data)), ESCAPE_BYTES);
		char figures[ESCAPE_BYTES] = "", *end;

		memcpy(figures, at + 2, escape.len - 2);

		unsigned long code = strtoul(figures, &end, 16);
		bool is_escape = escape.len == ESCAPE_BYTES && end == figures + 4 && *end == '_' &&
				 code < 0xD800;

		buf_add(storage, text.data, (size_t)(at - text.data) + !is_escape);
		if (is_escape)
			utf8_add(storage, code < ' ' && code != '\n' ? ' ' : (uint32_t)code);
		text = span_after(text, (size_t)(at - text.data) + (is_escape ? ESCAPE_BYTES : 1));
	}
	if (!storage->len)
		return text;
	buf_add_span(storage, text);
	return buf_span(storage);
}

void xlsx_add_string(struct transcript *t, struct node *parent, const struct node *string)
{
	FOR_EACH_ELEMENT(child, string) {
		AUTO(buf) struct buf storage = { 0 };

		if (xml_is(child, "x:t") || xml_is(child, "x:r"))
			transcript_add_lines(
				t, parent,
				unescaped(xml_text(xml_at(child, "x:t") ?: child), &storage),
				&(struct run){ look_of(xml_at(child, "x:rPr")) });
	}
}

static bool take_string(void *arg, const struct node *element)
{
	struct workbook *workbook = arg;
	struct transcript *t = workbook->part->t;
	struct node *string = transcript_add(t, NULL, TAG_SPAN);

	xlsx_add_string(t, string, element);
	workbook->strings = xgrow(workbook->strings, &workbook->string_capacity,
				  workbook->string_count, sizeof(*workbook->strings));
	workbook->strings[workbook->string_count++] = string;
	return transcript_is_sound(t);
}

static void read_strings(struct workbook *workbook)
{
	AUTO_FREE char *name = ooxml_name_of_kind(workbook->part, "sharedStrings");
	AUTO(xml) struct xml xml = { 0 };

	package_stream(
		workbook->part->package, name, &xml,
		(struct xml_dialect){ .streamed = "x:si", .take = take_string, .arg = workbook });
}

static void add_sheet(const struct workbook *workbook, const struct node *listed)
{
	struct transcript *t = workbook->part->t;
	bool is_hidden = span_is_among(xml_attribute(listed, "state"), "hidden veryHidden");
	AUTO(ooxml_part) struct ooxml_part part = { 0 };

	if (!transcript_start_sheet(t, xml_attribute(listed, "name"), is_hidden))
		return;
	ooxml_part_locate(&part, workbook->part->package,
			  ooxml_name_of_id(workbook->part, xml_attribute(listed, "r:id")));
	xlsx_add_sheet(workbook, &part, is_hidden);
}

void xlsx_read(const struct ooxml_part *part)
{
	AUTO(workbook)
	struct workbook workbook = { part,
				     .counts_from_1904 = xml_flag(xml_at(part->top, "x:workbookPr"),
								  "date1904", false) };

	ooxml_part_open_kind(&workbook.styles_part, part, "styles");
	ooxml_part_open_kind(&workbook.persons_part, part, "person");
	node_map_fill(&workbook.persons, workbook.persons_part.top, "x:person", "id");
	read_styles(&workbook);
	read_strings(&workbook);
	FOR_EACH_NAMED(listed, xml_at(part->top, "x:sheets"), "x:sheet")
		if (transcript_is_sound(part->t))
			add_sheet(&workbook, listed);
}
