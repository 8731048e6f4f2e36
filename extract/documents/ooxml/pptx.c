/* PowerPoint's slides. A placeholder takes its place and its bullets from the layout and master. */
#include "base/alloc.h"
#include "extract/documents/common/margins.h"
#include "extract/documents/common/slide.h"
#include "extract/documents/ooxml/drawing.h"
#include "extract/documents/ooxml/readers.h"

/* A layout or a master, each of which is read once. */
struct template
{
	struct ooxml_part part;
	struct span_map by_index, by_type; /* its placeholders */
	const struct template *master;
	struct template *next;
};

struct deck {
	const struct ooxml_part *presentation;
	struct template *templates;
	struct span_map templates_by_name;
	struct ooxml_part authors[2]; /* of comments, in their older and newer form */
	struct span_map authors_by_id;
};

struct slide {
	const struct ooxml_part *part;
	const struct template *layout; /* may be NULL */
	bool is_notes;
};

static void deck_release(struct deck *deck)
{
	while (deck->templates) {
		AUTO_FREE struct template *template = deck->templates;

		deck->templates = template->next;
		ooxml_part_release(&template->part);
		span_map_release(&template->by_index);
		span_map_release(&template->by_type);
	}
	span_map_release(&deck->templates_by_name);
	FOR_EACH(part, deck->authors)
		ooxml_part_release(part);
	span_map_release(&deck->authors_by_id);
}
DEFINE_AUTO_RELEASE(deck)

/* The p:nvSpPr, p:nvPicPr or the like. */
static const struct node *description_of(const struct node *shape)
{
	return xml_element_from(xml_first(shape));
}

static const struct node *placeholder_of(const struct node *shape)
{
	return xml_at(description_of(shape), "p:nvPr/p:ph");
}

/* A master has one placeholder for all titles, and one for all content. */
static struct span type_of(const struct node *placeholder)
{
	struct span type = xml_attribute(placeholder, "type");

	if (span_is_among(type, "title ctrTitle"))
		return SPAN("title");
	return span_is_among(type, "subTitle dt ftr hdr sldNum sldImg") ? type : SPAN("body");
}

static const struct template *template_of(struct deck *deck, const struct ooxml_part *from,
					  bool is_master)
{
	const char *kind = is_master ? "slideMaster" : "slideLayout";
	AUTO_FREE char *name = ooxml_name_of_kind(from, kind);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	struct template *template =
		(struct template *)number_map_get(&deck->templates_by_name, span_of(name));

	if (template || !name)
		return template;
	template = xcalloc(1, sizeof(*template));
	template->next = deck->templates;
	deck->templates = template;
	ooxml_part_open_kind(&template->part, from, kind);
	*span_map_add(&deck->templates_by_name, span_of(template->part.name)) =
		(uintptr_t) template;
	FOR_EACH_ELEMENT(shape, xml_at(template->part.top, "p:cSld/p:spTree")) {
		const struct node *placeholder = placeholder_of(shape);

		node_map_put(&template->by_index, xml_attribute(placeholder, "idx"), shape);
		if (placeholder && !node_map_get(&template->by_type, type_of(placeholder)))
			node_map_put(&template->by_type, type_of(placeholder), shape);
	}
	template->master = is_master ? NULL : template_of(deck, &template->part, true);
	return template;
}

static void read_place(struct shape *shape, const struct node *element)
{
	const struct node *frame = xml_at(element, "p:spPr/a:xfrm") ?: xml_at(element, "p:xfrm") ?: xml_at(element, "p:grpSpPr/a:xfrm");
	const struct node *corner = xml_at(frame, "a:off"), *size = xml_at(frame, "a:ext");

	if (shape->has_place || !corner)
		return;
	shape->has_place = true;
	shape->start[0] = (double)xml_number(corner, "x", 0);
	shape->start[1] = (double)xml_number(corner, "y", 0);
	shape->size[0] = (double)xml_number(size, "cx", 0);
	shape->size[1] = (double)xml_number(size, "cy", 0);
}

static struct text_styles inherit(const struct slide *slide, const struct node *placeholder,
				  struct shape *shape)
{
	const struct template *layout = slide->layout, *master = layout ? layout->master : NULL;
	struct span type = type_of(placeholder);
	struct text_styles styles = { .is_title = span_equals(type, "title") };
	const struct node *in_layout = NULL, *in_master = NULL;

	if (layout)
		in_layout = node_map_get(&layout->by_index, xml_attribute(placeholder, "idx"))
				    ?: node_map_get(&layout->by_type, type);
	if (master && span_equals(type, "body")) {
		in_master = node_map_get(&master->by_type, type);
		styles.nearest_first[3] = xml_at(master->part.top, "p:txStyles/p:bodyStyle");
	}
	styles.nearest_first[1] = xml_at(in_layout, "p:txBody/a:lstStyle");
	styles.nearest_first[2] = xml_at(in_master, "p:txBody/a:lstStyle");
	read_place(shape, in_layout);
	read_place(shape, in_master);
	return styles;
}

static void add_shapes(const struct slide *slide, struct shapes *shapes, const struct node *parent);

static void read_shape(const struct slide *slide, const struct node *element, struct shape *shape)
{
	struct transcript *t = slide->part->t;
	const struct node *placeholder = placeholder_of(element);
	const struct node *properties = xml_at(description_of(element), "p:cNvPr");
	struct text_styles styles = { 0 };
	struct shapes members = { 0 };

	read_place(shape, element);
	if (placeholder)
		styles = inherit(slide, placeholder, shape);
	shape->is_title = styles.is_title;
	if (xml_is(element, "p:grpSp")) {
		add_shapes(slide, &members, element);
		shapes_finish(&members, shape);
	} else if (xml_is(element, "p:graphicFrame")) {
		t->omitted[OMITTED_OBJECTS] += !drawing_add_graphic(
			slide->part, shape->content, xml_at(element, "a:graphic/a:graphicData"));
	} else {
		drawing_add_text(slide->part, shape->content, xml_at(element, "p:txBody"), styles);
	}
	if (!slide->is_notes && !node_shows_something(shape->content))
		drawing_add_picture(t, shape->content, properties);
}

static void add_shapes(const struct slide *slide, struct shapes *shapes, const struct node *parent)
{
	struct transcript *t = slide->part->t;

	FOR_EACH_ELEMENT(element, parent) {
		if (xml_is(element, "mc:AlternateContent"))
			add_shapes(slide, shapes, ooxml_choose_branch(element));
		if (!xml_is_among(element, "p:sp p:grpSp p:graphicFrame p:pic") ||
		    !transcript_is_sound(t) ||
		    span_is_among(type_of(placeholder_of(element)), "dt hdr sldNum sldImg"))
			continue;

		struct shape shape = { transcript_add(t, NULL, TAG_DIV) };

		read_shape(slide, element, &shape);
		if (xml_flag(xml_at(description_of(element), "p:cNvPr"), "hidden", false))
			transcript_count_hidden(t, shape.content);
		else if (!span_equals(type_of(placeholder_of(element)), "ftr") ||
			 margins_is_new(t, shape.content))
			shapes_add(shapes, &shape);
	}
}

static struct node *read_slide(const struct slide *slide)
{
	struct shape whole = { transcript_add(slide->part->t, NULL, TAG_DIV) };
	struct shapes shapes = { 0 };

	add_shapes(slide, &shapes, xml_at(slide->part->top, "p:cSld/p:spTree"));
	shapes_finish(&shapes, &whole);
	return whole.content;
}

static void add_comments(const struct deck *deck, const struct ooxml_part *slide,
			 struct node *parent)
{
	AUTO(ooxml_part) struct ooxml_part comments = { 0 };

	ooxml_part_open_kind(&comments, slide, "comments");
	for (const struct node *at = comments.top; at; at = node_walk(at, comments.top)) {
		if (!xml_is_among(at, "p:cm p:reply"))
			continue;

		struct node *text = transcript_add(slide->t, NULL, TAG_DIV);

		transcript_add_lines(slide->t, text, xml_text(xml_at(at, "p:text")),
				     &(struct run){ 0 });
		drawing_add_text(&comments, text, xml_at(at, "p:txBody"),
				 (struct text_styles){ 0 });
		slide_add_comment(slide->t, parent,
				  xml_attribute(node_map_get(&deck->authors_by_id,
							     xml_attribute(at, "authorId")),
						"name"),
				  text);
	}
}

static void add_slide(struct deck *deck, const struct node *listed)
{
	struct transcript *t = deck->presentation->t;
	AUTO(ooxml_part) struct ooxml_part part = { 0 }, notes = { 0 };

	ooxml_part_open(&part, deck->presentation, xml_attribute(listed, "r:id"));

	bool is_hidden = !xml_flag(part.top, "show", true);

	if (!transcript_start_page(t, is_hidden))
		return;

	struct node *content =
		read_slide(&(struct slide){ &part, template_of(deck, &part, false) });

	ooxml_part_open_kind(&notes, &part, "notesSlide");
	slide_add_notes(t, content, read_slide(&(struct slide){ &notes, .is_notes = true }));
	add_comments(deck, &part, content);
	slide_deliver(t, content, is_hidden);
}

void pptx_read(const struct ooxml_part *presentation)
{
	AUTO(deck) struct deck deck = { presentation };

	ooxml_part_open_kind(&deck.authors[0], presentation, "commentAuthors");
	ooxml_part_open_kind(&deck.authors[1], presentation, "authors");
	node_map_fill(&deck.authors_by_id, deck.authors[0].top, "p:cmAuthor", "id");
	node_map_fill(&deck.authors_by_id, deck.authors[1].top, "p:author", "id");
	FOR_EACH_NAMED(listed, xml_at(presentation->top, "p:sldIdLst"), "p:sldId")
		if (transcript_is_sound(presentation->t))
			add_slide(&deck, listed);
}
