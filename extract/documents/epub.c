#include "extract/documents/epub.h"

#include "base/alloc.h"
#include "base/strset.h"
#include "extract/common/text.h"
#include "extract/documents/common/markup_page.h"
#include "extract/html/charset.h"
#include "extract/html/parse.h"
#include "extract/xml/xhtml.h"

#define MARKER_MAX_BYTES 16
#define NOTE_MAX_BYTES (16 * KIB)
/* How far around the target of a link its note is looked for. */
#define NOTE_WRAPPERS_MAX 3

struct book {
	struct package *package;
	struct transcript *t;
	struct strset chapters_read;
	struct arena arena;
	struct span_map places; /* "chapter#id", to a position in `anchors`, plus one */
	struct anchor {
		struct node *element;
		struct span target; /* of a link within the book */
		struct node *note;  /* that was made of it */
	} * anchors;
	size_t count, capacity;
};

static void book_release(struct book *book)
{
	strset_release(&book->chapters_read);
	arena_release(&book->arena);
	span_map_release(&book->places);
	free(book->anchors);
}
DEFINE_AUTO_RELEASE(book)

static bool is_within_book(struct span address)
{
	size_t len = 0;

	while (len < address.len && ascii_is_alpha(address.data[len]))
		len++;
	return !span_starts(span_after(address, len), ":") && !span_starts(address, "//");
}

/* Styles hide text and give it its look, and only those in the page itself are heeded. */
static void add_style_sheets(struct book *book, const char *chapter, struct tree *page)
{
	FOR_EACH_CHILD(link, page->head) {
		if (link->tag != TAG_LINK ||
		    !span_equals_nocase(node_attribute(link, ATTR_REL), "stylesheet"))
			continue;

		AUTO_FREE char *name = package_resolve(chapter, node_attribute(link, ATTR_HREF));
		AUTO(buf) struct buf decoded = { 0 };
		struct span css = charset_decode(package_read(book->package, name),
						 "text/css; charset=utf-8", CHARSET_TEXT, &decoded);
		struct node *style = tree_new_element(page, TAG_STYLE, 0);

		node_insert(style,
			    tree_new_text(page, decoded.len ? arena_copy(&page->arena, css) : css),
			    NULL);
		node_insert(page->head, style, link);
	}
}

static struct span place_of(struct book *book, const char *chapter, struct span id)
{
	AUTO_FREE char *place = xasprintf("%s#%.*s", chapter, SPAN_ARGS(id));

	transcript_spend(book->t, 1, (int64_t)strlen(place));
	return arena_copy(&book->arena, span_of(place));
}

static void clear_attribute(struct node *element, enum attribute_id id)
{
	for (size_t i = 0; i < element->attribute_count; i++)
		if (element->attributes[i].id == id)
			element->attributes[i].value_len = 0;
}

/* Addresses within the book lead nowhere once it is one text. */
static void note_anchors(struct book *book, const char *chapter, struct node *content)
{
	for (struct node *at = content; at && transcript_is_sound(book->t);
	     at = node_walk_shown(at, content)) {
		struct span id = node_attribute(at, ATTR_ID), href = node_attribute(at, ATTR_HREF);
		struct anchor anchor = { at };

		if (at->tag == TAG_IMG && is_within_book(node_attribute(at, ATTR_SRC)))
			clear_attribute(at, ATTR_SRC);
		if (at->tag == TAG_A && href.len && is_within_book(href)) {
			AUTO_FREE char *name = package_resolve(chapter, href);

			span_cut(&href, '#');
			anchor.target = place_of(book, name, href);
			clear_attribute(at, ATTR_HREF);
		}
		if (!id.len && !anchor.target.len)
			continue;
		book->anchors = xgrow(book->anchors, &book->capacity, book->count, sizeof(anchor));
		book->anchors[book->count++] = anchor;
		if (id.len)
			*span_map_add(&book->places, place_of(book, chapter, id)) = book->count;
		clear_attribute(at, ATTR_ID);
	}
}

static void read_chapter(struct book *book, const char *name)
{
	AUTO(buf) struct buf decoded = { 0 }, html = { 0 };
	AUTO(tree) struct tree page = { 0 };
	struct span text =
		charset_decode(package_read(book->package, name), NULL, CHARSET_XML, &decoded);

	if (!text.len && package_has(book->package, name) &&
	    package_has(book->package, "META-INF/encryption.xml"))
		transcript_fail(
			book->t, ERROR_VALIDATION,
			"this e-book is encrypted (DRM), so only its seller's program can read it");
	book->t->omitted[OMITTED_PARTS] += !text.len;
	html_parse(&page, xhtml_to_html(&html, text, &(bool){ false }) ? buf_span(&html) : text);
	add_style_sheets(book, name, &page);
	note_anchors(book, name, markup_page_add_tree(book->t, book->t->tree.body, &page));
}

static bool says(const struct node *element, const char *words)
{
	return text_mentions(node_attribute_named(element, "epub:type"), words) ||
	       text_mentions(node_attribute(element, ATTR_ROLE), words) ||
	       text_mentions(node_attribute(element, ATTR_CLASS), words);
}

/* The link itself, or the raised element that holds nothing else. NULL if it marks no note. */
static struct node *marker_of(struct node *link)
{
	const struct node *only = node_only_child(link);

	if (!link->parent || node_text_size(link, MARKER_MAX_BYTES) >= MARKER_MAX_BYTES)
		return NULL;
	if (link->parent->tag == TAG_SUP && node_is_alone(link))
		return link->parent;
	return says(link, "noteref footnote-ref") || (only && only->tag == TAG_SUP) ? link : NULL;
}

static struct node *note_around(struct node *target, const struct node *marker)
{
	for (int i = 0; target && i < NOTE_WRAPPERS_MAX && !node_is(target, IS_BLOCK); i++)
		target = target->parent;
	if (!target ||
	    !(target->tag == TAG_P || target->tag == TAG_LI || target->tag == TAG_ASIDE ||
	      says(target, "note")) ||
	    !target->parent || node_contains(target, marker) ||
	    node_holds_early(target, IS_HEADING) ||
	    node_text_size(target, NOTE_MAX_BYTES) >= NOTE_MAX_BYTES)
		return NULL;
	return target;
}

/* A marker comes before its note. A link that leads back from within one is dropped. */
static void link_notes(struct book *book)
{
	for (size_t i = 0; i < book->count && transcript_is_sound(book->t); i++) {
		struct node *link = book->anchors[i].element, *marker, *block;
		size_t number = number_map_get(&book->places, book->anchors[i].target);
		struct anchor *target = number ? &book->anchors[number - 1] : NULL;

		if (target && number <= i && node_contains(book->t->notes, link) &&
		    (target->element->flags & NODE_DROPPED))
			link->flags |= NODE_DROPPED;
		if (!target || number <= i + 1 || !(marker = marker_of(link)) || !marker->parent)
			continue;

		struct node *cited = transcript_add(book->t, NULL, TAG_SPAN);

		if (target->note) {
			transcript_cite(book->t, cited, target->note);
		} else if ((block = note_around(target->element, marker))) {
			target->note = transcript_add_note(book->t, cited);
			node_move_children(target->note, block, NULL);
		} else {
			continue;
		}
		node_insert(marker->parent, cited, marker);
		link->flags |= NODE_DROPPED;
		marker->flags |= NODE_DROPPED;
		node_detach(marker);
	}
}

static void read_facts(struct document *doc, const struct node *metadata)
{
	AUTO(buf) struct buf authors = { 0 };

	FOR_EACH_NAMED(creator, metadata, "dc:creator")
		buf_addf(&authors, "%s%.*s", authors.len ? ", " : "", SPAN_ARGS(xml_text(creator)));
	fact_offer(&doc->author, buf_span(&authors));
	fact_offer(&doc->title, xml_text(xml_at(metadata, "dc:title")));
	fact_offer(&doc->published, xml_text(xml_at(metadata, "dc:date")));
	fact_offer(&doc->description, xml_text(xml_at(metadata, "dc:description")));
	fact_offer(&doc->language, xml_text(xml_at(metadata, "dc:language")));
}

void epub_read(struct package *package)
{
	AUTO(book) struct book book = { package, package->t };
	AUTO(xml) struct xml container = { 0 }, contents = { 0 };
	AUTO(span_map) struct span_map items = { 0 };
	const struct node *root =
		xml_find(package_parse(package, "META-INF/container.xml", &container), "rootfile");
	AUTO_FREE char *name = package_resolve("", xml_attribute(root, "full-path"));
	const struct node *top = package_parse(package, name, &contents);

	book.t->omitted[OMITTED_PARTS] += !top;
	read_facts(book.t->doc, xml_at(top, "metadata"));
	node_map_fill(&items, xml_at(top, "manifest"), "item", "id");
	FOR_EACH_NAMED(listed, xml_at(top, "spine"), "itemref") {
		const struct node *item = node_map_get(&items, xml_attribute(listed, "idref"));
		AUTO_FREE char *chapter = package_resolve(name, xml_attribute(item, "href"));

		if (!item) {
			book.t->omitted[OMITTED_PARTS]++;
		} else if (!span_starts(xml_attribute(item, "media-type"), "image/") &&
			   transcript_is_sound(book.t) &&
			   strset_add(&book.chapters_read, chapter)) {
			read_chapter(&book, chapter);
		}
	}
	link_notes(&book);
}
