/*
 * DOCX, XLSX, PPTX, OpenDocument and EPUB. A change to a ZIP file rarely gets past its checksums,
 * so an input may also be the entries of one: each a name on a line, the text, and a form feed.
 */
#include <archive.h>
#include <archive_entry.h>

#include "tests/fuzz/fuzz.h"

static la_ssize_t take_bytes(struct archive *archive, void *zip, const void *bytes, size_t len)
{
	buf_add(zip, bytes, len);
	return (la_ssize_t)len;
}

static void pack(struct buf *zip, struct span entries)
{
	struct archive *archive = allocated(archive_write_new());

	archive_write_set_format_zip(archive);
	archive_write_zip_set_compression_store(archive);
	archive_write_set_bytes_per_block(archive, 0);
	archive_write_open(archive, zip, NULL, take_bytes, NULL);
	while (entries.len) {
		struct span text = span_cut(&entries, '\f');
		AUTO_FREE char *name = take_line(&text);
		struct archive_entry *entry = allocated(archive_entry_new());

		/* The writer leaks once it has refused an empty name. */
		archive_entry_set_pathname(entry, *name ? name : "-");
		archive_entry_set_filetype(entry, AE_IFREG);
		archive_entry_set_size(entry, (la_int64_t)text.len);
		if (archive_write_header(archive, entry) == ARCHIVE_OK && text.len)
			archive_write_data(archive, text.data, text.len);
		archive_entry_free(entry);
	}
	archive_write_free(archive);
}

void fuzz(struct span input)
{
	AUTO(buf) struct buf zip = { 0 };

	if (!span_starts(input, "PK"))
		pack(&zip, input);
	check_reading(zip.len ? buf_span(&zip) : input, "docx");
}
