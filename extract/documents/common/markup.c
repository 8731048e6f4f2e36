#include "extract/documents/common/markup.h"

#include <math.h>

#define PROPERTIES_MAX 200
#define DECIMAL_MAX_BYTES 64

#define OOXML "http://schemas.openxmlformats.org/"
#define STRICT "http://purl.oclc.org/ooxml/"
#define MICROSOFT "http://schemas.microsoft.com/office/"
#define ODF "urn:oasis:names:tc:opendocument:xmlns:"

/* clang-format off */
#define BOTH(area, name, prefix) { OOXML area "/2006/" name, prefix }, { STRICT area "/" name, prefix }

static const struct {
	const char *uri, *prefix;
} namespaces[] = {
	BOTH("wordprocessingml", "main", "w"),
	BOTH("spreadsheetml", "main", "x"),
	BOTH("presentationml", "main", "p"),
	BOTH("drawingml", "main", "a"),
	BOTH("drawingml", "chart", "c"),
	BOTH("drawingml", "diagram", "dgm"),
	BOTH("drawingml", "wordprocessingDrawing", "wp"),
	BOTH("drawingml", "spreadsheetDrawing", "xdr"),
	BOTH("officeDocument", "math", "m"),
	BOTH("officeDocument", "relationships", "r"),
	{ OOXML "package/2006/relationships", "" },
	{ OOXML "markup-compatibility/2006", "mc" },
	{ MICROSOFT "word/2006/wordml", "w" },
	{ MICROSOFT "drawing/2010/main", "a14" },
	{ MICROSOFT "drawing/2014/chartex", "cx" },
	{ MICROSOFT "powerpoint/2018/8/main", "p" },
	{ MICROSOFT "spreadsheetml/2018/threadedcomments", "x" },
	{ "urn:schemas-microsoft-com:vml", "v" },
	{ "urn:schemas-microsoft-com:office:office", "o" },
	{ ODF "office:1.0", "office" },
	{ ODF "text:1.0", "text" },
	{ ODF "table:1.0", "table" },
	{ ODF "style:1.0", "style" },
	{ ODF "drawing:1.0", "draw" },
	{ ODF "presentation:1.0", "presentation" },
	{ ODF "chart:1.0", "chart" },
	{ ODF "meta:1.0", "meta" },
	{ ODF "manifest:1.0", "manifest" },
	{ "http://openoffice.org/2009/office", "office" },
	{ ODF "svg-compatible:1.0", "svg" },
	{ "urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0", "loext" },
	{ "http://purl.org/dc/elements/1.1/", "dc" },
	{ "http://purl.org/dc/terms/", "dcterms" },
	{ "http://www.w3.org/XML/1998/namespace", "xml" },
	{ "http://www.w3.org/1998/Math/MathML", "" },
	{ ODF "container", "" },
	{ "http://www.idpf.org/2007/opf", "" },
};
/* clang-format on */

const char *markup_prefix_of(struct span uri)
{
	FOR_EACH(known, namespaces)
		if (span_equals(uri, known->uri))
			return known->prefix;
	return NULL;
}

const struct node *xml_from(const struct node *node, const char *name)
{
	while (node && !xml_is(node, name))
		node = node->next;
	return node;
}

static const struct node *property_of(const struct node *parent, const char *name, size_t len)
{
	const struct node *at = parent->first_child;

	for (int i = 0; at && i < PROPERTIES_MAX; i++, at = at->next)
		if (!node_is_text(at) && strncmp(at->data, name, len) == 0 && at->data[len] == '>')
			return at;
	return NULL;
}

const struct node *xml_at(const struct node *node, const char *path)
{
	while (node && *path) {
		size_t len = (size_t)(strchrnul(path, '/') - path);

		node = property_of(node, path, len);
		path += len + (path[len] == '/');
	}
	return node;
}

const struct node *xml_find(const struct node *within, const char *name)
{
	const struct node *at = xml_first(within);

	while (at && !xml_is(at, name))
		at = node_walk(at, within);
	return at;
}

struct span xml_attribute(const struct node *node, const char *name)
{
	size_t len = strlen(name);

	for (size_t i = 0; node && i < node->attribute_count; i++) {
		struct span own = attribute_name(&node->attributes[i]);

		if (own.len >= len && memcmp(own.data + own.len - len, name, len) == 0 &&
		    (own.len == len ||
		     (own.data[own.len - len - 1] == ':' && !span_starts(own, "r:"))))
			return attribute_value(&node->attributes[i]);
	}
	return (struct span){ 0 };
}

/* Some programs write whole numbers with a point. The bounds keep sums from overflowing. */
int64_t xml_number(const struct node *node, const char *name, int64_t otherwise)
{
	struct span text = xml_attribute(node, name);
	int64_t number;

	if (!text.len || !span_to_int(span_cut(&text, '.'), &number))
		return otherwise;
	return MIN(MAX(number, -INT32_MAX), INT32_MAX);
}

bool xml_flag(const struct node *node, const char *name, bool otherwise)
{
	struct span text = xml_attribute(node, name);
	bool value;

	return text.len && span_to_bool(text, &value) ? value : otherwise;
}

bool decimal_read(struct span text, double *number, struct span *rest)
{
	char copy[DECIMAL_MAX_BYTES], *end;
	size_t len = 0;

	for (; len < MIN(text.len, sizeof(copy) - 1) &&
	       (ascii_is_digit(text.data[len]) ||
		(text.data[len] && strchr("+-.eE", text.data[len])));
	     len++)
		copy[len] = text.data[len];
	copy[len] = '\0';
	*number = strtod(copy, &end);
	if (rest)
		*rest = span_after(text, (size_t)(end - copy));
	return end > copy && isfinite(*number);
}

void node_map_fill(struct span_map *map, const struct node *parent, const char *name,
		   const char *attribute)
{
	FOR_EACH_NAMED(child, parent, name)
		node_map_put(map, xml_attribute(child, attribute), child);
}
