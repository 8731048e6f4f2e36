#include "extract/documents/common/package.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <time.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/html/charset.h"

#define FIRST_READ_BYTES 512
#define READ_BYTES (64 * KIB)
#define NAME_MAX_BYTES (4 * KIB)

DEFINE_AUTO_FREE(archive, struct archive *, archive_read_free)

void package_init(void)
{
	/* libarchive gives names in the locale's character set, and makes a local time of each
	 * date. */
	setlocale(LC_CTYPE, "C.UTF-8");
	setenv("TZ", "UTC0", true);
	tzset();
}

void package_release(struct package *package)
{
	for (size_t i = 0; i < package->count; i++) {
		free(package->entries[i].name);
		buf_release(&package->entries[i].bytes);
	}
	free(package->entries);
	span_map_release(&package->by_name);
}

/* A file that is cut short has no directory at its end, and is then read from its start. */
static struct archive *open_zip(struct span zip)
{
	struct archive *archive = allocated(archive_read_new());

	archive_read_support_format_zip(archive);
	archive_read_set_format_option(archive, "zip", "mac-ext", NULL);
	archive_read_open_memory(archive, zip.data, zip.len);
	return archive;
}

static struct archive_entry *next_entry(struct package *package, struct archive *archive)
{
	struct archive_entry *entry;
	int status = archive_read_next_header(archive, &entry);

	package->is_damaged |= status < ARCHIVE_WARN;
	return status == ARCHIVE_OK || status == ARCHIVE_WARN ? entry : NULL;
}

/* Programs disagree on the case of names, on their slashes, and on escapes in them. */
static char *key_of(struct span name)
{
	struct buf key = { 0 };

	name = span_first(name, NAME_MAX_BYTES);
	uri_add_unescaped(&key, span_after(name, span_starts(name, "/")));
	for (size_t i = 0; i < key.len; i++)
		key.data[i] = key.data[i] == '\\' ? '/' : ascii_lower(key.data[i]);
	return buf_detach(&key);
}

void package_list(struct package *package, struct span zip)
{
	AUTO(archive) struct archive *archive = open_zip(zip);

	for (struct archive_entry *entry; (entry = next_entry(package, archive));) {
		if (package->count == PACKAGE_MAX_ENTRIES) {
			transcript_fail(package->t, ERROR_UPSTREAM,
					"the ZIP file passes the limit of %d entries",
					PACKAGE_MAX_ENTRIES);
			return;
		}

		char *name = key_of(span_of(archive_entry_pathname(entry)));

		package->is_encrypted |= archive_entry_is_encrypted(entry);
		package->entries = xgrow(package->entries, &package->capacity, package->count,
					 sizeof(*package->entries));
		package->entries[package->count++] = (struct package_entry){ name };
		*span_map_add(&package->by_name, span_of(name)) = package->count;
	}
}

static bool is_within_limit(struct package *package, int64_t bytes)
{
	if (bytes > PACKAGE_MAX_BYTES)
		transcript_fail(package->t, ERROR_UPSTREAM,
				"the document passes the limit of %d MiB once it is unpacked",
				(int)(PACKAGE_MAX_BYTES / MIB));
	return transcript_is_sound(package->t);
}

/* Pictures, and Excel's copies of data, can be most of a file. */
static bool is_never_read(struct span name)
{
	const char *dot = memrchr(name.data, '.', name.len);

	return span_find(name, "/pivotcache") || span_find(name, "/externallinks/") ||
	       span_ends(name, "/calcchain.xml") ||
	       (dot && span_is_among(span_of(dot + 1),
				     "png jpg jpeg gif emf wmf svg bin mp3 mp4 ttf otf"));
}

static bool holds_text(struct span name, struct span start)
{
	struct span text = span_trim(utf8_skip_bom(start));

	return span_equals(name, "mimetype") || span_ends(name, ".css") || is_utf16(start) ||
	       !text.len || span_starts(text, "<");
}

static bool read_more(struct package *package, struct archive *archive, struct buf *bytes,
		      size_t count)
{
	la_ssize_t got = archive_read_data(archive, buf_reserve(bytes, count), count);

	package->is_damaged |= got < 0;
	got = MAX(got, 0);
	buf_set_len(bytes, bytes->len + (size_t)got);
	package->unpacked_bytes += got;
	return is_within_limit(package, package->unpacked_bytes) && got > 0;
}

static void unpack_entry(struct package *package, struct archive *archive,
			 struct package_entry *entry, int64_t declared_size)
{
	struct buf *bytes = &entry->bytes;
	size_t size = (size_t)MIN(MAX(declared_size, 0), PACKAGE_MAX_BYTES + 1);

	if (!read_more(package, archive, bytes, FIRST_READ_BYTES) ||
	    !holds_text(span_of(entry->name), buf_span(bytes)) ||
	    !is_within_limit(package, package->unpacked_bytes + (int64_t)size)) {
		buf_release(bytes);
		return;
	}
	while (read_more(package, archive, bytes,
			 bytes->len <= size ? size - bytes->len + 1 : READ_BYTES))
		continue;
	/* A size that was overstated has been reserved all the same. */
	package->unpacked_bytes += (int64_t)(size - MIN(size, bytes->len));
}

void package_unpack(struct package *package, struct span zip)
{
	AUTO(archive) struct archive *archive = open_zip(zip);
	struct archive_entry *found;

	for (size_t i = 0; i < package->count && transcript_is_sound(package->t) &&
			   (found = next_entry(package, archive));
	     i++)
		if (!is_never_read(span_of(package->entries[i].name)))
			unpack_entry(package, archive, &package->entries[i],
				     archive_entry_size(found));
	package->t->omitted[OMITTED_PARTS] += package->is_damaged;
}

static const struct package_entry *entry_named(const struct package *package, const char *name)
{
	AUTO_FREE char *key = key_of(span_of(name));
	size_t number = name ? span_map_get(&package->by_name, span_of(key)) : 0;

	return number ? &package->entries[number - 1] : NULL;
}

bool package_has(const struct package *package, const char *name)
{
	return entry_named(package, name);
}

struct span package_read(struct package *package, const char *name)
{
	const struct package_entry *entry = entry_named(package, name);

	/* Starting a parser costs something, however small the part. */
	package->read_bytes += entry ? (int64_t)MAX(entry->bytes.len, (size_t)KIB) : 0;
	return entry && is_within_limit(package, package->read_bytes) ? buf_span(&entry->bytes)
								      : SPAN("");
}

const struct node *package_stream(struct package *package, const char *name, struct xml *xml,
				  struct xml_dialect streaming)
{
	AUTO(buf) struct buf decoded = { 0 };
	struct span bytes = package_read(package, name);

	if (!bytes.len)
		return NULL;
	streaming.prefix_of = markup_prefix_of;
	streaming.max_elements = PART_MAX_ELEMENTS;
	xml_parse_dialect(xml, charset_decode(bytes, NULL, CHARSET_XML, &decoded), &streaming);
	if (xml->is_too_large)
		transcript_fail(package->t, ERROR_UPSTREAM,
				"a part of the document passes the limit of %d million elements",
				PART_MAX_ELEMENTS / 1000000);
	if (xml->tree.flattened)
		transcript_fail(package->t, ERROR_UPSTREAM,
				"the document's elements nest deeper than the limit of %d",
				HTML_MAX_DEPTH);
	package->t->omitted[OMITTED_PARTS] += xml->is_cut || xml->has_stray_tags;
	return transcript_is_sound(package->t) ? xml_element_from(xml_first(xml->tree.root)) : NULL;
}

const struct node *package_parse(struct package *package, const char *name, struct xml *xml)
{
	return package_stream(package, name, xml, (struct xml_dialect){ 0 });
}

/* Takes the last name off a path, and leaves the slash before it. */
static void cut_last_name(struct buf *path)
{
	const char *slash = memrchr(buf_string(path), '/', path->len);

	buf_set_len(path, slash ? (size_t)(slash + 1 - path->data) : 0);
}

char *package_resolve(const char *from, struct span reference)
{
	struct buf path = { 0 };

	reference = span_first(reference, NAME_MAX_BYTES);
	reference = span_cut(&reference, '#');
	buf_add_string(&path, span_starts(reference, "/") ? "" : from);
	if (reference.len)
		cut_last_name(&path);
	while (reference.len) {
		struct span name = span_cut(&reference, '/');

		if (span_equals(name, "..")) {
			buf_set_len(&path, path.len - (path.len > 0));
			cut_last_name(&path);
		} else if (name.len && !span_equals(name, ".")) {
			buf_add_span(&path, name);
			buf_add_repeated(&path, '/', reference.len > 0);
		}
	}
	return buf_detach(&path);
}
