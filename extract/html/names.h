/* The tags and attributes that ketch knows by number, and what HTML says of each tag. */
#pragma once

#include "base/span.h"

enum tag_trait {
	IS_BLOCK = 1 << 0,	/* a browser starts a new line for it */
	IS_VOID = 1 << 1,	/* has no end tag */
	IS_SPECIAL = 1 << 2,	/* a stray inline end tag cannot close it */
	IS_SCOPE = 1 << 3,	/* nor can a stray block end tag */
	IS_FORMATTING = 1 << 4, /* reopened in the next block if left open */
	IS_MARKER = 1 << 5,	/* open formatting does not reach into it */
	IS_HEADING = 1 << 6,
	IS_TABLE_PART = 1 << 7,
	IS_RAW_TEXT = 1 << 8, /* holds text and no markup */
	IN_HEAD = 1 << 9,     /* does not start the body */
	ENDS_P = 1 << 10,
	ENDS_FOREIGN = 1 << 11, /* shows that an svg or math element was left open */
	ENDS_BY_ITSELF = 1 << 12,
	IS_PREFORMATTED = 1 << 13,
};

#define AS_BOX (IS_BLOCK | IS_SPECIAL | ENDS_P)
#define AS_EMPTY (IS_VOID | IS_SPECIAL)
#define AS_HEADING (AS_BOX | IS_HEADING | ENDS_FOREIGN)
#define AS_STYLING (IS_FORMATTING | ENDS_FOREIGN)
#define AS_RAW (IS_RAW_TEXT | IS_SPECIAL)
#define AS_GRID (IS_BLOCK | IS_SPECIAL | IS_TABLE_PART)
#define AS_ISLAND (IS_SPECIAL | IS_SCOPE | IS_MARKER)

/* clang-format off */
#define HTML_TAGS(X) \
	X(A, "a", IS_FORMATTING) \
	X(ABBR, "abbr", 0) \
	X(ADDRESS, "address", AS_BOX) \
	X(APPLET, "applet", AS_ISLAND) \
	X(AREA, "area", AS_EMPTY) \
	X(ARTICLE, "article", AS_BOX) \
	X(ASIDE, "aside", AS_BOX) \
	X(AUDIO, "audio", 0) \
	X(B, "b", AS_STYLING) \
	X(BASE, "base", AS_EMPTY | IN_HEAD) \
	X(BASEFONT, "basefont", AS_EMPTY | IN_HEAD) \
	X(BGSOUND, "bgsound", AS_EMPTY | IN_HEAD) \
	X(BIG, "big", AS_STYLING) \
	X(BLOCKQUOTE, "blockquote", AS_BOX | ENDS_FOREIGN) \
	X(BODY, "body", IS_BLOCK | IS_SPECIAL | ENDS_FOREIGN) \
	X(BR, "br", AS_EMPTY | ENDS_FOREIGN) \
	X(BUTTON, "button", IS_SPECIAL) \
	X(CANVAS, "canvas", 0) \
	X(CAPTION, "caption", AS_GRID | AS_ISLAND) \
	X(CENTER, "center", AS_BOX | ENDS_FOREIGN) \
	X(CITE, "cite", 0) \
	X(CODE, "code", AS_STYLING) \
	X(COL, "col", AS_GRID | IS_VOID) \
	X(COLGROUP, "colgroup", AS_GRID) \
	X(DATALIST, "datalist", 0) \
	X(DD, "dd", AS_BOX | ENDS_FOREIGN | ENDS_BY_ITSELF) \
	X(DEL, "del", 0) \
	X(DETAILS, "details", AS_BOX) \
	X(DFN, "dfn", 0) \
	X(DIALOG, "dialog", IS_BLOCK | ENDS_P) \
	X(DIR, "dir", AS_BOX) \
	X(DIV, "div", AS_BOX | ENDS_FOREIGN) \
	X(DL, "dl", AS_BOX | ENDS_FOREIGN) \
	X(DT, "dt", AS_BOX | ENDS_FOREIGN | ENDS_BY_ITSELF) \
	X(EM, "em", AS_STYLING) \
	X(EMBED, "embed", AS_EMPTY | ENDS_FOREIGN) \
	X(FIELDSET, "fieldset", AS_BOX) \
	X(FIGCAPTION, "figcaption", AS_BOX) \
	X(FIGURE, "figure", AS_BOX) \
	X(FONT, "font", IS_FORMATTING) \
	X(FOOTER, "footer", AS_BOX) \
	X(FORM, "form", AS_BOX) \
	X(FRAME, "frame", AS_EMPTY) \
	X(H1, "h1", AS_HEADING) \
	X(H2, "h2", AS_HEADING) \
	X(H3, "h3", AS_HEADING) \
	X(H4, "h4", AS_HEADING) \
	X(H5, "h5", AS_HEADING) \
	X(H6, "h6", AS_HEADING) \
	X(HEAD, "head", IS_BLOCK | IS_SPECIAL | IN_HEAD | ENDS_FOREIGN) \
	X(HEADER, "header", AS_BOX) \
	X(HGROUP, "hgroup", AS_BOX) \
	X(HR, "hr", AS_BOX | IS_VOID | ENDS_FOREIGN) \
	X(HTML, "html", IS_BLOCK | IS_SPECIAL | IS_SCOPE | IN_HEAD) \
	X(I, "i", AS_STYLING) \
	X(IFRAME, "iframe", AS_RAW) \
	X(IMAGE, "image", AS_EMPTY) \
	X(IMG, "img", AS_EMPTY | ENDS_FOREIGN) \
	X(INPUT, "input", AS_EMPTY) \
	X(INS, "ins", 0) \
	X(KBD, "kbd", 0) \
	X(KEYGEN, "keygen", AS_EMPTY) \
	X(LABEL, "label", 0) \
	X(LEGEND, "legend", IS_BLOCK) \
	X(LI, "li", AS_BOX | ENDS_FOREIGN | ENDS_BY_ITSELF) \
	X(LINK, "link", AS_EMPTY | IN_HEAD) \
	X(LISTING, "listing", AS_BOX | IS_PREFORMATTED | ENDS_FOREIGN) \
	X(MAIN, "main", AS_BOX) \
	X(MARK, "mark", 0) \
	X(MARQUEE, "marquee", AS_ISLAND) \
	X(MATH, "math", 0) \
	X(MENU, "menu", AS_BOX | ENDS_FOREIGN) \
	X(META, "meta", AS_EMPTY | IN_HEAD | ENDS_FOREIGN) \
	X(NAV, "nav", AS_BOX) \
	X(NOBR, "nobr", AS_STYLING) \
	X(NOEMBED, "noembed", AS_RAW) \
	X(NOFRAMES, "noframes", AS_RAW | IN_HEAD) \
	X(NOSCRIPT, "noscript", AS_ISLAND | IN_HEAD) \
	X(OBJECT, "object", AS_ISLAND) \
	X(OL, "ol", AS_BOX | ENDS_FOREIGN) \
	X(OPTGROUP, "optgroup", ENDS_BY_ITSELF) \
	X(OPTION, "option", ENDS_BY_ITSELF) \
	X(P, "p", AS_BOX | ENDS_FOREIGN | ENDS_BY_ITSELF) \
	X(PARAM, "param", AS_EMPTY) \
	X(PICTURE, "picture", 0) \
	X(PLAINTEXT, "plaintext", AS_BOX | IS_PREFORMATTED | AS_RAW) \
	X(PRE, "pre", AS_BOX | IS_PREFORMATTED | ENDS_FOREIGN) \
	X(Q, "q", 0) \
	X(RB, "rb", ENDS_BY_ITSELF) \
	X(RP, "rp", ENDS_BY_ITSELF) \
	X(RT, "rt", ENDS_BY_ITSELF) \
	X(RUBY, "ruby", ENDS_FOREIGN) \
	X(S, "s", AS_STYLING) \
	X(SAMP, "samp", 0) \
	X(SCRIPT, "script", AS_RAW | IN_HEAD) \
	X(SEARCH, "search", AS_BOX) \
	X(SECTION, "section", AS_BOX) \
	X(SELECT, "select", IS_SPECIAL | IS_SCOPE) \
	X(SMALL, "small", AS_STYLING) \
	X(SOURCE, "source", AS_EMPTY) \
	X(SPAN, "span", ENDS_FOREIGN) \
	X(STRIKE, "strike", AS_STYLING) \
	X(STRONG, "strong", AS_STYLING) \
	X(STYLE, "style", AS_RAW | IN_HEAD) \
	X(SUB, "sub", ENDS_FOREIGN) \
	X(SUMMARY, "summary", AS_BOX) \
	X(SUP, "sup", ENDS_FOREIGN) \
	X(SVG, "svg", 0) \
	X(TABLE, "table", AS_BOX | IS_SCOPE | ENDS_FOREIGN) \
	X(TBODY, "tbody", AS_GRID) \
	X(TD, "td", AS_GRID | AS_ISLAND) \
	X(TEMPLATE, "template", AS_ISLAND | IN_HEAD) \
	X(TEXTAREA, "textarea", AS_RAW) \
	X(TFOOT, "tfoot", AS_GRID) \
	X(TH, "th", AS_GRID | AS_ISLAND) \
	X(THEAD, "thead", AS_GRID) \
	X(TIME, "time", 0) \
	X(TITLE, "title", AS_RAW | IN_HEAD) \
	X(TR, "tr", AS_GRID) \
	X(TRACK, "track", AS_EMPTY) \
	X(TT, "tt", AS_STYLING) \
	X(U, "u", AS_STYLING) \
	X(UL, "ul", AS_BOX | ENDS_FOREIGN) \
	X(VAR, "var", ENDS_FOREIGN) \
	X(VIDEO, "video", 0) \
	X(WBR, "wbr", AS_EMPTY) \
	X(XMP, "xmp", AS_BOX | IS_PREFORMATTED | AS_RAW)

#define HTML_ATTRIBUTES(X) \
	X(ALT, "alt") \
	X(ARIA_CONTROLS, "aria-controls") \
	X(ARIA_EXPANDED, "aria-expanded") \
	X(ARIA_HIDDEN, "aria-hidden") \
	X(ARIA_LABEL, "aria-label") \
	X(ARIA_LABELLEDBY, "aria-labelledby") \
	X(CLASS, "class") \
	X(COLSPAN, "colspan") \
	X(CONTENT, "content") \
	X(DATA_CFEMAIL, "data-cfemail") \
	X(HEIGHT, "height") \
	X(HIDDEN, "hidden") \
	X(HREF, "href") \
	X(ID, "id") \
	X(ITEMPROP, "itemprop") \
	X(ITEMTYPE, "itemtype") \
	X(LANG, "lang") \
	X(NAME, "name") \
	X(PROPERTY, "property") \
	X(REL, "rel") \
	X(ROLE, "role") \
	X(ROWSPAN, "rowspan") \
	X(SRC, "src") \
	X(START, "start") \
	X(STYLE, "style") \
	X(TITLE, "title") \
	X(TYPE, "type") \
	X(WIDTH, "width")

enum tag {
	TAG_UNKNOWN, /* also all that lies inside svg and math; see node_name() */
	TAG_TEXT,
#define X(id, name, traits) TAG_##id,
	HTML_TAGS(X)
#undef X
	TAG_COUNT
};

enum attribute_id {
	ATTR_UNKNOWN,
#define X(id, name) ATTR_##id,
	HTML_ATTRIBUTES(X)
#undef X
	ATTR_COUNT
};
/* clang-format on */

extern const uint16_t tag_traits[TAG_COUNT];

/* Builds the tables behind the two lookups. Later calls do nothing. */
void names_init(void);

/* Both ignore case. */
enum tag tag_find(struct span name);
enum attribute_id attribute_find(struct span name);

const char *tag_name(enum tag tag);
