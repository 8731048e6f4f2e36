/* Class names that frameworks, highlighters and site generators have given a fixed meaning. */
#include "extract/common/text.h"
#include "extract/marks/hints.h"

static const struct {
	unsigned hints;
	const char *names;
} meanings[] = {
	{ HINT_HIDDEN_CLASS, "hidden hide d-none is-hidden u-hidden invisible display-none" },
	{ HINT_FOR_SPEECH, "sr-only visually-hidden visuallyhidden screen-reader-text "
			   "screen-reader-only element-invisible show-for-sr u-visually-hidden" },
	{ HINT_FURNITURE,
	  "material-icons material-icons-outlined material-symbols-outlined "
	  "material-symbols-rounded mw-editsection mw-cite-backlink copybutton "
	  "copy-button copy-code-button copybtn MathJax_Preview viewcode-link "
	  "line-numbers-rows footnote-backref footnote-back reversefootnote backrefs" },
	{ HINT_GUTTER,
	  "lineno linenos linenodiv line-number line-numbers linenumber line-num ln lnt "
	  "gutter rouge-gutter blob-num hljs-ln-numbers crayon-nums code-line-number "
	  "line-no line-nr linenum lineNumber select-none" },
	{ HINT_CODE, "hljs prettyprint whitespace-pre cm-content CodeMirror-code" },
	{ HINT_TEX, "math arithmatex latex tex mathjax-latex math-container" },
	{ HINT_RENDERED_MATH, "katex-html MathJax MathJax_Display MathJax_CHTML MathJax_SVG "
			      "MathJax_SVG_Display MJXc-display" },
	{ HINT_TAB_LIST, "tabbed-labels nav-tabs" },
	{ HINT_TAB_PANEL, "tabbed-block tab-pane tab-panel tabpanel" },
	{ HINT_SPACED, "flex inline-flex d-flex grid" },
	{ HINT_APART, "block d-block badge" },
};

static struct span_map known;
/* By a name's first byte, a bit for each length that occurs: most names need no lookup. */
static uint32_t known_lengths[256];

void class_hints_init(void)
{
	if (known.count)
		return;
	FOR_EACH(meaning, meanings) {
		for (struct span rest = span_of(meaning->names), name; next_word(&rest, &name);) {
			*span_map_add(&known, name) = meaning->hints;
			known_lengths[(unsigned char)name.data[0]] |= UINT32_C(1) << name.len;
		}
	}
}

unsigned class_hints(struct span classes, const struct sheet *sheet)
{
	unsigned hints = 0;

	for (struct span name; next_word(&classes, &name);) {
		if (name.len < 32 && known_lengths[(unsigned char)name.data[0]] >> name.len & 1)
			hints |= (unsigned)span_map_get(&known, name);
		if (sheet->classes.count && sheet_hides(&sheet->classes, name))
			hints |= HINT_HIDDEN_BY_SHEET;
	}
	return hints;
}

/* As "md:block" and "d-lg-flex" do. */
bool classes_show_on_wide_screens(struct span classes)
{
	for (struct span name; next_word(&classes, &name);) {
		bool is_conditional = memchr(name.data, ':', name.len) ||
				      text_mentions(name, "-sm- -md- -lg- -xl-");

		if (is_conditional &&
		    !text_mentions(name, "hover focus print dark: max- invisible") &&
		    text_mentions(name, "block flex grid inline table contents visible"))
			return true;
	}
	return false;
}
