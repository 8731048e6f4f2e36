#include "extract/documents/common/omml.h"

#include "base/utf8.h"
#include "extract/documents/common/markup.h"

/* Elements whose arguments become the children of one MathML element, in this order. */
static const struct {
	const char *omml, *mathml, *arguments[3];
} layouts[] = {
	{ "m:f", "mfrac>", { "m:num", "m:den" } },
	{ "m:sSup", "msup>", { "m:e", "m:sup" } },
	{ "m:sSub", "msub>", { "m:e", "m:sub" } },
	{ "m:sSubSup", "msubsup>", { "m:e", "m:sub", "m:sup" } },
	{ "m:limLow", "munder>", { "m:e", "m:lim" } },
	{ "m:limUpp", "mover>", { "m:e", "m:lim" } },
	{ "m:borderBox", "menclose>", { "m:e" } },
	{ "m:phant", "mphantom>", { "m:e" } },
};

/* Word's accents are combining characters, and MathML's stand alone. */
static const char *const accents[][2] = { { "\u0302", "^" }, { "\u0303", "~" }, { "\u0304", "¯" },
					  { "\u0305", "¯" }, { "\u0307", "˙" }, { "\u0308", "¨" },
					  { "\u20D7", "→" }, { "\u0301", "´" }, { "\u030C", "ˇ" } };

static void add_children(struct transcript *t, struct node *parent, const struct node *element);

/* node_name() reads a name up to its ">". */
static struct node *add_element(struct transcript *t, struct node *parent, const char *name)
{
	struct node *element = transcript_add(t, parent, TAG_UNKNOWN);

	element->data = name;
	element->flags = NODE_FOREIGN;
	return element;
}

static void add_token(struct transcript *t, struct node *parent, const char *name, struct span text)
{
	struct node *token = add_element(t, parent, name);

	token->flags |= NODE_HOLDS_HTML;
	transcript_add_text(t, token, text);
}

static void add_argument(struct transcript *t, struct node *parent, const struct node *argument)
{
	struct node *row = add_element(t, parent, "mrow>");

	add_children(t, row, argument);
	if (row->first_child && !row->first_child->next) {
		node_move_children(parent, row, row);
		node_detach(row);
	}
}

static size_t count_while(struct span text, bool (*test)(int))
{
	size_t len = 0;

	while (len < text.len && test(text.data[len]))
		len++;
	return len;
}

static void add_run(struct transcript *t, struct node *parent, const struct node *run)
{
	bool is_upright =
		span_equals(xml_value(run, "m:rPr/m:sty"), "p") || xml_is(run->parent, "m:fName");

	FOR_EACH_NAMED(piece, run, "m:t") {
		struct span text = xml_text(piece);

		if (xml_is_on(run, "m:rPr/m:nor")) {
			add_token(t, parent, "mtext>", text);
			continue;
		}
		while (text.len && transcript_is_sound(t)) {
			size_t figures = count_while(text, ascii_is_digit);
			size_t letters = is_upright ? count_while(text, ascii_is_alpha) : 0;
			size_t len = figures ?: letters ?: utf8_first(text, 1).len;
			bool is_sign = len == 1 && !ascii_is_alnum(text.data[0]);

			/* An ampersand marks where the rows of an array line up. */
			if (text.data[0] != '&' || !xml_is(run->parent->parent, "m:eqArr"))
				add_token(t, parent,
					  figures   ? "mn>"
					  : is_sign ? "mo>"
						    : "mi>",
					  span_first(text, len));
			text = span_after(text, len);
		}
	}
}

static struct span sign_at(const struct node *element, const char *path, const char *usual)
{
	struct span own = xml_value(element, path);

	return own.data ? utf8_first(own, 1) : span_of(usual);
}

static bool has_content(const struct node *argument)
{
	return xml_find(argument, "m:t") && span_trim(xml_text(xml_find(argument, "m:t"))).len;
}

static void add_operator(struct transcript *t, struct node *parent, const struct node *nary)
{
	const struct node *lower = xml_at(nary, "m:sub"), *upper = xml_at(nary, "m:sup");
	bool has_lower = has_content(lower), has_upper = has_content(upper);
	struct node *limits = add_element(t, parent,
					  has_lower   ? has_upper ? "msubsup>" : "msub>"
					  : has_upper ? "msup>"
						      : "mrow>");

	add_token(t, limits, "mo>", sign_at(nary, "m:naryPr/m:chr", "∫"));
	if (has_lower)
		add_argument(t, limits, lower);
	if (has_upper)
		add_argument(t, limits, upper);
	add_argument(t, parent, xml_at(nary, "m:e"));
}

static void add_delimited(struct transcript *t, struct node *parent, const struct node *element)
{
	struct node *row = add_element(t, parent, "mrow>");
	struct span separator = sign_at(element, "m:dPr/m:sepChr", "|");
	bool is_first = true;

	add_token(t, row, "mo>", sign_at(element, "m:dPr/m:begChr", "("));
	FOR_EACH_NAMED(argument, element, "m:e") {
		if (!TAKE(is_first))
			add_token(t, row, "mo>", separator);
		add_argument(t, row, argument);
	}
	add_token(t, row, "mo>", sign_at(element, "m:dPr/m:endChr", ")"));
}

static void add_marked(struct transcript *t, struct node *parent, const struct node *element,
		       bool is_above, struct span mark)
{
	struct node *marked = add_element(t, parent, is_above ? "mover>" : "munder>");

	FOR_EACH(accent, accents)
		if (span_equals(mark, (*accent)[0]))
			mark = span_of((*accent)[1]);
	add_argument(t, marked, xml_at(element, "m:e"));
	add_token(t, marked, "mo>", mark);
}

static void add_root(struct transcript *t, struct node *parent, const struct node *radical)
{
	const struct node *degree = xml_at(radical, "m:deg");
	bool has_degree = has_content(degree) && !xml_is_on(radical, "m:radPr/m:degHide");
	struct node *root = add_element(t, parent, has_degree ? "mroot>" : "msqrt>");

	add_argument(t, root, xml_at(radical, "m:e"));
	if (has_degree)
		add_argument(t, root, degree);
}

static void add_prescripts(struct transcript *t, struct node *parent, const struct node *element)
{
	struct node *scripts = add_element(t, parent, "msubsup>");

	add_element(t, scripts, "mrow>");
	add_argument(t, scripts, xml_at(element, "m:sub"));
	add_argument(t, scripts, xml_at(element, "m:sup"));
	add_argument(t, parent, xml_at(element, "m:e"));
}

static void add_matrix(struct transcript *t, struct node *parent, const struct node *element)
{
	struct node *table = add_element(t, parent, "mtable>");

	FOR_EACH_NAMED(row, element, "m:mr") {
		struct node *line = add_element(t, table, "mtr>");

		FOR_EACH_NAMED(cell, row, "m:e")
			add_children(t, add_element(t, line, "mtd>"), cell);
	}
	FOR_EACH_NAMED(row, element, "m:e")
		add_children(t, add_element(t, add_element(t, table, "mtr>"), "mtd>"), row);
}

/* A fraction without a bar, as in a binomial coefficient, is no quotient. */
static void add_stack(struct transcript *t, struct node *parent, const struct node *fraction)
{
	struct node *table = add_element(t, parent, "mtable>");

	FOR_EACH_ELEMENT(row, fraction)
		if (xml_is_among(row, "m:num m:den"))
			add_children(t, add_element(t, add_element(t, table, "mtr>"), "mtd>"), row);
}

static bool add_layout(struct transcript *t, struct node *parent, const struct node *element)
{
	FOR_EACH(layout, layouts) {
		if (!xml_is(element, layout->omml))
			continue;

		struct node *made = add_element(t, parent, layout->mathml);

		FOR_EACH(name, layout->arguments)
			if (*name)
				add_argument(t, made, xml_at(element, *name));
		return true;
	}
	return false;
}

static void add_node(struct transcript *t, struct node *parent, const struct node *node)
{
	if (xml_is(node, "m:r"))
		add_run(t, parent, node);
	else if (xml_is(node, "w:t"))
		add_token(t, parent, "mtext>", xml_text(node));
	else if (xml_is(node, "m:nary"))
		add_operator(t, parent, node);
	else if (xml_is(node, "m:d"))
		add_delimited(t, parent, node);
	else if (xml_is(node, "m:rad"))
		add_root(t, parent, node);
	else if (xml_is(node, "m:sPre"))
		add_prescripts(t, parent, node);
	else if (xml_is_among(node, "m:m m:eqArr"))
		add_matrix(t, parent, node);
	else if (xml_is(node, "m:acc"))
		add_marked(t, parent, node, true, sign_at(node, "m:accPr/m:chr", "^"));
	else if (xml_is(node, "m:bar"))
		add_marked(t, parent, node, span_equals(xml_value(node, "m:barPr/m:pos"), "top"),
			   SPAN("¯"));
	else if (xml_is(node, "m:groupChr"))
		add_marked(t, parent, node,
			   span_equals(xml_value(node, "m:groupChrPr/m:pos"), "top"),
			   sign_at(node, "m:groupChrPr/m:chr", "⏟"));
	else if (span_equals(xml_value(node, "m:fPr/m:type"), "noBar"))
		add_stack(t, parent, node);
	else if (!xml_is_among(node, "w:del w:moveFrom") && !add_layout(t, parent, node))
		add_children(t, parent, node);
}

static void add_children(struct transcript *t, struct node *parent, const struct node *element)
{
	FOR_EACH_ELEMENT(child, element)
		if (transcript_is_sound(t))
			add_node(t, parent, child);
}

static void add_formula(struct transcript *t, struct node *parent, const struct node *formula,
			struct span display)
{
	struct node *math = transcript_add_with(t, parent, TAG_MATH, "display", display);

	math->flags = NODE_FOREIGN;
	add_children(t, math, formula);
}

void omml_add(struct transcript *t, struct node *parent, const struct node *math)
{
	if (xml_is(math, "m:oMath"))
		add_formula(t, parent, math, SPAN("inline"));
	else
		FOR_EACH_NAMED(formula, math, "m:oMath")
			add_formula(t, parent, formula, SPAN("block"));
}
