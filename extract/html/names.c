#include "extract/html/names.h"

#define NAME_BYTES 16
#define SLOT_COUNT 1024

/* Open addressing over an array of names. Slot value 0 is free, and is also "unknown". */
struct name_index {
	const char (*names)[NAME_BYTES];
	uint8_t slots[SLOT_COUNT];
};

#define X(id, name, traits) [TAG_##id] = (traits),
const uint16_t tag_traits[TAG_COUNT] = { HTML_TAGS(X) };
#undef X

#define X(id, name, traits) [TAG_##id] = { name },
static const char tag_names[TAG_COUNT][NAME_BYTES] = { HTML_TAGS(X) };
#undef X

#define X(id, name) [ATTR_##id] = { name },
static const char attribute_names[ATTR_COUNT][NAME_BYTES] = { HTML_ATTRIBUTES(X) };
#undef X

static struct name_index tags = { .names = tag_names };
static struct name_index attributes = { .names = attribute_names };

static inline size_t first_slot(struct span name)
{
	size_t first = (unsigned char)name.data[0] | 0x20;
	size_t last = (unsigned char)name.data[name.len - 1] | 0x20;

	return (first * 149 + last * 11 + name.len * 59) % SLOT_COUNT;
}

static void index_names(struct name_index *index, size_t first, size_t count)
{
	for (size_t id = first; id < count; id++) {
		struct span name = span_of(index->names[id]);
		size_t slot = name.len ? first_slot(name) : 0;

		while (index->slots[slot])
			slot = (slot + 1) % SLOT_COUNT;
		index->slots[slot] = (uint8_t)id;
	}
}

void names_init(void)
{
	static bool done;

	if (done)
		return;
	done = true;
	index_names(&tags, TAG_TEXT + 1, TAG_COUNT);
	index_names(&attributes, ATTR_UNKNOWN + 1, ATTR_COUNT);
}

static inline uint8_t find(const struct name_index *index, struct span name)
{
	if (name.len == 0 || name.len >= NAME_BYTES)
		return 0;
	for (size_t slot = first_slot(name); index->slots[slot]; slot = (slot + 1) % SLOT_COUNT) {
		const char *known = index->names[index->slots[slot]];
		size_t i = 0;

		while (i < name.len &&
		       (known[i] == name.data[i] || known[i] == ascii_lower(name.data[i])))
			i++;
		if (i == name.len && !known[i])
			return index->slots[slot];
	}
	return 0;
}

enum tag tag_find(struct span name)
{
	return find(&tags, name);
}

enum attribute_id attribute_find(struct span name)
{
	return find(&attributes, name);
}

const char *tag_name(enum tag tag)
{
	return tag_names[tag];
}
