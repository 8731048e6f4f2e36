/* A ZIP file of XML parts, as OOXML, ODF and EPUB all are. Only this file calls libarchive. */
#pragma once

#include "base/strlist.h"
#include "extract/documents/common/markup.h"
#include "extract/documents/common/transcript.h"

#define PACKAGE_MAX_ENTRIES 50000
/* Of the parts that hold text, both as they are unpacked and as they are read, each time. */
#define PACKAGE_MAX_BYTES (256 * MIB)
#define PART_MAX_ELEMENTS 4000000

struct package {
	struct transcript *t;
	struct span_map by_name; /* in lower case, to a position in `entries`, plus one */
	struct package_entry {
		char *name;
		struct buf bytes; /* empty unless it holds text */
	} * entries;
	size_t count, capacity;
	int64_t unpacked_bytes, read_bytes;
	bool is_encrypted, is_damaged;
};

/* Call it before the sandbox. */
void package_init(void);

/* Lists the entries. Failures here and below are left in the transcript. */
void package_list(struct package *package, struct span zip);

/* Unpacks the listed entries that hold text. */
void package_unpack(struct package *package, struct span zip);

void package_release(struct package *package);
DEFINE_AUTO_RELEASE(package)

bool package_has(const struct package *package, const char *name);

/* Empty if the entry is missing or holds no text, and after a failure. The name may be NULL. */
struct span package_read(struct package *package, const char *name);

/* Parses an entry, and returns its top element, or NULL. */
const struct node *package_parse(struct package *package, const char *name, struct xml *xml);

/* The same, but hands over each element of one name, and does not keep it. */
const struct node *package_stream(struct package *package, const char *name, struct xml *xml,
				  struct xml_dialect streaming);

/* The owned name of the entry to which a reference in the entry `from` leads. */
char *package_resolve(const char *from, struct span reference);
