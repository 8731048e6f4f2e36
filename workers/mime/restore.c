#include "workers/mime/restore.h"

#include "base/limits.h"
#include "base/url.h"
#include "base/utf8.h"
#include "extract/common/span_map.h"
#include "extract/common/text.h"
#include "extract/html/charset.h"

struct restorer {
	struct buf *out;
	const struct mime *mime;
	struct span_map frames; /* by id, to a position among the parts, plus one */
	struct buf own_link;	/* how a link to a place in the page starts */
	size_t frames_set;
};

static void restorer_release(struct restorer *restorer)
{
	span_map_release(&restorer->frames);
	buf_release(&restorer->own_link);
}
DEFINE_AUTO_RELEASE(restorer)

bool part_is_page(GMimePart *part)
{
	return part_is(part, "text", "html") || part_is(part, "application", "xhtml+xml");
}

const char *part_web_location(GMimePart *part)
{
	const char *location = g_mime_part_get_content_location(part);
	struct span url = span_of(location);

	return starts_as_url(url) && url.len <= URL_MAX_BYTES && utf8_is_valid(url) ? location
										    : NULL;
}

/* In ASCII, so that it suits the page whatever its character set. */
static void add_attribute_value(struct buf *out, struct span text)
{
	while (text.len && !out->overflowed) {
		uint32_t c = utf8_next(&text);

		if (c == '&')
			buf_add_string(out, "&amp;");
		else if (c == '"' || c >= 0x80)
			buf_addf(out, "&#%u;", c);
		else
			buf_add_char(out, (char)c);
	}
}

/* Moves what precedes the needle to the output, and drops the needle. */
static bool pass(struct buf *out, struct span *tag, const char *needle)
{
	const char *found = span_find(*tag, needle);

	if (!found)
		return false;
	buf_add(out, tag->data, (size_t)(found - tag->data));
	*tag = span_after(*tag, (size_t)(found - tag->data) + strlen(needle));
	return true;
}

/* A frame is named by the id of its part. It gets its address back, or else its text. */
static void add_frame_source(struct restorer *restorer, struct span id)
{
	size_t place = span_map_get(&restorer->frames, id);
	GMimePart *frame = place ? restorer->mime->parts[place - 1] : NULL;
	AUTO(buf) struct buf content = { 0 }, decoded = { 0 };

	if (!frame)
		return;
	if (part_web_location(frame)) {
		buf_add_string(restorer->out, " src=\"");
		add_attribute_value(restorer->out, span_of(part_web_location(frame)));
	} else {
		AUTO_FREE char *type = part_content_type(frame);

		part_add_content(&content, frame);
		buf_add_string(restorer->out, " srcdoc=\"");
		add_attribute_value(restorer->out, charset_decode(buf_span(&content), type,
								  CHARSET_HTML, &decoded));
		restorer->frames_set++;
	}
	buf_add_char(restorer->out, '"');
	/* Once only, or the page could grow with the square of the file. */
	*span_map_add(&restorer->frames, id) = 0;
}

static void add_tag(struct restorer *restorer, struct span tag)
{
	struct buf *out = restorer->out;

	if (span_starts(tag, "<template") && pass(out, &tag, " shadowmode="))
		buf_add_string(out, " shadowrootmode=");
	else if (span_starts(tag, "<a ") && restorer->own_link.len &&
		 pass(out, &tag, restorer->own_link.data))
		buf_add_string(out, " href=\"#");
	else if ((span_starts(tag, "<iframe") || span_starts(tag, "<frame")) &&
		 pass(out, &tag, " src=\"cid:"))
		add_frame_source(restorer, span_cut(&tag, '"'));
	buf_add_span(out, tag);
}

/* Each style element has become a part, and with it what the page hides or strikes out. */
static void add_styles(struct buf *out, const struct mime *mime, const GMimePart *root)
{
	/* Those of a frame follow that frame. */
	for (size_t i = 0;
	     i < mime->count && (mime->parts[i] == root || !part_is_page(mime->parts[i])); i++) {
		GMimePart *part = mime->parts[i];
		AUTO(buf) struct buf content = { 0 };

		if (!part_is(part, "text", "css") ||
		    !span_starts(span_of(g_mime_part_get_content_location(part)), "cid:"))
			continue;
		part_add_content(&content, part);

		struct span sheet = buf_span(&content);

		if (span_starts(sheet, "@charset"))
			span_cut(&sheet, ';');
		if (!text_mentions(sheet, "</style"))
			buf_addf(out, "<style>%.*s</style>", SPAN_ARGS(sheet));
	}
}

size_t restore_page(struct buf *out, const struct mime *mime, GMimePart *root)
{
	AUTO(restorer) struct restorer restorer = { out, mime };
	AUTO(buf) struct buf saved = { 0 };

	part_add_content(&saved, root);

	struct span rest = buf_span(&saved);

	if (!part_is(root, "text", "html") || is_utf16(rest)) {
		buf_add_span(out, rest);
		return 0;
	}
	for (size_t i = 0; i < mime->count; i++) {
		const char *id = g_mime_part_get_content_id(mime->parts[i]);

		if (id && mime->parts[i] != root && part_is_page(mime->parts[i]))
			*span_map_add(&restorer.frames, span_of(id)) = i + 1;
	}
	if (part_web_location(root)) {
		struct span url = span_of(part_web_location(root));

		buf_add_string(&restorer.own_link, " href=\"");
		add_attribute_value(&restorer.own_link, span_cut(&url, '#'));
		buf_add_char(&restorer.own_link, '#');
	}
	while (pass(out, &rest, "<")) {
		const char *end = span_find(rest, ">");
		size_t len = end ? (size_t)(end - rest.data) : rest.len;

		add_tag(&restorer, (struct span){ rest.data - 1, len + 1 });
		rest = span_after(rest, len);
	}
	buf_add_span(out, rest);
	add_styles(out, mime, root);
	return restorer.frames_set;
}
