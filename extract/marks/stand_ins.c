/* Elements that a script or a style sheet turns into something else. */
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/marks/marker.h"

/* How far above a formula's drawing its source is looked for. */
#define SOURCE_ANCESTORS 3

static const struct {
	const char *name;
	enum tag tag;
} amp_elements[] = {
	{ "amp-img", TAG_IMG },	    { "amp-anim", TAG_IMG },	{ "amp-iframe", TAG_IFRAME },
	{ "amp-video", TAG_VIDEO }, { "amp-audio", TAG_AUDIO },
};

static void omit_children(struct node *element)
{
	FOR_EACH_CHILD(child, element)
		child->flags |= NODE_FURNITURE;
}

void replace_children(struct tree *tree, struct node *element, struct span text)
{
	omit_children(element);
	node_insert(element, tree_new_text(tree, arena_copy(&tree->arena, text)), NULL);
}

static void replace_amp_element(struct node *element)
{
	FOR_EACH(known, amp_elements) {
		if (node_is_named(element, known->name)) {
			element->tag = known->tag;
			omit_children(element);
			return;
		}
	}
}

static int hex_byte(const char *digits)
{
	char pair[] = { digits[0], digits[1], '\0' };

	return strspn(pair, "0123456789abcdefABCDEF") == 2 ? (int)strtol(pair, NULL, 16) : -1;
}

uint32_t code_point_in_hex(struct span hex)
{
	char digits[sizeof("10FFFF")] = "", *end;

	if (!hex.len || hex.len >= sizeof(digits) || !ascii_is_alnum(hex.data[0]))
		return 0;
	memcpy(digits, hex.data, hex.len);

	unsigned long number = strtoul(digits, &end, 16);

	return *end || number > 0x10FFFF || (number >= 0xD800 && number <= 0xDFFF) ? 0 : number;
}

/* Its description may be a nickname, such as "x". The file is named after the characters. */
static void replace_emoji(struct tree *tree, struct node *image)
{
	AUTO(buf) struct buf text = { 0 };
	struct span url = node_attribute(image, ATTR_SRC);
	const char *folder = span_find(url, "/unicode/");

	if (image->tag != TAG_IMG || !folder)
		return;
	url = span_after(url, (size_t)(folder - url.data) + strlen("/unicode/"));
	for (struct span name = span_cut(&url, '.'); name.len;) {
		uint32_t character = code_point_in_hex(span_cut(&name, '-'));

		if (!character)
			return;
		utf8_add(&text, character);
	}
	image->tag = TAG_SPAN;
	replace_children(tree, image, buf_span(&text));
}

/* Cloudflare masks what looks like an e-mail address: the first byte is a key to the others. */
static struct span unmask(struct tree *tree, const char *prefix, struct span hex)
{
	AUTO(buf) struct buf plain = { 0 }, line = { 0 };
	int key = hex.len >= 4 && hex.len % 2 == 0 ? hex_byte(hex.data) : -1;

	buf_add_string(&plain, prefix);
	for (size_t i = 2; key >= 0 && i < hex.len; i += 2) {
		int byte = hex_byte(hex.data + i);

		key = byte < 0 ? -1 : key;
		buf_add_char(&plain, (char)(byte ^ key));
	}
	if (key < 0 || !utf8_is_valid(buf_span(&plain)))
		return SPAN("");
	utf8_add_safe_line(&line, buf_span(&plain));
	return arena_copy(&tree->arena, buf_span(&line));
}

static void unmask_text(struct tree *tree, struct node *element)
{
	struct span text = unmask(tree, "", node_attribute(element, ATTR_DATA_CFEMAIL));

	if (!text.len)
		return;
	replace_children(tree, element, text);
	if (element->tag == TAG_A)
		element->tag = TAG_SPAN;
}

static void unmask_link(struct tree *tree, struct node *link)
{
	static const char path[] = "/cdn-cgi/l/email-protection#";

	for (size_t i = 0; i < link->attribute_count; i++) {
		struct attribute *href = &link->attributes[i];
		struct span value = attribute_value(href);

		if (href->id != ATTR_HREF || !span_starts(value, path))
			continue;
		value = unmask(tree, "mailto:", span_after(value, strlen(path)));
		if (value.len)
			*href = (struct attribute){ .name = value.data,
						    .value_len = (uint32_t)value.len,
						    .id = ATTR_HREF };
	}
}

static struct span tex_on(const struct node *element)
{
	static const char *const names[] = { "data-math", "data-tex", "data-latex", "data-formula",
					     "data-expr" };

	FOR_EACH(name, names) {
		struct span tex = node_attribute_named(element, *name);

		if (tex.len && !span_is_among(tex, "true false inline display block"))
			return tex;
	}
	return SPAN("");
}

/* KaTeX may draw a formula with no MathML, and leave its TeX on an element around the drawing. */
static void take_tex_from_around(struct tree *tree, struct node *drawing)
{
	const struct node *at = drawing;
	bool is_display = false;

	for (int i = 0; i <= SOURCE_ANCESTORS && at->parent; i++, at = at->parent) {
		struct span tex = tex_on(at);

		is_display |= text_mentions(node_attribute(at, ATTR_CLASS), "-display -block");
		if (tex.len) {
			struct node *source = tree_new_element(tree, TAG_SCRIPT, 1);

			node_add_attribute(source, ATTR_TYPE,
					   is_display ? SPAN("math/tex; mode=display")
						      : SPAN("math/tex"));
			node_insert(source, tree_new_text(tree, tex), NULL);
			node_insert(drawing->parent, source, drawing->next);
			return;
		}
		if (!node_is_alone(at))
			return;
	}
}

/* MathJax puts a formula's MathML, out of sight, beside its drawing in SVG or in boxes. */
static bool take_mathml_from_within(struct node *drawing)
{
	FOR_EACH_CHILD(child, drawing) {
		struct node *math = node_only_child(child);

		if (math && math->tag == TAG_MATH) {
			omit_children(drawing);
			node_move(drawing, math, NULL);
			return true;
		}
	}
	return false;
}

static void find_source_of_formula(struct tree *tree, struct node *drawing)
{
	const struct node *next = node_next_solid(drawing);

	if (!(next && next->tag == TAG_SCRIPT) && !take_mathml_from_within(drawing))
		take_tex_from_around(tree, drawing);
	if (!is_tex_script(node_next_solid(drawing)))
		read_drawn_formula(tree, drawing);
}

static void make_heading(struct node *element)
{
	int64_t level;

	if (!span_to_int(node_attribute_named(element, "aria-level"), &level) || level < 1)
		level = 2;
	if (element->tag == TAG_DIV || element->tag == TAG_P || element->tag == TAG_SPAN)
		element->tag = (uint8_t)(TAG_H1 + MIN(level, 6) - 1);
}

/* A field that cannot be changed is there to be read, or copied. */
static void show_fixed_value(struct tree *tree, struct node *input)
{
	struct span type = node_attribute(input, ATTR_TYPE);
	struct span value = node_attribute_named(input, "value");

	if (value.len && node_attribute_named(input, "readonly").data &&
	    (!type.len || span_is_among_nocase(type, "text url"))) {
		input->tag = TAG_CODE;
		node_insert(input, tree_new_text(tree, value), NULL);
	}
}

void replace_stand_in(struct tree *tree, struct node *element, uint64_t hints)
{
	if (hints & HINT_MASKED) {
		unmask_text(tree, element);
	} else if (hints & HINT_RENDERED_MATH) {
		find_source_of_formula(tree, element);
	} else if (hints & HINT_EMOJI) {
		replace_emoji(tree, element);
	} else if (hints & HINT_HEADING) {
		make_heading(element);
	} else if (element->tag == TAG_A) {
		unmask_link(tree, element);
	} else if (element->tag == TAG_INPUT) {
		show_fixed_value(tree, element);
	} else if (!(element->flags & NODE_FOREIGN) && element->data[0] == 'a') {
		if (span_starts(node_name(element), "ac:"))
			replace_confluence_element(tree, element);
		else
			replace_amp_element(element);
	}
}
