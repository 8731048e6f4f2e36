#include "workers/mime/mhtml.h"

#include "workers/mime/restore.h"
#include "workers/options.h"

/* The part that the start parameter names, or else the first page, or else the first of all. */
static GMimePart *find_root(const struct mime *mime)
{
	struct span start = span_of(g_mime_object_get_content_type_parameter(mime->top, "start"));
	GMimePart *page = NULL;

	start = span_after(start, span_starts(start, "<"));
	start.len -= span_ends(start, ">");
	for (size_t i = 0; i < mime->count; i++) {
		GMimePart *part = mime->parts[i];

		if (start.len && span_equals(start, g_mime_part_get_content_id(part) ?: ""))
			return part;
		if (!page && part_is_page(part))
			page = part;
	}
	return page ?: mime->parts[0];
}

static void warn_of_what_is_left(const struct mime *mime, const GMimePart *root, size_t frames_read,
				 struct document *doc)
{
	size_t frames = 0;

	for (size_t i = 0; i < mime->count; i++)
		frames += mime->parts[i] != root && part_is_page(mime->parts[i]);
	frames -= frames_read;
	if (frames)
		document_warn(doc, "the file also holds %zu frame%s, whose text was not read",
			      frames, frames == 1 ? "" : "s");
	if (mime->is_cut_short)
		document_warn(doc, "the file is cut short, so the page may not be whole");
}

bool mhtml_read(const struct convert_request *request, struct document *doc, struct error *err)
{
	AUTO(mime) struct mime mime = { 0 };
	AUTO(buf) struct buf html = { .ceiling = (size_t)request->max_bytes };

	if (!mime_parse(&mime, buf_span(&request->body), request->content_type, err))
		return false;

	GMimePart *root = find_root(&mime);
	AUTO_FREE char *content_type = part_content_type(root);
	struct extract_options options = options_of_request(request);
	size_t frames_read = restore_page(&html, &mime, root);

	if (html.overflowed)
		return fail(err, ERROR_UPSTREAM, "the saved page passes the limit of %d MiB",
			    (int)(html.ceiling / MIB));
	options.url = part_web_location(root) ?: request->url;
	options.content_type = content_type;
	/* It is the record of a visit that is over, so nothing in it is rendered or followed. */
	options.want_verdict = false;
	options.refresh = NULL;
	if (!extract_document(buf_span(&html), &options, doc, err))
		return false;
	warn_of_what_is_left(&mime, root, frames_read, doc);
	return true;
}
