#include "extract/extract.h"

#include "base/limits.h"
#include "base/url.h"
#include "extract/common/gzip.h"
#include "extract/common/text.h"
#include "extract/content/marks.h"
#include "extract/content/phrases.h"
#include "extract/content/text.h"
#include "extract/dates/date.h"
#include "extract/feed.h"
#include "extract/formats.h"
#include "extract/frontmatter.h"
#include "extract/html/charset.h"
#include "extract/html/links.h"
#include "extract/markdown/writer.h"
#include "extract/marks/hints.h"
#include "extract/page/controls.h"
#include "extract/page/facts.h"
#include "extract/replies/gfm.h"
#include "extract/selector/selector.h"
#include "extract/sniff.h"
#include "extract/verdict/refresh.h"

void extract_init(void)
{
	names_init();
	class_hints_init();
	marks_init();
	phrases_init();
	charset_init();
	controls_init();
	facts_init();
	gfm_init();
}

/* Adds text less its invisible characters, with LF for each line end and none at its end. */
static int64_t add_plain_text(struct buf *out, struct span text)
{
	size_t hidden = 0;

	for (struct span line; span_next_line(&text, &line);) {
		hidden += text_add_visible(out, line);
		buf_add_char(out, '\n');
	}

	size_t len = out->len;

	while (len && out->data[len - 1] == '\n')
		len--;
	buf_set_len(out, len);
	return (int64_t)hidden;
}

static void add_fenced(struct document *doc, struct span language, struct span text)
{
	AUTO(writer) struct writer writer = writer_start(&doc->markdown);
	AUTO(buf) struct buf code = { 0 };

	doc->hidden_chars = add_plain_text(&code, text);
	if (code.len)
		writer_add_code(&writer, language, buf_span(&code));
}

/* That of Markdown which starts with a top heading. */
static char *title_of_text(struct span text)
{
	text = span_trim(text);
	if (!span_starts(text, "# "))
		return NULL;
	return text_to_fact(span_after(span_cut(&text, '\n'), 2));
}

/* Other XML is shown as it is, and needs no parser. */
static bool read_feed(struct span text, const struct extract_options *options, struct document *doc)
{
	AUTO(xml) struct xml xml = { 0 };

	if (!looks_like_feed(text) && !span_find(text, "<channel") && !span_find(text, "<feed"))
		return false;
	xml_parse(&xml, text);
	return feed_to_document(&xml, options, doc);
}

static void text_to_document(struct span body, enum format format,
			     const struct extract_options *options, struct document *doc)
{
	AUTO(buf) struct buf decoded = { 0 };
	struct span text =
		charset_decode(body, options->content_type,
			       format == FORMAT_XML ? CHARSET_XML : CHARSET_TEXT, &decoded);

	if (options->want_source)
		buf_add_span(&doc->source, text);
	if (format == FORMAT_MARKDOWN) {
		doc->hidden_chars = add_plain_text(&doc->markdown, frontmatter_take(text, doc));
		date_document(doc);
		if (!doc->title)
			doc->title = title_of_text(buf_span(&doc->markdown));
	} else if (format == FORMAT_TEXT) {
		doc->hidden_chars = add_plain_text(&doc->markdown, text);
	} else if (format == FORMAT_JSON || !read_feed(text, options, doc)) {
		add_fenced(doc, format == FORMAT_JSON ? SPAN("json") : SPAN("xml"), text);
	}
}

/* For a body that is not HTML. Returns whether a Refresh header leads anywhere. */
static bool note_refresh(const struct extract_options *options, struct document *doc)
{
	AUTO(refresh)
	struct refresh refresh = refresh_find(options->refresh, NULL, options->url, NULL);
	struct text_measure text = { 0 };

	if (!refresh.url)
		return false;
	text_measure_add(&text, buf_span(&doc->markdown));
	refresh_apply(&refresh, text.letters, options->want_verdict, doc);
	if (options->want_links && starts_as_url(span_of(refresh.url)))
		document_add_link(&doc->links,
				  &(struct link){ { refresh.url, strcspn(refresh.url, "#") },
						  .may_act = refresh_is_timeout(&refresh) });
	return true;
}

/* As "feed.xml.gz" is, whatever its type. Other archives are not read. */
static bool is_packed_feed(struct span body)
{
	AUTO(buf) struct buf start = { 0 }, decoded = { 0 };

	gzip_peek(body, &start);
	return looks_like_feed(charset_decode(buf_span(&start), NULL, CHARSET_TEXT, &decoded));
}

bool extract_document(struct span body, const struct extract_options *options, struct document *doc,
		      struct error *err)
{
	static const char *const names[] = { [FORMAT_TEXT] = "plain text",
					     [FORMAT_MARKDOWN] = "Markdown",
					     [FORMAT_JSON] = "JSON",
					     [FORMAT_XML] = "XML" };
	AUTO(buf) struct buf unpacked = { 0 };
	enum format format;

	/* A server may pack a page and not say so, or pack it twice. */
	if ((format_is_declared(options->content_type) || is_packed_feed(body)) &&
	    !gzip_unpack(&body, options->max_bytes ?: BODY_MAX_BYTES, &unpacked, err))
		return false;
	if (!format_detect(body, options, &format, err)) {
		if (!options->want_verdict || !note_refresh(options, doc))
			return false;
		document_warn(doc, "%s", err->message);
		error_release(err);
		return true;
	}
	if (format != FORMAT_HTML && options->selector)
		return fail(err, ERROR_VALIDATION,
			    "a selector needs HTML, but this is %s; leave the selector out",
			    names[format]);
	if (format != FORMAT_HTML) {
		text_to_document(body, format, options, doc);
		note_refresh(options, doc);
	} else if (!html_to_document(body, options, doc, err)) {
		return false;
	}
	if (doc->markdown.overflowed)
		return fail(
			err, ERROR_UPSTREAM,
			"the Markdown would pass the limit of %d MiB; select a part of the page",
			(int)(BODY_MAX_BYTES / MIB));
	return true;
}

bool extract_check_selector(const char *selector, struct error *err)
{
	return selector_match(selector, NULL, NULL, err);
}
