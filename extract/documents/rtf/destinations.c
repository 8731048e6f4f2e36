/* Groups whose text is not simply that of the paragraph: fields, notes, shapes and equations. */
#include "base/alloc.h"
#include "extract/documents/common/fields.h"
#include "extract/documents/common/margins.h"
#include "extract/documents/common/omml.h"
#include "extract/documents/rtf/reader.h"

/* Passed over, though they lack the mark that says so. */
#define UNREAD                                                                                     \
	"nonshppict shprslt "                                                                      \
	"nonesttables xe tc txe operator keywords comment doccomm company manager category "       \
	"mmathPict"
#define MARGINS "header headerf headerl headerr footer footerf footerl footerr"
/* Read as any group is, though they have that mark. */
#define READ_THROUGH "shppict shpinst picprop ud do"

/* OMML's elements, which RTF names with an "m" before them. */
#define MATH_ELEMENTS                                                                              \
	"oMath oMathPara r f num den rad deg e sSup sSub sSubSup sPre sub sup nary d func fName "  \
	"m mr eqArr acc bar groupChr limLow limUpp lim box borderBox phant fPr radPr naryPr dPr "  \
	"accPr barPr groupChrPr"
#define MATH_PROPERTIES "chr begChr endChr sepChr degHide pos type"

/* Two of a form field's types, and the result that stands for its default. */
enum { FORM_BOX = 1, FORM_LIST = 2, FORM_UNSET = 25 };

static void read_field(struct rtf *rtf, struct rtf_state state)
{
	AUTO(buf) struct buf instruction = { 0 };
	AUTO_FREE char *address = NULL;

	state.instruction = &instruction;
	state.address = &address;
	rtf_read_group(rtf, state);
}

static void read_instruction(struct rtf *rtf, const struct rtf_state *state)
{
	rtf_collect(rtf, *state, state->instruction);
	if (state->is_in_margin && field_is_page_number(buf_span(state->instruction)))
		margins_mark_page_number(rtf->t, rtf_line(rtf, state->story));
	if (!*state->address)
		*state->address = field_address(buf_span(state->instruction));
}

static void read_result(struct rtf *rtf, struct rtf_state state)
{
	if (state.address && *state.address)
		state.run.link = span_of(*state.address);
	state.instruction = NULL;
	state.address = NULL;
	rtf_read_group(rtf, state);
}

static void read_fact(struct rtf *rtf, const struct rtf_state *state, char **fact)
{
	AUTO(buf) struct buf text = { 0 };

	rtf_collect(rtf, *state, &text);
	fact_offer(fact, buf_span(&text));
}

/* Of a shape's properties, only its description is text. */
static void read_property(struct rtf *rtf, struct rtf_state state)
{
	AUTO(buf) struct buf text = { 0 };
	struct rtf_lexer ahead = rtf->lexer;

	rtf_next(&ahead);
	rtf_next(&ahead);
	if (!span_equals(rtf_next(&ahead).text, "wzDescription")) {
		rtf_skip_group(&rtf->lexer);
		return;
	}
	rtf_collect(rtf, state, &text);
	transcript_add_picture(rtf->t, rtf_line(rtf, state.story),
			       span_after(buf_span(&text), strlen("wzDescription")));
}

/* `field` is at the start of a drop-down list's group, which has just been passed over. */
static void add_chosen_entry(struct rtf *rtf, const struct rtf_state *state, struct rtf_lexer field,
			     int64_t chosen)
{
	struct rtf_lexer after = rtf->lexer;

	field.rest.len -= after.rest.len;
	while (field.rest.len) {
		struct rtf_token token = rtf_next(&field);

		if (rtf_is(&token, "ffl") && chosen-- == 0) {
			AUTO(buf) struct buf text = { 0 };

			rtf->is_in_entry = true;
			rtf->lexer = field;
			rtf_collect(rtf, *state, &text);
			rtf->lexer = after;
			rtf->is_in_entry = false;
			transcript_add_run(rtf->t, rtf_line(rtf, state->story), buf_span(&text),
					   &state->run);
			return;
		}
	}
}

/* A box and a drop-down list have no result in the text. */
static void read_form_field(struct rtf *rtf, const struct rtf_state *state)
{
	struct rtf_lexer start = rtf->lexer, ahead = start;
	int64_t type = 0, result = FORM_UNSET, usual = 0;

	rtf_skip_group(&rtf->lexer);
	while (ahead.rest.len > rtf->lexer.rest.len) {
		struct rtf_token token = rtf_next(&ahead);

		type = rtf_is(&token, "fftype") ? token.number : type;
		result = rtf_is(&token, "ffres") ? token.number : result;
		usual = rtf_is(&token, "ffdefres") ? token.number : usual;
	}
	result = result == FORM_UNSET ? usual : result;
	if (type == FORM_LIST && !rtf->is_in_entry)
		add_chosen_entry(rtf, state, start, result);
	else if (type == FORM_BOX && !state->is_deleted)
		transcript_add_run(rtf->t, rtf_line(rtf, state->story),
				   result ? SPAN("☒") : SPAN("☐"), &state->run);
}

static struct node *add_math_element(struct rtf *rtf, struct node *parent, struct span name)
{
	struct node *element = tree_new_element(&rtf->t->tree, TAG_UNKNOWN, 1);
	AUTO_FREE char *full = xasprintf("m:%.*s>", SPAN_ARGS(name));

	transcript_spend(rtf->t, 1, 0);
	element->data = arena_string(&rtf->arena, span_of(full));
	if (parent)
		node_insert(parent, element, NULL);
	return element;
}

void rtf_add_math_text(struct rtf *rtf, const struct rtf_state *state, struct span text)
{
	struct node *run = add_math_element(rtf, state->math, SPAN("r"));

	if (state->is_plain_math)
		add_math_element(rtf, add_math_element(rtf, run, SPAN("rPr")), SPAN("nor"));
	transcript_add_text(rtf->t, add_math_element(rtf, run, SPAN("t")), text);
}

static bool read_math(struct rtf *rtf, struct rtf_state state, struct span name)
{
	AUTO(buf) struct buf value = { 0 };
	struct node *outer = state.math;

	if (outer && span_is_among(name, MATH_PROPERTIES)) {
		rtf_collect(rtf, state, &value);
		transcript_set(rtf->t, add_math_element(rtf, outer, name), "val", buf_span(&value));
	} else if (outer && span_ends(name, "Pr") && !span_is_among(name, MATH_ELEMENTS)) {
		rtf_skip_group(&rtf->lexer);
	} else if (span_is_among(name, outer ? MATH_ELEMENTS : "oMath oMathPara")) {
		/* Text makes its own run. */
		if (!span_equals(name, "r"))
			state.math = add_math_element(rtf, outer, name);
		rtf_read_group(rtf, state);
		if (!outer)
			omml_add(rtf->t, rtf_line(rtf, state.story), state.math);
	} else {
		return false;
	}
	return true;
}

/* Those that add something to the paragraph. */
static bool read_insertion(struct rtf *rtf, const struct rtf_state *state,
			   const struct rtf_token *word)
{
	struct rtf_story *story = state->story;

	if (rtf_is(word, "footnote")) {
		rtf_read_story(rtf, *state, transcript_add_note(rtf->t, rtf_line(rtf, story)));
	} else if (rtf_is(word, "annotation")) {
		rtf_read_story(rtf, *state,
			       transcript_add_comment(rtf->t, rtf_line(rtf, story),
						      buf_span(&rtf->comment_author)));
	} else if (rtf_is(word, "shptxt") || rtf_is(word, "dptxbxtext")) {
		rtf_read_story(rtf, *state, rtf_floating(rtf, story));
	} else if (rtf_is(word, "listtext") || rtf_is(word, "pntext")) {
		buf_set_len(&story->label, 0);
		story->has_label = rtf->spells_labels = true;
		rtf_collect(rtf, *state, &story->label);
	} else if (rtf_is(word, "sp")) {
		read_property(rtf, *state);
	} else {
		return span_starts(word->text, "m") &&
		       read_math(rtf, *state, span_after(word->text, 1));
	}
	return true;
}

bool rtf_read_destination(struct rtf *rtf, const struct rtf_state *state,
			  const struct rtf_token *word)
{
	struct document *doc = rtf->t->doc;
	struct rtf_state inner = *state;
	bool is_shown = !state->is_deleted && !state->run.is_hidden;

	if (span_is_among(word->text, UNREAD) || (!is_shown && rtf_is(word, "footnote"))) {
		rtf_skip_group(&rtf->lexer);
	} else if (span_is_among(word->text, MARGINS)) {
		inner.is_in_margin = true;
		rtf_read_story(rtf, inner,
			       span_starts(word->text, "header") ? rtf->t->headers
								 : rtf->t->footers);
	} else if (rtf_is(word, "objdata")) {
		rtf->t->omitted[OMITTED_OBJECTS]++;
		rtf_skip_group(&rtf->lexer);
	} else if (rtf_is(word, "field")) {
		read_field(rtf, *state);
	} else if (rtf_is(word, "fldinst") && state->instruction) {
		read_instruction(rtf, state);
	} else if (rtf_is(word, "formfield")) {
		read_form_field(rtf, state);
	} else if (rtf_is(word, "fldrslt")) {
		read_result(rtf, *state);
	} else if (span_is_among(word->text, "title author subject")) {
		read_fact(rtf, state,
			  rtf_is(word, "title")	   ? &doc->title
			  : rtf_is(word, "author") ? &doc->author
						   : &doc->description);
	} else if (rtf_is(word, "atnauthor")) {
		buf_set_len(&rtf->comment_author, 0);
		rtf_collect(rtf, *state, &rtf->comment_author);
	} else if (span_is_among(word->text, "pict upr info")) {
		inner.is_mute = true;
		rtf_read_group(rtf, inner);
	} else if (span_is_among(word->text, READ_THROUGH) || rtf_is(word, "nesttableprops")) {
		inner.defines_nested_row = rtf_is(word, "nesttableprops");
		inner.is_mute &= !rtf_is(word, "ud");
		rtf_read_group(rtf, inner);
	} else {
		return is_shown && !state->collected && read_insertion(rtf, state, word);
	}
	return true;
}
