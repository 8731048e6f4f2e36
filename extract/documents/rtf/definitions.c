/* The tables at the head of an RTF file: fonts, styles and lists. */
#include "extract/documents/rtf/reader.h"

#define INHERITANCE_MAX 16
#define NAME_MAX_BYTES 100
#define BYTES_PER_NODE 64

struct key {
	int64_t kind, number;
};

enum { KEY_FONT, KEY_STYLE, KEY_LIST, KEY_LIST_IN_USE, KEY_WHITE };

static void define(struct rtf *rtf, struct key key, const void *definition, size_t size)
{
	struct span name = arena_copy(&rtf->arena, (struct span){ (char *)&key, sizeof(key) });

	if (transcript_spend(rtf->t, 2 + (int64_t)size / BYTES_PER_NODE, 0))
		*span_map_add(&rtf->definitions, name) =
			(uintptr_t)memcpy(arena_take(&rtf->arena, size), definition, size);
}

static void *look_up(const struct rtf *rtf, struct key key)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return (void *)span_map_get(&rtf->definitions, (struct span){ (char *)&key, sizeof(key) });
}

struct rtf_font rtf_font_numbered(const struct rtf *rtf, int64_t number)
{
	const struct rtf_font *font = look_up(rtf, (struct key){ KEY_FONT, number });

	return font ? *font : (struct rtf_font){ 0 };
}

bool rtf_colour_is_white(const struct rtf *rtf, int64_t number)
{
	return look_up(rtf, (struct key){ KEY_WHITE, number });
}

struct rtf_list *rtf_list_numbered(const struct rtf *rtf, int64_t number)
{
	return look_up(rtf, (struct key){ KEY_LIST_IN_USE, number });
}

static void apply_style(const struct rtf *rtf, int64_t number, struct paragraph_form *form,
			int depth)
{
	const struct rtf_style *style = look_up(rtf, (struct key){ KEY_STYLE, number });

	if (!style || depth > INHERITANCE_MAX)
		return;
	apply_style(rtf, style->based_on, form, depth + 1);
	form_read_style_name(form, style->name);
	form_set_outline_level(form, style->outline_level);
}

void rtf_apply_style(const struct rtf *rtf, int64_t number, struct paragraph_form *form)
{
	apply_style(rtf, number, form, 0);
}

bool rtf_style_is_of_code(const struct rtf *rtf, int64_t number)
{
	const struct rtf_style *style = look_up(rtf, (struct key){ KEY_STYLE, number });

	return style && style_name_is_of_code(style->name);
}

/* The next token of a table, whose groups are counted in *depth. False at its end. */
static bool next_in_table(struct rtf *rtf, struct rtf_token *token, size_t *depth)
{
	*token = rtf_next(&rtf->lexer);
	*depth += (size_t)((token->kind == RTF_OPEN) - (token->kind == RTF_CLOSE));
	return *depth && token->kind != RTF_END;
}

/* True once the semicolon that ends a name has come. Only names in ASCII mean anything here. */
static bool add_to_name(struct buf *name, const struct rtf_token *token)
{
	struct span rest = token->text, part = span_cut(&rest, ';');

	buf_add_span(name, span_first(part, NAME_MAX_BYTES - MIN(name->len, NAME_MAX_BYTES)));
	return part.len < token->text.len;
}

static int64_t code_page_of(int64_t charset)
{
	static const int pages[][2] = { { 77, 10000 }, { 128, 932 },  { 129, 949 },  { 134, 936 },
					{ 136, 950 },  { 161, 1253 }, { 162, 1254 }, { 163, 1258 },
					{ 177, 1255 }, { 178, 1256 }, { 186, 1257 }, { 204, 1251 },
					{ 222, 874 },  { 238, 1250 } };

	FOR_EACH(pair, pages)
		if ((*pair)[0] == charset)
			return (*pair)[1];
	return 0;
}

static void read_fonts(struct rtf *rtf)
{
	AUTO(buf) struct buf name = { 0 };
	struct rtf_font font = { 0 };
	struct rtf_token token;
	int64_t number = 0;

	for (size_t depth = 1; next_in_table(rtf, &token, &depth);) {
		if (rtf_is(&token, "*") && depth > 1) {
			rtf_skip_group(&rtf->lexer);
			depth--;
		} else if (rtf_is(&token, "f")) {
			number = token.number;
		} else if (rtf_is(&token, "fcharset") || rtf_is(&token, "cpg")) {
			font.code_page =
				rtf_is(&token, "cpg") ? token.number : code_page_of(token.number);
		} else if (token.kind == RTF_BYTES && add_to_name(&name, &token)) {
			font.symbols = symbol_font_named(span_trim(buf_span(&name)));
			define(rtf, (struct key){ KEY_FONT, number }, &font, sizeof(font));
			font = (struct rtf_font){ 0 };
			buf_set_len(&name, 0);
		}
	}
}

static void read_style(struct rtf *rtf)
{
	AUTO(buf) struct buf name = { 0 };
	struct rtf_style style = { .based_on = -1, .outline_level = -1 };
	struct rtf_token token;
	int64_t number = 0;

	for (size_t depth = 1; next_in_table(rtf, &token, &depth);) {
		if (token.kind == RTF_WORD && span_is_among(token.text, "s cs ts ds"))
			number = token.number;
		else if (rtf_is(&token, "sbasedon"))
			style.based_on = token.number;
		else if (rtf_is(&token, "outlinelevel"))
			style.outline_level = token.number;
		else if (token.kind == RTF_BYTES && depth == 1)
			add_to_name(&name, &token);
	}
	style.name = arena_copy(&rtf->arena, span_trim(buf_span(&name)));
	define(rtf, (struct key){ KEY_STYLE, number }, &style, sizeof(style));
}

static void read_styles(struct rtf *rtf)
{
	for (struct rtf_token token;
	     (token = rtf_next(&rtf->lexer)).kind != RTF_CLOSE && token.kind != RTF_END;)
		if (token.kind == RTF_OPEN)
			read_style(rtf);
}

/* Its first byte is its length, and each below nine stands for the number of that level. */
static struct span read_pattern(struct rtf *rtf)
{
	AUTO(buf) struct buf pattern = { .ceiling = NAME_MAX_BYTES };
	struct rtf_token token;
	size_t seen = 0;

	for (size_t depth = 1; next_in_table(rtf, &token, &depth);)
		for (size_t i = 0; token.kind == RTF_BYTES && i < token.text.len; i++) {
			uint8_t byte = (uint8_t)token.text.data[i];

			if (seen++ && byte < LIST_LEVELS)
				buf_addf(&pattern, "%%%d", byte + 1);
			else if (seen > 1 && byte >= ' ' && byte < 0x7F && byte != ';')
				buf_add_char(&pattern, (char)byte);
		}
	return arena_copy(&rtf->arena, buf_span(&pattern));
}

static struct span format_numbered(int64_t number)
{
	static const char *const formats[] = {
		"decimal", "upperRoman",   "lowerRoman",  "upperLetter",	"lowerLetter",
		"ordinal", "cardinalText", "ordinalText", [22] = "decimalZero", [23] = "bullet"
	};

	return span_of(((size_t)number < LENGTH(formats) ? formats[number] : NULL) ?: "decimal");
}

/* Both tables of lists. These serve only for paragraphs that do not spell out their label. */
static void read_lists(struct rtf *rtf, bool in_use)
{
	struct rtf_list list = { 0 };
	struct list_level *level = list.levels;
	struct rtf_token token;

	for (size_t depth = 1; next_in_table(rtf, &token, &depth);) {
		const struct rtf_list *defined;

		if (rtf_is(&token, in_use ? "lfolevel" : "listlevel")) {
			level = &list.levels[list_level_clamp((int64_t)list.level_count++)];
			level->start = in_use ? level->start : 1;
		} else if (rtf_is(&token, "levelnfc")) {
			level->format = format_numbered(token.number);
		} else if (rtf_is(&token, "levelstartat")) {
			level->start = token.number;
		} else if (rtf_is(&token, "leveltext") && depth > 1) {
			level->pattern = read_pattern(rtf);
			depth--;
		} else if (rtf_is(&token, "listid") && in_use) {
			defined = look_up(rtf, (struct key){ KEY_LIST, token.number });
			list = defined ? *defined : (struct rtf_list){ 0 };
		} else if (rtf_is(&token, in_use ? "ls" : "listid")) {
			list.level_count = 0;
			define(rtf,
			       (struct key){ in_use ? KEY_LIST_IN_USE : KEY_LIST, token.number },
			       &list, sizeof(list));
		}
	}
}

/* Whether any of the rest has a fill, an outline or a shape, by which white text might show. */
static bool holds_backdrop(const struct rtf *rtf)
{
	struct rtf_lexer ahead = rtf->lexer;

	for (struct rtf_token token; (token = rtf_next(&ahead)).kind != RTF_END;) {
		if (token.kind != RTF_WORD || !token.number)
			continue;
		if (span_is_among(token.text, "cb highlight") || span_ends(token.text, "cbpat") ||
		    span_ends(token.text, "cbpatraw")) {
			if (!rtf_colour_is_white(rtf, token.number))
				return true;
		} else if (span_is_among(token.text,
					 "shp do background shading outl shad embo impr") ||
			   span_find(token.text, "shdng")) {
			return true;
		}
	}
	return false;
}

/* A semicolon ends each colour. */
static void read_colours(struct rtf *rtf)
{
	struct rtf_lexer table = rtf->lexer;
	int64_t number = 0, full_channels = 0;

	rtf_skip_group(&rtf->lexer);
	if (rtf->has_colours)
		return;
	rtf->has_colours = true;
	while (table.rest.len > rtf->lexer.rest.len) {
		struct rtf_token token = rtf_next(&table);

		full_channels += token.kind == RTF_WORD && token.number == UINT8_MAX &&
				 span_is_among(token.text, "red green blue");
		for (size_t i = 0; token.kind == RTF_BYTES && i < token.text.len; i++) {
			if (token.text.data[i] != ';')
				continue;
			if (TAKE(full_channels) == 3)
				define(rtf, (struct key){ KEY_WHITE, number }, "", 1);
			number++;
		}
	}
	rtf->t->is_on_white = !holds_backdrop(rtf);
}

bool rtf_read_definitions(struct rtf *rtf, const struct rtf_token *word)
{
	if (rtf_is(word, "fonttbl"))
		read_fonts(rtf);
	else if (rtf_is(word, "colortbl"))
		read_colours(rtf);
	else if (rtf_is(word, "stylesheet"))
		read_styles(rtf);
	else if (rtf_is(word, "listtable") || rtf_is(word, "listoverridetable"))
		read_lists(rtf, rtf_is(word, "listoverridetable"));
	else
		return false;
	return true;
}
