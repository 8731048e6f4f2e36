/* A page's sections as a tree, in which the entries of an API reference count too, and its ids. */
#pragma once

#include "base/strlist.h"
#include "extract/markdown/places.h"
#include "extract/markdown/sections.h"

/* What some ids point at. All is borrowed, and places are byte offsets. */
struct target {
	struct span ids; /* each followed by a space */
	enum place_kind kind;
	size_t start, end;
};

/* Divisions tile the text. One that is not `is_resumed` stands for a section. */
struct division {
	size_t start, body, end; /* as in struct section */
	size_t until;		 /* the end of its last subsection */
	int level, depth;	 /* both 0 before the first heading */
	const struct division *parent;
	bool is_entry;
	bool is_resumed; /* it is more of its parent's own text, after an entry */
	char *heading;	 /* as plain text; may be empty */
	char *slug;	 /* the anchor that GitHub would give it */
	struct span id;	 /* its first in the HTML, or empty */
};

struct contents {
	struct span text;
	struct division *divisions;
	size_t count;
	struct target *targets;
	size_t target_count, target_capacity;
};

/* `anchors` is as in struct document. Both are borrowed. */
struct contents contents_of(struct span markdown, const char *anchors);
void contents_release(struct contents *contents);
DEFINE_AUTO_RELEASE(contents)

#define FOR_EACH_DIVISION(at, contents)                                                            \
	for (const struct division *(at) = (contents)->divisions;                                  \
	     (at) != (contents)->divisions + (contents)->count; (at)++)

/* That which holds the offset. There must be one. */
struct division *contents_division_at(const struct contents *contents, size_t offset);

/* The section whose text a division is. NULL for resumed text that lies under no heading. */
static inline const struct division *division_owner(const struct division *division)
{
	return division->is_resumed ? division->parent : division;
}

static inline struct span contents_range(const struct contents *contents, size_t start, size_t end)
{
	return span_after(span_first(contents->text, end), start);
}

char *slug_of(struct span heading);
