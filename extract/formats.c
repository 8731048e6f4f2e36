#include "extract/formats.h"

#include "base/utf8.h"
#include "extract/text.h"

#define SNIFF_BYTES 1024

#define SIGNATURE(bytes, type)                                                                     \
	{                                                                                          \
		bytes, sizeof(bytes) - 1, type                                                     \
	}

static const struct {
	const char *bytes;
	size_t len;
	const char *type;
} signatures[] = {
	SIGNATURE("\x89PNG\r\n", "image/png"),
	SIGNATURE("\xFF\xD8\xFF", "image/jpeg"),
	SIGNATURE("GIF87a", "image/gif"),
	SIGNATURE("GIF89a", "image/gif"),
	SIGNATURE("PK\3\4", "application/zip"),
	SIGNATURE("\x1F\x8B\x08", "application/gzip"),
	SIGNATURE("\x28\xB5\x2F\xFD", "application/zstd"),
	SIGNATURE("\177ELF", "application/x-executable"),
};

static bool refuse(struct error *err, struct span type)
{
	return fail(
		err, ERROR_VALIDATION,
		"unsupported content type %.*s: ketch reads HTML, PDF, Markdown, text, JSON, XML and feeds",
		SPAN_ARGS(utf8_first(type, 100)));
}

/* Random bytes are one in ten control characters. NUL is not counted: UTF-16 is full of it. */
static bool looks_binary(struct span start)
{
	size_t controls = 0;

	if (span_starts(start, "\xFF\xFE") || span_starts(start, "\xFE\xFF"))
		return false;
	for (size_t i = 0; i < start.len; i++)
		controls += start.data[i] > 0 && start.data[i] < ' ' && start.data[i] != '\033' &&
			    !ascii_is_space(start.data[i]);
	return controls > 4 && controls > start.len / 32;
}

static bool looks_like_json(struct span text)
{
	struct span rest = span_trim(span_after(span_first(text, SNIFF_BYTES), 1));

	if (span_starts(text, "{"))
		return span_ends(text, "}") && (span_starts(rest, "\"") || span_equals(rest, "}"));
	/* Prose may start with "[1]", but it does not go on with nothing but numbers. */
	while (rest.len && rest.data[0] && strchr("[]0123456789+-.,eE \t\r\n", rest.data[0]))
		rest = span_after(rest, 1);
	return span_starts(text, "[") && span_ends(text, "]") &&
	       (!rest.len || span_starts(rest, "{") || span_starts(rest, "\""));
}

static bool looks_like_xml(struct span start)
{
	if (span_starts(start, "<?xml"))
		return !text_mentions(start, "<html") && !span_find(start, "DOCTYPE html");
	return span_starts(start, "<rss") || span_starts(start, "<feed ") ||
	       span_starts(start, "<feed>") || span_starts(start, "<rdf:RDF");
}

static bool sniff(struct span body, enum format *format, struct error *err)
{
	struct span text = span_trim(utf8_skip_bom(body));

	FOR_EACH(signature, signatures)
		if (body.len >= signature->len &&
		    memcmp(body.data, signature->bytes, signature->len) == 0)
			return refuse(err, span_of(signature->type));
	if (looks_binary(span_first(body, SNIFF_BYTES)))
		return refuse(err, SPAN("application/octet-stream"));
	*format = looks_like_json(text)				  ? FORMAT_JSON
		  : looks_like_xml(span_first(text, SNIFF_BYTES)) ? FORMAT_XML
								  : FORMAT_HTML;
	return true;
}

bool format_detect(struct span body, const char *content_type, enum format *format,
		   struct error *err)
{
	struct span rest = span_of(content_type);
	struct span first = span_cut(&rest, ';');
	struct span type = span_trim(span_cut(&first, ','));

	if (!type.len)
		return sniff(body, format, err);
	if (text_is_one_of(type, "text/html application/xhtml+xml"))
		*format = FORMAT_HTML;
	else if (span_ends_nocase(type, "json"))
		*format = FORMAT_JSON;
	else if ((span_ends_nocase(type, "/xml") || span_ends_nocase(type, "+xml")) &&
		 !span_starts_nocase(type, "image/"))
		*format = text_mentions(span_first(body, SNIFF_BYTES), "<html") ? FORMAT_HTML
										: FORMAT_XML;
	else if (
		span_starts_nocase(type, "text/") ||
		text_is_one_of(
			type,
			"application/javascript application/x-javascript application/yaml "
			"application/x-yaml application/toml application/x-sh application/sql application/markdown"))
		*format = FORMAT_TEXT;
	else
		return refuse(err, type);
	return true;
}
