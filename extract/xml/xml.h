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
	bool has_stray_tags; /* start and end tags do not pair up */
	bool has_unread_entities; /* external, or too large; references to them stay as written */
	int64_t control_chars;	  /* which XML forbids, and which were left out */
};

/* Call it before the sandbox. */
void xml_init(void);

/* Takes UTF-8, and never fails. It opens nothing: no DTD, and no external entity. */
void xml_parse(struct xml *xml, struct span text);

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
