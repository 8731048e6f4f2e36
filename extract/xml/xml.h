/*
 * XML, read by libxml2 into the tree that HTML has. Only reader.c calls that library, and
 * ketch-extract links workers/extract/no_xml.c in its place.
 *
 * Every element is TAG_UNKNOWN, and is named by its namespace, whatever prefix the text used. It
 * has no prefix in the document's own namespace, or in XHTML's, and the usual one in others that
 * are well known: "dc:date". The top elements are children of tree.root; there is no head or body.
 */
#pragma once

#include "extract/html/tree.h"

#define XML_ENTITIES_WARNING "entities that are external, faulty or too large were left as written"

struct xml {
	struct tree tree;

	/* What was wrong with the text. */
	bool is_cut;	     /* it ends inside an element, or has too many names to be read whole */
	bool is_too_large;   /* for its dialect, and so it is cut too */
	bool has_stray_tags; /* start and end tags do not pair up */
	bool has_unread_entities; /* external, or too large; references to them stay as written */
	int64_t control_chars;	  /* which XML forbids, and which were left out */
};

/* Call it before the sandbox. */
void xml_init(void);

/* Takes UTF-8, and never fails. It opens nothing: no DTD, and no external entity. */
void xml_parse(struct xml *xml, struct span text);

/* A family of formats whose names are matched by prefixes of the reader's choice. */
struct xml_dialect {
	const char *(*prefix_of)(struct span uri); /* of elements and attributes; NULL if unknown */
	size_t max_elements;			   /* held at once */

	/* Each outermost element of this name is given to take() as it ends, and then forgotten. */
	const char *streamed;
	bool (*take)(void *arg, const struct node *element); /* false ends the reading */
	void *arg;
};

/* As xml_parse(). Text that is streamed is not mended: a fault cuts it. */
void xml_parse_dialect(struct xml *xml, struct span text, const struct xml_dialect *dialect);

static inline void xml_release(struct xml *xml)
{
	tree_release(&xml->tree);
}
DEFINE_AUTO_RELEASE(xml)

/* The first child with this name, or NULL. The parent may be NULL. */
static inline struct node *xml_child(const struct node *parent, const char *name)
{
	if (parent)
		FOR_EACH_CHILD(child, parent)
			if (node_is_named(child, name))
				return child;
	return NULL;
}
