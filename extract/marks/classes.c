/* Class names that frameworks, highlighters and site generators have given a fixed meaning. */
#include "extract/common/text.h"
#include "extract/marks/hints.h"

static const struct {
	uint64_t hints;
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
	{ HINT_SIGNATURE, "member-signature memberSignature type-signature package-signature "
			  "module-signature tsd-signature memname" },
	{ HINT_DIAGRAM, "mermaid" },
	{ HINT_FRAGMENT, "fragment" },
	{ HINT_GRID, "summary-table details-table grid-table table-grid" },
	{ HINT_LIST_OF_PARTS, "blockList blockListLast" },
	{ HINT_FLOATS_RIGHT, "rightside float-right float-end pull-right" },
	{ HINT_EMOJI, "emoji" },
	{ HINT_TEX, "math arithmatex latex tex mathjax-latex math-container" },
	{ HINT_RENDERED_MATH, "katex-html MathJax MathJax_Display MathJax_CHTML MathJax_SVG "
			      "MathJax_SVG_Display MJXc-display" },
	{ HINT_TAB_LIST, "tabbed-labels nav-tabs" },
	{ HINT_TAB_PANEL, "tabbed-block tab-pane tab-panel tabpanel" },
	{ HINT_SPACED, "flex inline-flex d-flex grid" },
	{ HINT_APART, "block d-block badge table-cell d-table-cell" },
	{ HINT_KEEPS_LINES, "whitespace-pre whitespace-pre-wrap whitespace-pre-line text-pre-wrap "
			    "whitespace-break-spaces pre-wrap pre-line" },
	{ HINT_JOINS_LINES, "whitespace-normal" },
	{ HINT_NOTE,
	  "admonition admonitionblock theme-admonition markdown-alert custom-block "
	  "custom-container hint-container starlight-aside callout alert notice notecard "
	  "confluence-information-macro blockquote-tag note tip important warning caution danger "
	  "attention" },
	{ HINT_NOTE,
	  "callout-note callout-info callout-tip callout-important callout-warning "
	  "callout-caution callout-danger alert-info alert-warning alert-danger note-box "
	  "info-box tip-box warning-box deprecated deprecation-block" },
	{ HINT_FLAT_LIST, "ql-indent-1 ql-indent-2 ql-indent-3 ql-indent-4 ql-indent-5 ql-indent-6 "
			  "ql-indent-7 ql-indent-8" },
	{ LOOK_BOLD, "font-bold font-semibold font-extrabold fw-bold font-weight-bold bold" },
	{ LOOK_NOT_BOLD, "font-normal fw-normal font-weight-normal" },
	{ LOOK_ITALIC, "italic fst-italic font-italic" },
	{ LOOK_NOT_ITALIC, "not-italic fst-normal" },
	{ LOOK_STRUCK, "line-through text-decoration-line-through text-line-through strikethrough "
		       "strike-through strike strikeout old-price price-old was-price price-was" },
	{ LOOK_RAISED, "align-super superscript" },
	{ LOOK_LOWERED, "align-sub subscript" },
	{ LOOK_CHANGED, "diff ins del diff-add diff-remove line-add line-remove line-added "
			"line-removed blob-code-addition blob-code-deletion "
			"code-block-diff-add-line code-block-diff-remove-line" },
};

static struct span_map known;
static struct name_filter known_names;

void class_hints_init(void)
{
	if (known.count)
		return;
	FOR_EACH(meaning, meanings) {
		for (struct span rest = span_of(meaning->names), name; next_word(&rest, &name);) {
			*span_map_add(&known, name) |= meaning->hints;
			name_filter_add(&known_names, name);
		}
	}
}

uint64_t class_hints(struct span classes, const struct sheet *sheet)
{
	uint64_t hints = 0;

	for (struct span name; next_word(&classes, &name);) {
		if (name_filter_may_hold(&known_names, name))
			hints |= span_map_get(&known, name);
		if (name_filter_may_hold(&sheet->look_names, name))
			hints |= span_map_get(&sheet->looks, name);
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
