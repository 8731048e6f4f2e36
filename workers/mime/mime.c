#include "workers/mime/mime.h"

#include "base/alloc.h"
#include "base/utf8.h"

DEFINE_AUTO_FREE(stream, GMimeStream *, g_object_unref)
DEFINE_AUTO_FREE(parser, GMimeParser *, g_object_unref)
DEFINE_AUTO_FREE(parser_options, GMimeParserOptions *, g_mime_parser_options_free)

/* GLib's own handler would ask about the terminal. */
static void ignore_log(const char *domain, GLogLevelFlags level, const char *text, void *unused)
{
}

void mime_init(void)
{
	g_log_set_default_handler(ignore_log, NULL);
	g_mime_init();
}

static void note_warning(gint64 offset, GMimeParserWarning warning, const char *item, void *arg)
{
	struct mime *mime = arg;

	mime->is_cut_short |=
		warning == GMIME_WARN_TRUNCATED_MESSAGE || warning == GMIME_CRIT_NESTING_OVERFLOW;
}

/* The parser bounds the depth. */
static void list_parts(struct mime *mime, GMimeObject *object)
{
	if (GMIME_IS_PART(object)) {
		mime->parts = xgrow(mime->parts, &mime->capacity, mime->count, sizeof(GMimePart *));
		mime->parts[mime->count++] = GMIME_PART(object);
	} else if (GMIME_IS_MULTIPART(object)) {
		GMimeMultipart *multipart = GMIME_MULTIPART(object);

		for (int i = 0; i < g_mime_multipart_get_count(multipart); i++)
			list_parts(mime, g_mime_multipart_get_part(multipart, i));
	}
}

static GMimeStream *stream_of(struct span body, const char *content_type)
{
	GMimeStream *stream = g_mime_stream_mem_new();

	body = utf8_skip_bom(body);
	while (body.len && ascii_is_space(body.data[0]))
		body = span_after(body, 1);
	if (content_type && span_starts(body, "--"))
		g_mime_stream_printf(stream, "Content-Type: %s\r\n\r\n", content_type);
	g_mime_stream_write(stream, body.data, body.len);
	g_mime_stream_reset(stream);
	return stream;
}

/*
 * GMime 3.2.14 gave this function a fourth parameter, and kept the library's name. On both of our
 * architectures, an argument too many does no harm.
 */
static void ask_for_warnings(GMimeParserOptions *options, struct mime *mime)
{
	typedef void setter(GMimeParserOptions *, GMimeParserWarningFunc, gpointer, GDestroyNotify);
	setter *set = (setter *)G_CALLBACK(g_mime_parser_options_set_warning_callback);

	set(options, note_warning, mime, NULL);
}

bool mime_parse(struct mime *mime, struct span body, const char *content_type, struct error *err)
{
	AUTO(stream) GMimeStream *stream = stream_of(body, content_type);
	AUTO(parser) GMimeParser *parser = g_mime_parser_new_with_stream(stream);
	AUTO(parser_options) GMimeParserOptions *options = g_mime_parser_options_new();

	ask_for_warnings(options, mime);
	mime->top = g_mime_parser_construct_part(parser, options);
	list_parts(mime, mime->top);
	return mime->count ||
	       fail(err, ERROR_UPSTREAM,
		    "the file's MIME structure is damaged, and no part can be read; get another copy");
}

void mime_release(struct mime *mime)
{
	g_clear_object(&mime->top);
	free(mime->parts);
}

bool part_is(GMimePart *part, const char *type, const char *subtype)
{
	return g_mime_content_type_is_type(g_mime_object_get_content_type(GMIME_OBJECT(part)), type,
					   subtype);
}

char *part_content_type(GMimePart *part)
{
	GMimeContentType *type = g_mime_object_get_content_type(GMIME_OBJECT(part));
	AUTO_FREE char *text =
		xasprintf("%s/%s; charset=%s", g_mime_content_type_get_media_type(type),
			  g_mime_content_type_get_media_subtype(type),
			  g_mime_content_type_get_parameter(type, "charset") ?: "");
	struct buf safe = { 0 };

	/* A message may quote it. */
	utf8_add_safe_line(&safe, span_of(text));
	return buf_detach(&safe);
}

void part_add_content(struct buf *out, GMimePart *part)
{
	GMimeDataWrapper *content = g_mime_part_get_content(part);
	AUTO(stream) GMimeStream *stream = g_mime_stream_mem_new();
	const GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));

	if (content && g_mime_data_wrapper_write_to_stream(content, stream) > 0)
		buf_add(out, (const char *)bytes->data, bytes->len);
}
