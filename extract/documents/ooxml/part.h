/* A part of an OOXML package, and its relationships, by which it names other parts and links. */
#pragma once

#include "extract/documents/common/package.h"

struct ooxml_part {
	struct package *package;
	struct transcript *t;
	char *name;
	struct xml xml, relations_xml;
	const struct node *top; /* NULL if the part is missing, or has not been parsed */
	const struct node *relations;
	struct span_map by_id; /* to the address of a Relationship element */
};

/* Reads only the relationships. It takes the name, which may be NULL; "" is the package itself. */
void ooxml_part_locate(struct ooxml_part *part, struct package *package, char *name);

/* Each parses a part that `from` refers to. The first counts one that is missing as damage. */
void ooxml_part_open(struct ooxml_part *part, const struct ooxml_part *from, struct span id);
void ooxml_part_open_kind(struct ooxml_part *part, const struct ooxml_part *from, const char *kind);

void ooxml_part_release(struct ooxml_part *part);
DEFINE_AUTO_RELEASE(ooxml_part)

/* Owned names of parts, or NULL. A kind is the last word of a relationship's type: "styles". */
char *ooxml_name_of_id(const struct ooxml_part *part, struct span id);
char *ooxml_name_of_kind(const struct ooxml_part *part, const char *kind);

/* The address outside the package to which an element's r:id leads. Empty if there is none. */
struct span ooxml_link_of(const struct ooxml_part *part, const struct node *element);

/* The one branch of an mc:AlternateContent that is to be read. */
const struct node *ooxml_choose_branch(const struct node *alternatives);

/* Offers the title, author and so on. `root` is the package itself. */
void ooxml_read_facts(const struct ooxml_part *root);
