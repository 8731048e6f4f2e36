/* Icons. Most only adorn, but one that is all that a cell holds is the cell's value. */
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/marks/marker.h"

/* A longer label is a message, and no name. */
#define LABEL_MAX_BYTES 40
#define LIGATURE_MAX_BYTES 32
#define ICON_MAX_PX 32
#define CELL_MAX_NODES 64
#define NAMES_MAX_BYTES 200

static const char tick_names[] = "check checkmark checked tick yes done ok true included";
static const char cross_names[] = "cross times xmark close clear cancel no x false remove excluded";

bool is_unclosed_icon(const struct node *element)
{
	if (node_is(element, IS_BLOCK) || (element->flags & NODE_FOREIGN) || !element->first_child)
		return false;
	if (element->tag != TAG_I &&
	    !text_mentions(node_attribute(element, ATTR_CLASS), "icon fa-"))
		return false;
	return (element->flags & NODE_REOPENED) ||
	       (!node_holds_early(element, IS_RAW_TEXT) && !node_find(element, TAG_SVG) &&
		node_text_size(element, LIGATURE_MAX_BYTES) >= LIGATURE_MAX_BYTES);
}

/* What the words of a name such as "fa-times-circle" or "#icon-check" say. */
static const char *sign_in(struct span names)
{
	const char *sign = NULL, *names_start = names.data;

	names = span_first(names, NAMES_MAX_BYTES);
	for (struct span name; next_word(&names, &name);) {
		/* "no-wrap", "overflow-x-auto" and "logo@2x.png" name no sign. */
		bool may_be_short = text_mentions(name, "icon fa- bi- lucide- .") ||
				    !text_mentions(name, "- _");

		while (name.len) {
			struct span word = { name.data, 0 };

			while (word.len < name.len && ascii_is_alpha(name.data[word.len]) &&
			       !(word.len && name.data[word.len] <= 'Z' &&
				 name.data[word.len - 1] > 'Z'))
				word.len++;
			bool is_in_size = word.data > names_start && ascii_is_digit(word.data[-1]);

			name = span_after(name, MAX(word.len, 1));
			if (span_is_among_nocase(word, "not un"))
				return NULL;
			if (word.len <= 2 && (!may_be_short || is_in_size))
				continue;
			if (span_is_among_nocase(word, cross_names))
				return "✗";
			if (span_is_among_nocase(word, tick_names))
				sign = "✓";
		}
	}
	return sign;
}

static struct span file_name(struct span url)
{
	const char *slash = url.len ? memrchr(url.data, '/', url.len) : NULL;

	return span_starts(url, "data:")
		       ? SPAN("")
		       : span_after(url, slash ? (size_t)(slash - url.data) + 1 : 0);
}

static struct span own_text(const struct node *element)
{
	const struct node *text = element->first_child;

	return text && node_is_text(text) && !text->next ? span_trim(node_text(text)) : SPAN("");
}

static const char *sign_of(const struct node *element)
{
	static const char *const names[] = { "class", "data-icon", "data-testid", "icon" };
	struct span file = file_name(node_attribute(element, ATTR_SRC));
	/* The blank image that old layouts take as a spacer. */
	const char *sign = span_starts_nocase(file, "clear") ? NULL : sign_in(file);

	if (element->tag == TAG_INPUT) {
		if (!span_equals_nocase(node_attribute(element, ATTR_TYPE), "checkbox"))
			return NULL;
		return node_attribute_named(element, "checked").data	? "✓"
		       : node_attribute_named(element, "disabled").data ? "✗"
									: NULL;
	}
	for (size_t i = 0; !sign && i < LENGTH(names); i++)
		sign = sign_in(node_attribute_named(element, names[i]));
	if (!sign && (element->flags & NODE_FOREIGN))
		sign = sign_in(file_name(node_attribute(element, ATTR_HREF)))
			       ?: sign_in(file_name(node_attribute_named(element, "xlink:href")));
	/* An icon font draws a word as its icon. */
	if (!sign && text_mentions(node_attribute(element, ATTR_CLASS), "material-"))
		sign = sign_in(own_text(element));
	return sign;
}

static bool is_picture(const struct node *image)
{
	int64_t width;

	return !(span_to_int(node_attribute(image, ATTR_WIDTH), &width) && width <= ICON_MAX_PX) &&
	       !sign_of(image);
}

static struct span label_of(const struct marker *marker, const struct node *element)
{
	struct span label = node_attribute(element, ATTR_ARIA_LABEL);
	uint64_t hints = hints_of(marker, element);

	if (!label.len)
		label = node_attribute(element, element->tag == TAG_IMG ? ATTR_ALT : ATTR_TITLE);
	if (!label.len && ((hints & HINT_FOR_SPEECH) ||
			   ((element->flags & NODE_FOREIGN) && node_is_named(element, "title"))))
		label = own_text(element);
	/* A sign that screen readers are spared is on show all the same. */
	if (!label.len && (hints & HINT_NOT_FOR_SPEECH) && !text_has_alnum(own_text(element)) &&
	    !span_starts(own_text(element), "\xEE") && !span_starts(own_text(element), "\xEF"))
		label = own_text(element);
	return label.len <= LABEL_MAX_BYTES ? span_trim(label) : SPAN("");
}

static bool is_removed(const struct marker *marker, const struct node *element)
{
	return element->tag == TAG_BUTTON || element->tag == TAG_SELECT ||
	       element->tag == TAG_TEMPLATE || node_is(element, IS_RAW_TEXT) ||
	       ((element->flags & (NODE_HIDDEN | NODE_FURNITURE)) &&
		(hints_of(marker, element) &
		 (HINT_HIDDEN | HINT_HIDDEN_CLASS | HINT_HIDDEN_BY_SHEET | HINT_FADED)));
}

struct reading {
	struct buf labels, signs;
	struct node *link;
	bool has_icon, has_picture;
};

static void add_word(struct buf *words, struct span word)
{
	buf_add_repeated(words, ' ', words->len > 0);
	text_add_line(words, word);
}

static void read_icons(const struct marker *marker, struct node *element, struct reading *reading,
		       bool is_labelled, bool is_signed)
{
	if (node_is_text(element) || is_removed(marker, element))
		return;

	struct span label = is_labelled ? SPAN("") : label_of(marker, element);
	const char *sign = is_signed ? NULL : sign_of(element);

	if (element->tag == TAG_INPUT && !sign)
		return;
	if (label.len && !span_equals_nocase(label, buf_string(&reading->labels)) &&
	    element->tag != TAG_INPUT)
		add_word(&reading->labels, label);
	if (sign)
		add_word(&reading->signs, span_of(sign));
	if (element->tag == TAG_A && !node_is_omitted(element))
		reading->link = element;
	reading->has_picture |= element->tag == TAG_IMG && is_picture(element);
	reading->has_icon |= sign || element->tag == TAG_SVG ||
			     (!element->first_child && element->tag != TAG_BR &&
			      !node_is(element, IS_TABLE_PART)) ||
			     (hints_of(marker, element) & (HINT_FURNITURE | HINT_NOT_FOR_SPEECH));
	FOR_EACH_CHILD(child, element)
		read_icons(marker, child, reading, is_labelled || label.len, is_signed || sign);
}

static bool shows_only_icons(const struct node *cell)
{
	size_t visited = 0;

	for (const struct node *at = cell; at; at = node_walk_shown(at, cell))
		if (++visited > CELL_MAX_NODES || at->tag == TAG_TABLE || at->tag == TAG_MATH ||
		    (node_is_text(at) && utf8_trim(node_text(at)).len))
			return false;
	/* An svg is one node above, and may be of any size. */
	for (const struct node *at = cell; at; at = node_walk(at, cell))
		if (++visited > 4 * CELL_MAX_NODES)
			return false;
	return true;
}

void label_icons(struct marker *marker, struct node *cell)
{
	struct reading reading = { 0 };

	if (!cell->attribute_count && !cell->first_child)
		return;
	if (!shows_only_icons(cell))
		return;
	read_icons(marker, cell, &reading, false, false);

	bool has_label = reading.labels.len && reading.labels.len <= 2 * LABEL_MAX_BYTES;
	struct span words = buf_span(has_label ? &reading.labels : &reading.signs);

	if (words.len && reading.has_icon && !reading.has_picture) {
		for (struct node *at = cell; at; at = node_walk_shown(at, cell))
			at->flags |= at->tag == TAG_IMG ? NODE_FURNITURE : 0;
		node_insert(reading.link ?: cell,
			    tree_new_text(marker->tree, arena_copy(&marker->tree->arena, words)),
			    NULL);
	}
	buf_release(&reading.labels);
	buf_release(&reading.signs);
}
