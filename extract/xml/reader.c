/*
 * The binding to libxml2. It gets UTF-8, so it loads no converter, and every entity that it sees
 * is an internal one made here, so it has nothing to open. tests/e2e/test_xml.py holds both claims.
 */
#include <libxml/entities.h>
#include <libxml/parser.h>

#include "base/alloc.h"
#include "extract/html/entities.h"
#include "extract/html/lexer.h"
#include "extract/xml/mend.h"
#include "extract/xml/prolog.h"

/* Entities and default attributes may add this much to a text, and a few times its length. */
#define GROWTH_MIN_BYTES (4 * MIB)
#define GROWTH_FACTOR 4
/* libxml2 starts a parser for each reference, which takes as long as reading this many bytes. */
#define REFERENCE_COST_BYTES 64
/* libxml2's time grows with the square of each of these. No real document comes near them. */
#define EQUALS_SIGNS_PER_TAG_MAX 1000
#define DEFAULT_ATTRIBUTES_MAX 100
#define NAMESPACES_IN_SCOPE_MAX 500
#define NAMES_MAX 50000

static const struct {
	const char *uri, *prefix;
} namespaces[] = {
	{ "http://www.w3.org/1999/xhtml", "" },
	{ "http://www.w3.org/2000/svg", "" },
	{ "http://www.w3.org/1998/Math/MathML", "" },
	{ "http://purl.org/rss/1.0/", "" },
	{ "http://www.w3.org/2005/Atom", "atom" },
	{ "http://purl.org/dc/elements/1.1/", "dc" },
	{ "http://purl.org/rss/1.0/modules/content/", "content" },
	{ "http://a9.com/-/spec/opensearch/1.1/", "opensearch" },
	{ "http://arxiv.org/schemas/atom", "arxiv" },
};

#define RECENT_NAMESPACES 16

struct reader {
	struct xml *xml;
	const struct xml_dialect *dialect; /* may be NULL */
	struct recent_namespace {
		const xmlChar *uri; /* libxml2 keeps one copy of each */
		const char *prefix;
	} recent[RECENT_NAMESPACES];
	struct node *streamed;
	struct tree before_streamed;

	xmlParserCtxt *parser;
	xmlDoc *entities; /* holds nothing else */
	struct span unread;
	size_t equals_signs; /* since the last "<" */
	size_t default_attributes;
	int64_t budget_bytes;
	bool is_mended, has_given_up;

	struct node *current;
	size_t depth;
	int namespaces_in_scope[HTML_MAX_DEPTH + 2]; /* at each depth */
	char *own_uri, *own_prefix; /* of the top element, or of a feed's channel */
	struct buf text;	    /* that is not yet in the tree */
	struct buf scratch;
};

static void reader_release(struct reader *reader)
{
	xmlFreeParserCtxt(reader->parser);
	xmlFreeDoc(reader->entities);
	free(reader->own_uri);
	free(reader->own_prefix);
	buf_release(&reader->text);
	buf_release(&reader->scratch);
}
DEFINE_AUTO_RELEASE(reader)

static struct span span_of_xml(const xmlChar *text)
{
	return span_of((const char *)text);
}

/* False once the reader has given up, for this or another reason. */
static bool spend(struct reader *reader, size_t bytes)
{
	reader->budget_bytes -= (int64_t)bytes;
	reader->has_given_up |= reader->budget_bytes < 0;
	return !reader->has_given_up;
}

/* The input ends at the first fault, or libxml2 would go on to describe all the others. */
static int give_input(void *context, char *out, int room)
{
	struct reader *reader = context;
	struct span piece = span_first(reader->unread, (size_t)room);

	for (size_t i = 0; i < piece.len && !reader->is_mended; i++) {
		char c = piece.data[i];

		reader->equals_signs = c == '<' ? 0 : reader->equals_signs + (c == '=');
		/* A NUL could make libxml2 guess at another encoding. */
		reader->has_given_up |= !c || reader->equals_signs > EQUALS_SIGNS_PER_TAG_MAX;
	}
	if (reader->parser)
		reader->has_given_up |= !reader->parser->wellFormed ||
					xmlDictSize(reader->parser->dict) > NAMES_MAX;
	if (reader->has_given_up)
		return 0;
	memcpy(out, piece.data, piece.len);
	reader->unread = span_after(reader->unread, piece.len);
	return (int)piece.len;
}

/* An entity that stands for what HTML means by its name, or else for the reference as written. */
static xmlEntity *add_stand_in(struct reader *reader, const xmlChar *name)
{
	AUTO_FREE char *reference = xasprintf("&%s;", name);
	AUTO(buf) struct buf meaning = { 0 }, content = { 0 };

	entities_decode(&meaning, span_of(reference), true);
	for (const char *at = buf_string(&meaning); *at; at++)
		if (*at == '&' || *at == '<')
			buf_addf(&content, "&#%d;", *at);
		else
			buf_add_char(&content, *at);
	return xmlAddDocEntity(reader->entities, name, XML_INTERNAL_GENERAL_ENTITY, NULL, NULL,
			       (const xmlChar *)buf_string(&content));
}

static void declare_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
			   const xmlChar *system_id, xmlChar *content)
{
	struct reader *reader = context;

	if (type == XML_INTERNAL_GENERAL_ENTITY || type == XML_INTERNAL_PARAMETER_ENTITY) {
		if (!xmlGetPredefinedEntity(name))
			xmlAddDocEntity(reader->entities, name, type, NULL, NULL, content);
	} else if (type == XML_EXTERNAL_PARAMETER_ENTITY) {
		xmlAddDocEntity(reader->entities, name, XML_INTERNAL_PARAMETER_ENTITY, NULL, NULL,
				(const xmlChar *)"");
	} else {
		reader->xml->has_unread_entities = true;
	}
}

static void declare_attribute(void *context, const xmlChar *element, const xmlChar *name, int type,
			      int presence, const xmlChar *default_value, xmlEnumeration *choices)
{
	struct reader *reader = context;

	reader->default_attributes += default_value != NULL;
	reader->has_given_up |= reader->default_attributes > DEFAULT_ATTRIBUTES_MAX;
	xmlFreeEnumeration(choices);
}

static xmlEntity *pay_for(struct reader *reader, xmlEntity *entity)
{
	return spend(reader, REFERENCE_COST_BYTES + (entity ? (size_t)entity->length : 0)) ? entity
											   : NULL;
}

static xmlEntity *find_entity(void *context, const xmlChar *name)
{
	struct reader *reader = context;

	return pay_for(reader,
		       xmlGetDocEntity(reader->entities, name) ?: add_stand_in(reader, name));
}

static xmlEntity *find_parameter_entity(void *context, const xmlChar *name)
{
	struct reader *reader = context;

	return pay_for(reader, xmlGetParameterEntity(reader->entities, name));
}

/* Feeds write "&#146;" for an apostrophe, as HTML lets them. To XML that is a control character. */
static void add_as_meant(struct buf *out, struct span text)
{
	for (const char *lead; (lead = memchr(text.data, 0xC2, text.len));) {
		size_t before = (size_t)(lead - text.data);
		unsigned char code = before + 1 < text.len ? (unsigned char)lead[1] : 0xFF;
		char reference[sizeof("&#255;")];

		buf_add_span(out, span_first(text, code < 0xA0 ? before : before + 2));
		if (code < 0xA0) {
			snprintf(reference, sizeof(reference), "&#%u;", code);
			entities_decode(out, span_of(reference), false);
		}
		text = span_after(text, before + 2);
	}
	buf_add_span(out, text);
}

static void take_text(void *context, const xmlChar *text, int len)
{
	struct reader *reader = context;

	if (!reader->has_given_up)
		add_as_meant(&reader->text, (struct span){ (const char *)text, (size_t)len });
}

static void end_text(struct reader *reader)
{
	struct tree *tree = &reader->xml->tree;

	if (reader->text.len)
		node_insert(reader->current,
			    tree_new_text(tree, arena_copy(&tree->arena, buf_span(&reader->text))),
			    NULL);
	buf_set_len(&reader->text, 0);
}

static const char *dialect_prefix(struct reader *reader, const xmlChar *prefix, const xmlChar *uri)
{
	struct recent_namespace *recent = &reader->recent[(uintptr_t)uri % RECENT_NAMESPACES];

	if (!uri)
		return (const char *)prefix;
	if (recent->uri != uri)
		*recent =
			(struct recent_namespace){ uri, reader->dialect->prefix_of(span_of_xml(uri))
								?: "other" };
	return recent->prefix;
}

/* `uri` is NULL where there is no namespace, and where the prefix was never declared. */
static const char *usual_prefix(struct reader *reader, const xmlChar *prefix, const xmlChar *uri)
{
	if (reader->dialect)
		return dialect_prefix(reader, prefix, uri);
	if (uri ? span_equals(span_of_xml(uri), reader->own_uri)
		: !prefix || span_equals(span_of_xml(prefix), reader->own_prefix))
		return "";
	FOR_EACH(known, namespaces)
		if (span_equals(span_of_xml(uri), known->uri))
			return known->prefix;
	return prefix ? (const char *)prefix : "other";
}

static void set_name(struct buf *out, const char *prefix, const xmlChar *name)
{
	buf_set_len(out, 0);
	if (prefix && *prefix) {
		buf_add_string(out, prefix);
		buf_add_char(out, ':');
	}
	buf_add_span(out, span_of_xml(name));
}

/* How libxml2 lays out each attribute. */
enum { LOCAL_NAME, PREFIX, URI, VALUE, VALUE_END, ATTRIBUTE_PARTS };

/* As in HTML, those known by number are kept however many others there are. */
static void add_attribute(struct reader *reader, struct node *element, const xmlChar **parts)
{
	struct span value = { (const char *)parts[VALUE],
			      (size_t)(parts[VALUE_END] - parts[VALUE]) };
	struct buf *both = &reader->scratch;

	set_name(both,
		 reader->dialect ? dialect_prefix(reader, parts[PREFIX], parts[URI])
				 : (const char *)parts[PREFIX],
		 parts[LOCAL_NAME]);

	size_t name_len = both->len;
	enum attribute_id id = attribute_find(buf_span(both));

	if (!spend(reader, name_len + value.len) ||
	    (id ? node_attribute(element, id).data != NULL
		: element->attribute_count >= UNKNOWN_ATTRIBUTES_MAX || name_len > UINT8_MAX))
		return;
	add_as_meant(both, value);
	element->attributes[element->attribute_count++] = (struct attribute){
		.name = arena_copy(&reader->xml->tree.arena, buf_span(both)).data,
		.name_len = (uint8_t)name_len,
		.value_offset = (uint16_t)name_len,
		.value_len = (uint32_t)(both->len - name_len),
		.id = id,
	};
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
			  const xmlChar *uri, int namespace_count, const xmlChar **declared,
			  int attribute_count, int defaulted_count, const xmlChar **attributes)
{
	struct reader *reader = context;
	struct tree *tree = &reader->xml->tree;
	int in_scope = reader->namespaces_in_scope[reader->depth] + namespace_count;

	reader->xml->is_too_large |=
		reader->dialect && tree->element_count > reader->dialect->max_elements;
	reader->has_given_up |= reader->xml->is_too_large || reader->depth > HTML_MAX_DEPTH ||
				in_scope > NAMESPACES_IN_SCOPE_MAX;
	if (reader->has_given_up)
		return;
	end_text(reader);
	if (reader->depth == 1 ||
	    (reader->depth == 2 && !prefix && span_equals(span_of_xml(name), "channel"))) {
		free(reader->own_uri);
		free(reader->own_prefix);
		reader->own_uri = span_dup(span_of_xml(uri));
		reader->own_prefix = span_dup(span_of_xml(prefix));
	}

	set_name(&reader->scratch, usual_prefix(reader, prefix, uri), name);

	bool is_streamed = reader->dialect && reader->dialect->streamed && !reader->streamed &&
			   span_equals(buf_span(&reader->scratch), reader->dialect->streamed);

	if (is_streamed)
		reader->before_streamed = *tree;

	struct node *element =
		tree_new_element(tree, TAG_UNKNOWN, MIN((size_t)attribute_count, ATTRIBUTES_MAX));

	if (is_streamed)
		reader->streamed = element;
	/* node_name() reads up to the ">", and xml_is() needs a string. */
	buf_add_char(&reader->scratch, '>');
	spend(reader, reader->scratch.len);
	element->data = arena_string(&tree->arena, buf_span(&reader->scratch));
	for (int i = 0; i < attribute_count; i++, attributes += ATTRIBUTE_PARTS)
		add_attribute(reader, element, attributes);
	if (reader->current)
		node_insert(reader->current, element, NULL);
	else
		tree->root = element;
	reader->current = element;
	reader->namespaces_in_scope[++reader->depth] = in_scope;
}

/* The element's memory is used again, unless it reached into a new chunk of the arena. */
static void hand_over(struct reader *reader)
{
	struct tree *tree = &reader->xml->tree;

	reader->has_given_up |= !reader->dialect->take(reader->dialect->arg, reader->streamed);
	node_detach(TAKE(reader->streamed));
	if (tree->arena.chunks == reader->before_streamed.arena.chunks)
		*tree = reader->before_streamed;
}

static void end_element(void *context, const xmlChar *name, const xmlChar *prefix,
			const xmlChar *uri)
{
	struct reader *reader = context;

	if (reader->has_given_up)
		return;
	end_text(reader);

	const struct node *ended = reader->current;

	reader->current = ended->parent;
	reader->depth--;
	if (ended == reader->streamed)
		hand_over(reader);
}

/* False unless all of it was read. The top element of a mended text becomes the tree's root. */
static bool read_tree(struct xml *xml, struct span text, const struct xml_dialect *dialect,
		      bool is_mended)
{
	xmlSAXHandler handlers = {
		.initialized = XML_SAX2_MAGIC,
		.entityDecl = declare_entity,
		.attributeDecl = declare_attribute,
		.getEntity = find_entity,
		.getParameterEntity = find_parameter_entity,
		.startElementNs = start_element,
		.endElementNs = end_element,
		.characters = take_text,
		.ignorableWhitespace = take_text,
		.cdataBlock = take_text,
	};
	AUTO(reader)
	struct reader reader = {
		.xml = xml,
		.dialect = dialect,
		.entities = allocated(xmlNewDoc(NULL)),
		.unread = text,
		.budget_bytes = GROWTH_MIN_BYTES + GROWTH_FACTOR * (int64_t)text.len,
		.is_mended = is_mended,
		.current = xml->tree.root = tree_new_element(&xml->tree, TAG_HTML, 0),
		.depth = 1,
	};

	if (is_mended) {
		reader.current = NULL;
		reader.depth = 0;
	}
	reader.entities->intSubset =
		allocated(xmlCreateIntSubset(reader.entities, NULL, NULL, NULL));
	reader.parser = allocated(xmlCreateIOParserCtxt(&handlers, &reader, give_input, NULL,
							&reader, XML_CHAR_ENCODING_NONE));
	/* The limits here take the place of libxml2's, which refuse long texts and many references.
	 */
	xmlCtxtUseOptions(reader.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_IGNORE_ENC |
						 XML_PARSE_HUGE | XML_PARSE_NOERROR |
						 XML_PARSE_NOWARNING);
	xmlParseDocument(reader.parser);
	xmlFreeDoc(TAKE(reader.parser->myDoc));
	return reader.parser->wellFormed && !reader.has_given_up;
}

static bool read_mended(struct xml *xml, struct span text, const struct xml_dialect *dialect,
			bool keep_entities)
{
	AUTO(buf) struct buf mended = { 0 };

	xml_release(xml);
	*xml = (struct xml){ 0 };
	xml_mend(&mended, text, keep_entities, xml);
	return read_tree(xml, buf_span(&mended), dialect, true);
}

void xml_parse_dialect(struct xml *xml, struct span text, const struct xml_dialect *dialect)
{
	bool declares_entities =
		span_find(xml_skip_prolog(&(struct span){ text.data, text.len }), "<!ENTITY");

	if (read_tree(xml, span_trim(text), dialect, false))
		return;
	xml->is_cut = xml->is_too_large || (dialect && dialect->streamed);
	if (xml->is_cut || (declares_entities && read_mended(xml, text, dialect, true)))
		return;
	/* It is well formed now, so only a limit can stop the parser. */
	if (!read_mended(xml, text, dialect, false))
		xml->is_cut = true;
	xml->has_unread_entities = declares_entities;
}

void xml_parse(struct xml *xml, struct span text)
{
	xml_parse_dialect(xml, text, NULL);
}

static void ignore_message(void *context, const char *format, ...)
{
}

void xml_init(void)
{
	names_init();
	xmlInitParser();
	xmlSetGenericErrorFunc(NULL, ignore_message);
}
