#include "extract/formats.h"

#include "base/alloc.h"
#include "base/format.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/html/charset.h"
#include "extract/ole.h"
#include "extract/sniff.h"

bool format_refuse(struct error *err, struct span type)
{
	AUTO_FREE char *titles = format_titles();

	return fail(err, ERROR_VALIDATION,
		    "unsupported content type %.*s: ketch reads %s and feeds%s",
		    SPAN_ARGS(utf8_first(type, 100)), titles,
		    span_starts(type, "image/") ? "; config ocr turns OCR on" : "");
}

static struct span bare_type(const char *content_type)
{
	struct span rest = span_of(content_type);
	struct span first = span_cut(&rest, ';');

	return span_trim(span_cut(&first, ','));
}

/* False unless the type is one of text. */
static bool format_of_type(struct span type, enum format *format)
{
	if (span_is_among_nocase(type, "text/html application/xhtml+xml"))
		*format = FORMAT_HTML;
	else if (span_ends_nocase(type, "json"))
		*format = FORMAT_JSON;
	else if ((span_ends_nocase(type, "/xml") || span_ends_nocase(type, "+xml")) &&
		 !span_starts_nocase(type, "image/"))
		*format = FORMAT_XML;
	else if (span_ends_nocase(type, "markdown"))
		*format = FORMAT_MARKDOWN;
	else if (span_starts_nocase(type, "text/") ||
		 span_is_among_nocase(
			 type,
			 "application/javascript application/x-javascript application/yaml "
			 "application/x-yaml application/toml application/x-sh application/sql"))
		*format = FORMAT_TEXT;
	else
		return false;
	return true;
}

bool format_is_declared(const char *content_type)
{
	enum format format;

	return format_of_type(bare_type(content_type), &format);
}

/* False unless the URL's path has the ending of a type of text. */
static bool format_of_url(const char *url, enum format *format)
{
	return format_of_type(span_of(format_type_of_url(url)), format);
}

/* Some of these are written in ASCII, which is no more readable for that. */
static bool is_type_of_media(struct span type)
{
	return text_mentions(type, "zip postscript rtf") ||
	       span_is_among_nocase(span_cut(&type, '/'), "image audio video font model");
}

static enum format format_by_look(struct span text, bool is_html)
{
	if (looks_like_json(text))
		return FORMAT_JSON;
	if (looks_like_xml(text))
		return FORMAT_XML;
	return is_html ? FORMAT_HTML : FORMAT_TEXT;
}

/* For a type that says nothing, such as application/octet-stream, or that the body belies. */
static bool detect_mislabelled(struct span body, struct span text, struct span type,
			       const char *url, enum format *format, struct error *err)
{
	bool is_page = starts_like_html(text) &&
		       text_mentions(span_first(text, SNIFF_BYTES), "<html <head <body <title");

	if (is_page && !span_starts_nocase(type, "image/svg"))
		*format = FORMAT_HTML;
	else if (is_type_of_media(type) || has_binary_bytes(body))
		return format_refuse(err, type);
	else if (!format_of_url(url, format))
		*format = format_by_look(text, looks_like_html(text));
	return true;
}

/* Text that is only damaged, or in UTF-16, may have many control characters too. */
static bool belies_its_label(struct span body, const char *content_type)
{
	return looks_like_noise(body) && !utf8_is_valid(body) &&
	       !text_mentions(span_of(content_type), "utf-16 ucs-2 unicode");
}

bool format_detect(struct span body, const struct extract_options *options, enum format *format,
		   struct error *err)
{
	struct span type = bare_type(options->content_type);
	AUTO(buf) struct buf decoded = { 0 };
	struct span text =
		span_trim(is_utf16(body) ? charset_decode(body, NULL, CHARSET_TEXT, &decoded)
					 : utf8_skip_bom(body));
	const char *signed_as = sniff_signature(body);
	enum format named;

	if (!ole_rule_out(body, err))
		return false;
	if (signed_as)
		return format_refuse(err, span_of(signed_as));
	/* Servers give feeds every type there is. */
	if (looks_like_feed(text) && !options->type_is_chosen && !options->selector) {
		*format = FORMAT_XML;
		return true;
	}
	if (!type.len) {
		*format = format_by_look(text, options->selector || looks_like_html(text));
		return !looks_like_noise(body) ||
		       format_refuse(err, SPAN("application/octet-stream"));
	}
	if (!format_of_type(type, format))
		return detect_mislabelled(body, text, type, options->url, format, err);
	if (belies_its_label(body, options->content_type))
		return fail(err, ERROR_VALIDATION,
			    "it is labelled %.*s, but holds binary data, which ketch cannot read",
			    SPAN_ARGS(utf8_first(type, 100)));
	if (*format == FORMAT_XML && !looks_like_feed(text) && looks_like_xhtml(text))
		*format = FORMAT_HTML;
	/* Hosts of source code serve every file as plain text. */
	if (*format == FORMAT_TEXT && format_of_url(options->url, &named) &&
	    named == FORMAT_MARKDOWN)
		*format = FORMAT_MARKDOWN;
	return true;
}
