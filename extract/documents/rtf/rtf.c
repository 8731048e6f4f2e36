/* The walk over RTF's groups, and the words that change how text reads. */
#include "extract/documents/rtf/rtf.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/documents/common/margins.h"
#include "extract/documents/rtf/reader.h"
#include "extract/html/charset.h"

#define STAND_IN_MAX_CHARS 8
#define USUAL_HALF_POINTS 24

static const char *const characters[][2] = {
	{ "emdash", "—" },   { "endash", "–" },	   { "bullet", "•" },	 { "lquote", "‘" },
	{ "rquote", "’" },   { "ldblquote", "“" }, { "rdblquote", "”" }, { "emspace", " " },
	{ "enspace", " " },  { "qmspace", " " },   { "~", " " },	 { "_", "-" },
	{ "zwj", "\u200D" }, { "zwnj", "\u200C" }, { "tab", "\t" },
};

static const struct {
	const char *word;
	uint8_t look;
} looks[] = { { "b", LOOK_BOLD },	  { "i", LOOK_ITALIC },	    { "strike", LOOK_STRUCK },
	      { "striked", LOOK_STRUCK }, { "super", LOOK_RAISED }, { "sub", LOOK_LOWERED } };

static void add_text(struct rtf *rtf, const struct rtf_state *state, struct span text)
{
	if (state->collected)
		buf_add_span(state->collected, text);
	else if (state->math)
		rtf_add_math_text(rtf, state, text);
	else
		transcript_add_run(rtf->t, rtf_line(rtf, state->story), text, &state->run);
}

static char *type_of_code_page(int64_t page)
{
	static const struct {
		int64_t page;
		const char *label;
	} labels[] = { { 866, "ibm866" },	    { 932, "shift_jis" }, { 936, "gbk" },
		       { 949, "euc-kr" },	    { 950, "big5" },	  { 10000, "macintosh" },
		       { 10007, "x-mac-cyrillic" }, { 65001, "utf-8" } };

	FOR_EACH(known, labels)
		if (known->page == page)
			return xasprintf("text/plain; charset=%s", known->label);
	return xasprintf("text/plain; charset=windows-%d",
			 page == 874 || (page >= 1250 && page <= 1258) ? (int)page : 1252);
}

static bool is_ascii(struct span bytes)
{
	return SCAN(bytes.data, bytes.data + bytes.len, c < 0) == bytes.data + bytes.len;
}

static void decode_bytes(struct rtf *rtf, const struct rtf_state *state)
{
	struct span bytes = buf_span(&rtf->bytes);
	AUTO(buf) struct buf decoded = { 0 };

	if (state->font.symbols) {
		for (size_t i = 0; i < bytes.len; i++)
			symbol_add(&decoded, state->font.symbols, (uint8_t)bytes.data[i]);
		bytes = buf_span(&decoded);
	} else if (!is_ascii(bytes)) {
		AUTO_FREE char *type = type_of_code_page(state->font.code_page ?: rtf->code_page);

		bytes = charset_decode(bytes, type, CHARSET_TEXT, &decoded);
	}
	buf_add_span(&rtf->text, bytes);
	buf_set_len(&rtf->bytes, 0);
}

static void flush_text(struct rtf *rtf, const struct rtf_state *state)
{
	if (rtf->bytes.len)
		decode_bytes(rtf, state);
	if (rtf->text.len && !state->is_deleted)
		add_text(rtf, state, buf_span(&rtf->text));
	buf_set_len(&rtf->text, 0);
}

static void take_bytes(struct rtf *rtf, const struct rtf_state *state, struct span bytes)
{
	size_t skipped = MIN((size_t)rtf->chars_to_skip, bytes.len);

	rtf->chars_to_skip -= (int64_t)skipped;
	bytes = span_after(bytes, skipped);
	if (!state->is_mute && bytes.len && bytes.data[0])
		buf_add_span(&rtf->bytes, bytes);
}

/* The number is one unit of UTF-16, and may be signed. */
static void take_unicode(struct rtf *rtf, const struct rtf_state *state, int64_t number)
{
	uint32_t unit = (uint16_t)number, high = TAKE(rtf->high_surrogate);

	rtf->chars_to_skip = state->stand_in_chars;
	if (rtf->bytes.len)
		decode_bytes(rtf, state);
	if (state->is_mute)
		return;
	if (unit >> 10 == 0xD800 >> 10)
		rtf->high_surrogate = unit;
	else if (unit >> 10 == 0xDC00 >> 10 && high)
		utf8_add(&rtf->text, 0x10000 + ((high & 0x3FF) << 10) + (unit & 0x3FF));
	else if (number > UINT16_MAX && number <= 0x10FFFF)
		utf8_add(&rtf->text, (uint32_t)number);
	else
		symbol_add(&rtf->text, unit >> 8 == 0xF0 ? state->font.symbols : FONT_ORDINARY,
			   MAX(unit, ' '));
}

static bool take_character_word(struct rtf *rtf, struct rtf_state *state,
				const struct rtf_token *word)
{
	struct run *run = &state->run;

	FOR_EACH(each, looks)
		if (rtf_is(word, each->word)) {
			run_set_look(run, each->look, word->number);
			return true;
		}
	if (rtf_is(word, "plain")) {
		*run = (struct run){ .link = run->link };
		state->is_deleted = false;
		state->font = rtf_font_numbered(rtf, rtf->default_font);
	} else if (rtf_is(word, "f")) {
		state->font = rtf_font_numbered(rtf, word->number);
	} else if (rtf_is(word, "nosupersub")) {
		run->look &= (uint8_t) ~(LOOK_RAISED | LOOK_LOWERED);
		run->rise = 0;
	} else if (rtf_is(word, "up") || rtf_is(word, "dn")) {
		run->rise = rtf_is(word, "up") ? word->number : -word->number;
	} else if (rtf_is(word, "cf")) {
		run->is_white = rtf_colour_is_white(rtf, word->number);
	} else if (rtf_is(word, "fs")) {
		run->size = word->number;
		run->is_tiny = word->number > 0 && word->number / 2 < LEGIBLE_MIN_POINTS;
	} else if (rtf_is(word, "v")) {
		run->is_hidden = word->number;
	} else if (rtf_is(word, "deleted") || rtf_is(word, "mvf")) {
		state->is_deleted = word->number;
	} else if (rtf_is(word, "cs")) {
		run->is_code = rtf_style_is_of_code(rtf, word->number);
	} else if (rtf_is(word, "mnor")) {
		state->is_plain_math = word->number;
	} else {
		return false;
	}
	return true;
}

static bool take_paragraph_word(struct rtf *rtf, struct rtf_paragraph *paragraph,
				const struct rtf_token *word)
{
	if (rtf_is(word, "pard"))
		*paragraph = (struct rtf_paragraph){ 0 };
	else if (rtf_is(word, "s"))
		rtf_apply_style(rtf, word->number, &paragraph->form);
	else if (rtf_is(word, "outlinelevel"))
		form_set_outline_level(&paragraph->form, word->number);
	else if (rtf_is(word, "ls"))
		paragraph->form.place.list = word->number;
	else if (rtf_is(word, "ilvl"))
		paragraph->form.place.level = list_level_clamp(word->number);
	else if (rtf_is(word, "li"))
		paragraph->form.place.indent_twips = word->number;
	else if (rtf_is(word, "fi"))
		paragraph->first_indent = word->number;
	else if (rtf_is(word, "intbl"))
		paragraph->table_depth = MAX(paragraph->table_depth, 1);
	else if (rtf_is(word, "itap"))
		paragraph->table_depth = word->number;
	else
		return false;
	return true;
}

static void take_word(struct rtf *rtf, struct rtf_state *state, const struct rtf_token *word)
{
	bool shapes_story = !state->collected && !state->math && !state->is_mute;

	if (take_character_word(rtf, state, word) ||
	    take_paragraph_word(rtf, &state->paragraph, word) ||
	    (shapes_story && (rtf_take_block_word(rtf, state, word) ||
			      (rtf_is(word, "tab") && rtf_take_typed_label(state)))))
		return;
	if (rtf_is(word, "uc"))
		state->stand_in_chars = MIN(MAX(word->number, 0), STAND_IN_MAX_CHARS);
	else if (rtf_is(word, "ansicpg") || rtf_is(word, "mac"))
		rtf->code_page = rtf_is(word, "mac") ? 10000 : word->number;
	else if (rtf_is(word, "chpgn") && state->is_in_margin)
		margins_mark_page_number(rtf->t, rtf_line(rtf, state->story));
	else if (rtf_is(word, "deff"))
		rtf->default_font = word->number;
	else if (span_is_among(word->text, "line page column") && shapes_story &&
		 !state->is_deleted)
		transcript_add(rtf->t, rtf_line(rtf, state->story), TAG_BR);
	FOR_EACH(pair, characters)
		if (rtf_is(word, (*pair)[0]) && !state->is_mute) {
			buf_add_string(&rtf->text, (*pair)[1]);
			flush_text(rtf, state);
		}
}

/* Its first word may say what a group is, and a "\*" that it is to be passed over if unknown. */
static void open_group(struct rtf *rtf, struct rtf_state *state)
{
	struct span start = rtf->lexer.rest;
	struct rtf_token word = rtf_next(&rtf->lexer);
	bool is_optional = rtf_is(&word, "*");

	if (is_optional)
		word = rtf_next(&rtf->lexer);
	if (word.kind == RTF_WORD && rtf_read_definitions(rtf, &word)) {
		state->font = rtf_font_numbered(rtf, rtf->default_font);
	} else if (word.kind != RTF_WORD || !rtf_read_destination(rtf, state, &word)) {
		rtf->lexer.rest = start;
		if (is_optional && !rtf_is(&word, "cs"))
			rtf_skip_group(&rtf->lexer);
		else
			rtf_read_group(rtf, *state);
	}
}

void rtf_read_group(struct rtf *rtf, struct rtf_state state)
{
	struct rtf_token token = { RTF_OPEN };

	if (++rtf->depth > HTML_MAX_DEPTH)
		transcript_fail(rtf->t, ERROR_UPSTREAM,
				"the document's groups nest deeper than the limit of %d",
				HTML_MAX_DEPTH);
	while (token.kind != RTF_CLOSE && token.kind != RTF_END && transcript_is_sound(rtf->t)) {
		token = rtf_next(&rtf->lexer);
		if (token.kind == RTF_BYTES) {
			take_bytes(rtf, &state, token.text);
		} else if (rtf_is(&token, "u")) {
			take_unicode(rtf, &state, token.number);
		} else {
			flush_text(rtf, &state);
			rtf->chars_to_skip = 0;
			if (token.kind == RTF_WORD)
				take_word(rtf, &state, &token);
			else if (token.kind == RTF_OPEN)
				open_group(rtf, &state);
		}
	}
	rtf->is_cut |= token.kind == RTF_END;
	if (rtf->depth-- == state.story->group_depth)
		rtf_end_story(rtf, &state);
}

void rtf_collect(struct rtf *rtf, struct rtf_state state, struct buf *out)
{
	state.collected = out;
	state.is_mute = false;
	rtf_read_group(rtf, state);
}

void rtf_read(struct transcript *t, struct span body)
{
	struct rtf rtf = { t, { span_trim(utf8_skip_bom(body)) } };

	if (!span_starts(rtf.lexer.rest, "{\\rtf")) {
		transcript_fail(t, ERROR_VALIDATION, "this is not RTF, which starts with {\\rtf");
		return;
	}
	t->usual_size = USUAL_HALF_POINTS;
	/* Programs that patch RTF close its outermost group too early, and go on. */
	rtf_next(&rtf.lexer);
	do
		rtf_read_story(&rtf, (struct rtf_state){ .stand_in_chars = 1 }, t->tree.body);
	while (span_find(span_first(rtf.lexer.rest, KIB), "\\par") && transcript_is_sound(t));
	margins_finish(t);
	t->omitted[OMITTED_PARTS] += rtf.is_cut;
	arena_release(&rtf.arena);
	span_map_release(&rtf.definitions);
	buf_release(&rtf.bytes);
	buf_release(&rtf.text);
	buf_release(&rtf.comment_author);
}
