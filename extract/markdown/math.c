/* Formulas, as TeX between dollar signs: the page's own TeX if it has any, else made from MathML.
 */
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/markdown/converter.h"

/* Each "character name" pair stands for \name. Any other character is written as it is. */
static const char commands[] =
	"α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ι iota κ kappa "
	"λ lambda μ mu ν nu ξ xi π pi ρ rho σ sigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi "
	"ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega "
	"× times ÷ div ± pm ∓ mp ⋅ cdot · cdot ∘ circ ≤ le ≥ ge ≠ ne ≈ approx ≡ equiv ∼ sim ∝ propto "
	"∞ infty ∂ partial ∇ nabla ∑ sum ∏ prod ∫ int ∮ oint ∈ in ∉ notin ⊂ subset ⊆ subseteq "
	"∪ cup ∩ cap ∅ emptyset ∀ forall ∃ exists ¬ neg ∧ wedge ∨ vee → to ← leftarrow "
	"⇒ Rightarrow ⇔ Leftrightarrow ↦ mapsto … ldots ⋯ cdots ⟨ langle ⟩ rangle ⊗ otimes ⊕ oplus "
	"ℏ hbar ′ prime \\ backslash ";
static const char accents[] =
	"^ hat ˆ hat ~ tilde ˜ tilde ¯ overline ‾ overline ― overline → vec ⃗ vec "
	"˙ dot ¨ ddot ⏞ overbrace ";
static const char functions[] =
	"sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh log ln exp "
	"lim max min sup inf det dim gcd";

/* Elements that lay out a fixed number of children: each digit stands for that child. */
static const struct {
	const char *name, *pattern;
} layouts[] = {
	{ "mfrac", "\\frac{1}{2}" }, { "mroot", "\\sqrt[2]{1}" },   { "msup", "0^{2}" },
	{ "msub", "0_{2}" },	     { "msubsup", "0_{2}^{3}" },    { "munder", "0_{2}" },
	{ "mover", "0^{2}" },	     { "munderover", "0_{2}^{3}" }, { "semantics", "1" },
	{ "maction", "1" },
};

/* Elements that wrap, and part, any number of children. */
static const struct row {
	const char *name, *before, *between, *after;
} rows[] = {
	{ "msqrt", "\\sqrt{", "", "}" },
	{ "mtable", "\\begin{matrix}", " \\\\ ", "\\end{matrix}" },
	{ "mtr", "", " & ", "" },
	{ "mfenced", "(", ",", ")" },
	{ "menclose", "\\boxed{", "", "}" },
	{ "mphantom", "\\phantom{", "", "}" },
	{ "mspace", "\\ ", "", "" },
};

static struct span look_up(const char *pairs, struct span key)
{
	for (struct span rest = span_of(pairs); rest.len;) {
		struct span character = span_cut(&rest, ' '), name = span_cut(&rest, ' ');

		if (span_same(character, key))
			return name;
	}
	return SPAN("");
}

static void add_characters(struct buf *out, struct span text)
{
	while (text.len) {
		struct span character = utf8_first(text, 1);
		char c = character.data[0];
		struct span name =
			(c & 0x80) || c == '\\' ? look_up(commands, character) : SPAN("");

		if (name.len) {
			buf_addf(out, "\\%.*s ", SPAN_ARGS(name));
		} else {
			buf_add_repeated(out, '\\', strchr("{}%#&_$", c) != NULL);
			buf_add_span(out, span_equals(character, "−") ? SPAN("-") : character);
		}
		text = span_after(text, character.len);
	}
}

static void add_token(struct buf *out, const struct node *token)
{
	AUTO(buf) struct buf raw = { 0 };

	node_add_text(&raw, token);

	bool is_text = node_is_named(token, "mtext") || node_is_named(token, "ms");
	struct span text = is_text ? buf_span(&raw) : span_trim(buf_span(&raw));
	bool is_word = is_text || (text.len > 1 && ascii_is_alpha(text.data[0]) &&
				   ascii_is_alpha(text.data[1]));

	if (!is_text && span_is_among_nocase(text, functions)) {
		buf_addf(out, "\\%.*s ", SPAN_ARGS(text));
		return;
	}
	buf_add_string(out, is_text ? "\\text{" : is_word ? "\\mathrm{" : "");
	add_characters(out, text);
	buf_add_repeated(out, '}', is_word);
}

static const struct node *nth_element(const struct node *parent, int n)
{
	FOR_EACH_CHILD(child, parent)
		if (!node_is_text(child) && --n == 0)
			return child;
	return NULL;
}

static void add_mathml(struct buf *out, const struct node *node);

/* "0" is the first child as the base of a script, in braces unless it is a single token. */
static void add_layout(struct buf *out, const struct node *element, const char *pattern)
{
	for (; *pattern; pattern++) {
		if (!ascii_is_digit(*pattern)) {
			buf_add_char(out, *pattern);
			continue;
		}

		const struct node *child = nth_element(element, MAX(*pattern - '0', 1));
		bool braced = *pattern == '0' && !(child && (child->flags & NODE_HOLDS_HTML));

		buf_add_repeated(out, '{', braced);
		add_mathml(out, child);
		buf_add_repeated(out, '}', braced);
	}
}

static bool add_accent(struct buf *out, const struct node *element)
{
	const struct node *mark = node_is_named(element, "mover") ? nth_element(element, 2) : NULL;
	const struct node *text = mark ? mark->first_child : NULL;
	struct span name = text && node_is_text(text) ? look_up(accents, span_trim(node_text(text)))
						      : SPAN("");

	if (name.len) {
		buf_addf(out, "\\%.*s", SPAN_ARGS(name));
		add_layout(out, element, "{1}");
	}
	return name.len;
}

/* A binomial coefficient is written as a fraction with no bar. */
static bool is_stack(const struct node *element)
{
	struct span rest = span_trim(node_attribute_named(element, "linethickness"));
	bool has_zero = span_starts(rest, "0");

	while (span_starts(rest, "0") || span_starts(rest, "."))
		rest = span_after(rest, 1);
	return has_zero && !(rest.len && ascii_is_digit(rest.data[0])) &&
	       node_is_named(element, "mfrac");
}

/* Adds pairs of a lower and an upper script, from `at` up to an mprescripts or the end. */
static void add_scripts(struct buf *out, const struct node *at)
{
	for (size_t count = 0; at && !node_is_named(at, "mprescripts"); at = node_next_solid(at)) {
		buf_add_string(out, count++ % 2 ? "^{" : "{}_{");
		add_mathml(out, at);
		buf_add_char(out, '}');
	}
}

/* The scripts before the base are written after all else. */
static void add_multiscripts(struct buf *out, const struct node *element)
{
	const struct node *base = node_first_solid(element);

	FOR_EACH_CHILD(child, element) {
		if (node_is_named(child, "mprescripts")) {
			add_scripts(out, node_next_solid(child));
			break;
		}
	}
	add_mathml(out, base);
	add_scripts(out, base ? node_next_solid(base) : NULL);
}

static void add_fence(struct buf *out, const struct node *element, const char *attribute,
		      const char *usual)
{
	struct span own = node_attribute_named(element, attribute);

	if (own.data && node_is_named(element, "mfenced"))
		add_characters(out, own);
	else
		buf_add_string(out, usual);
}

static void add_row(struct buf *out, const struct node *element)
{
	const struct row *row = &(struct row){ "mrow", "", "", "" };
	bool first = true;

	FOR_EACH(each, rows)
		if (node_is_named(element, each->name))
			row = each;
	if (node_is_named(element, "menclose") &&
	    text_mentions(node_attribute_named(element, "notation"), "strike"))
		buf_add_string(out, "\\cancel{");
	else
		add_fence(out, element, "open", row->before);
	FOR_EACH_CHILD(child, element) {
		if (!node_is_text(child) && !TAKE(first))
			buf_add_string(out, row->between);
		add_mathml(out, child);
	}
	add_fence(out, element, "close", row->after);
}

static void add_mathml(struct buf *out, const struct node *node)
{
	if (!node || node_is_omitted(node) || span_starts_nocase(node_name(node), "annotation"))
		return;
	if (node_is_text(node)) {
		add_characters(out, span_trim(node_text(node)));
		return;
	}
	if (node->flags & NODE_HOLDS_HTML) {
		add_token(out, node);
		return;
	}
	if (add_accent(out, node))
		return;
	if (is_stack(node)) {
		add_layout(out, node, "\\begin{matrix}1 \\\\ 2\\end{matrix}");
		return;
	}
	if (node_is_named(node, "mmultiscripts")) {
		add_multiscripts(out, node);
		return;
	}
	FOR_EACH(layout, layouts) {
		if (node_is_named(node, layout->name)) {
			add_layout(out, node, layout->pattern);
			return;
		}
	}
	add_row(out, node);
}

static const struct node *tex_annotation(const struct node *math)
{
	for (const struct node *at = math; at; at = node_walk_shown(at, math))
		if (at->attribute_count && node_is_named(at, "annotation") &&
		    span_is_among_nocase(node_attribute_named(at, "encoding"),
					 "application/x-tex application/x-latex tex latex"))
			return at;
	return NULL;
}

void convert_mathml(struct converter *c, const struct node *math)
{
	const struct node *annotation = tex_annotation(math);
	struct span tex = annotation ? converter_text_of(c, annotation)
				     : node_attribute_named(math, "alttext");

	if (!span_trim(tex).len) {
		buf_set_len(&c->scratch, 0);
		add_mathml(&c->scratch, math);
		tex = buf_span(&c->scratch);
	}
	convert_tex(c, tex, span_equals(node_attribute_named(math, "display"), "block"));
}

/* A "%" comments out the rest of its line, which would be all once the lines are joined. */
static void add_as_one_line(struct buf *out, struct span tex)
{
	AUTO(buf) struct buf joined = { 0 };

	for (struct span line; span_next_line(&tex, &line);) {
		size_t len = 0;

		while (len < line.len && (line.data[len] != '%' || !tex.len))
			len += line.data[len] == '\\' ? 2 : 1;
		buf_add_span(&joined, span_first(line, len));
		buf_add_char(&joined, ' ');
	}
	text_add_line(out, buf_span(&joined));
}

/* To a parser that knows no math, these would start a tag, a link or code. TeX ignores a space. */
static void add_defused(struct buf *out, struct span tex)
{
	for (size_t i = 0; i < tex.len; i++) {
		char c = tex.data[i], next = i + 1 < tex.len ? tex.data[i + 1] : ' ';

		buf_add_span(out, c == '`' ? SPAN("‘") : (struct span){ &c, 1 });
		if ((c == '<' && (ascii_is_alpha(next) || strchr("/!?", next))) ||
		    (c == ']' && next == '('))
			buf_add_char(out, ' ');
	}
}

void convert_tex(struct converter *c, struct span tex, bool display)
{
	AUTO(buf) struct buf line = { 0 };
	AUTO(buf) struct buf markdown = { 0 };

	add_as_one_line(&line, tex);
	tex = buf_span(&line);
	if (span_starts(tex, "{\\displaystyle ") && span_ends(tex, "}"))
		tex = span_trim(
			span_after(span_first(tex, tex.len - 1), strlen("{\\displaystyle")));
	if (!tex.len)
		return;
	buf_add_repeated(&markdown, '$', 1 + display);
	add_defused(&markdown, tex);
	buf_add_repeated(&markdown, '$', 1 + display);
	if (display)
		writer_end_block(c->writer);
	inline_add_literal(c->text, buf_span(&markdown));
	if (display)
		writer_end_block(c->writer);
}

static const struct delimiters {
	const char *open, *close;
	bool display;
} delimiters[] = {
	{ "\\(", "\\)", false }, { "\\[", "\\]", true }, { "$$", "$$", true }, { "$", "$", false }
};

/* If a formula starts `text`, writes `plain` and then the formula, and returns its length. */
static size_t convert_leading_tex(struct converter *c, struct span plain, struct span text,
				  bool *unclosed)
{
	for (size_t i = 0; i < LENGTH(delimiters); i++) {
		const struct delimiters *pair = &delimiters[i];
		struct span tex = span_after(text, strlen(pair->open));

		if (unclosed[i] || !span_starts(text, pair->open))
			continue;

		const char *close = span_find(tex, pair->close);

		if ((unclosed[i] = !close))
			return 0;
		tex.len = (size_t)(close - tex.data);
		if (strcmp(pair->open, "$") == 0 &&
		    !text_is_formula(tex, span_after(text, tex.len + 2)))
			return 0;
		inline_add_text(c->text, plain);
		convert_tex(c, tex, pair->display);
		return strlen(pair->open) + tex.len + strlen(pair->close);
	}
	return 0;
}

void convert_text_with_tex(struct converter *c, struct span text)
{
	bool unclosed[LENGTH(delimiters)] = { 0 };
	size_t at = 0;

	if (span_starts(span_trim(text), "\\begin{") && span_ends(span_trim(text), "}")) {
		convert_tex(c, text, true);
		return;
	}
	while (at < text.len) {
		size_t len = text.data[at] == '\\' || text.data[at] == '$'
				     ? convert_leading_tex(c, span_first(text, at),
							   span_after(text, at), unclosed)
				     : 0;

		text = span_after(text, len ? at + len : 0);
		at = len ? 0 : at + 1;
	}
	inline_add_text(c->text, text);
}
