#include "workers/fetch/headers.h"

#include "base/uri.h"

static void add_value(struct buf *header, struct span value)
{
	for (size_t i = 0; i < value.len; i++)
		if (value.data[i] >= ' ' && value.data[i] <= '~')
			buf_add_char(header, value.data[i]);
		else
			uri_add_escaped(header, (struct span){ value.data + i, 1 });
}

static char *printable_header(struct span line)
{
	AUTO_FREE char *name = span_dup_lower(span_trim(span_cut(&line, ':')));
	struct buf header = { 0 };

	uri_add_escaped(&header, span_of(name));
	buf_add_string(&header, ": ");
	add_value(&header, span_trim(line));
	return buf_detach(&header);
}

static void unfold(char **last, struct span line)
{
	AUTO_FREE char *start = TAKE(*last);
	struct buf header = { 0 };

	buf_addf(&header, "%s ", start);
	add_value(&header, span_trim(line));
	*last = buf_detach(&header);
}

/* Of two types the later counts, but if they agree the first may be the one with a charset. */
static char **keep(struct strlist *headers, char *header)
{
	struct span rest = span_of(header);
	AUTO_FREE char *essence = span_dup(span_cut(&rest, ';'));
	bool is_type = span_starts(span_of(essence), "content-type:") && strchr(essence, '/');

	for (size_t i = 0; is_type && i < headers->count; i++) {
		struct span earlier = span_of(headers->items[i]);

		if (span_starts(earlier, "content-type:") &&
		    (rest.len || !span_starts_nocase(earlier, essence))) {
			free(headers->items[i]);
			headers->items[i] = header;
			return &headers->items[i];
		}
	}
	strlist_add_owned(headers, header);
	return &headers->items[headers->count - 1];
}

bool headers_add_line(struct header_reader *reader, struct fetch_reply *reply, struct span line)
{
	struct strlist *headers = &reply->headers;
	bool is_cookie = span_starts_nocase(line, "set-cookie:");

	reader->bytes += line.len;
	if (span_starts(line, "HTTP/")) {
		/* What came before was an interim reply's. */
		strlist_release(headers);
		reader->lines = 0;
		reader->last = NULL;
	} else if (span_starts(line, " ") || span_starts(line, "\t")) {
		if (reader->last)
			unfold(reader->last, line);
		reader->lines++;
	} else if (span_trim(line).len) {
		reader->last = !is_cookie || reader->keeps_cookies
				       ? keep(headers, printable_header(line))
				       : NULL;
		reader->lines += !is_cookie;
	}
	return reader->bytes <= REPLY_HEADERS_MAX_BYTES && reader->lines <= HEADERS_MAX &&
	       (!reader->last || strlen(*reader->last) <= HEADERS_MAX_BYTES);
}

static bool names_packed_feed(const char *url)
{
	struct span name = { url, strcspn(url, "?#") };

	return span_ends_nocase(name, ".xml.gz") || span_ends_nocase(name, ".rss.gz") ||
	       span_ends_nocase(name, ".atom.gz");
}

/* Office files are ZIP files, and some servers say no more of them. */
static bool may_be_document(const struct fetch_reply *reply, const char *url)
{
	struct span path = span_first(span_of(url), strcspn(url, "?#"));

	return !span_ends_nocase(path, ".zip") &&
	       !strcasestr(fetch_reply_header(reply, "content-disposition") ?: "", ".zip");
}

bool headers_declare_media(const struct fetch_reply *reply, const char *url)
{
	static const char *const types[] = { "image/",
					     "audio/",
					     "video/",
					     "font/",
					     "application/zip",
					     "application/gzip",
					     "application/x-gzip",
					     "application/x-tar",
					     "application/x-xz",
					     "application/x-bzip",
					     "application/x-7z",
					     "application/zstd" };
	const char *declared = fetch_reply_header(reply, "content-type");

	FOR_EACH(type, types)
		if (span_starts_nocase(span_of(declared), *type))
			return !format_expected(declared, url) &&
			       !(strstr(*type, "/zip") && may_be_document(reply, url)) &&
			       !(strstr(*type, "gzip") && names_packed_feed(url));
	return false;
}
