#include "ketch/ops/convert/convert.h"

#include "base/alloc.h"
#include "base/format.h"
#include "base/limits.h"
#include "base/page_ranges.h"
#include "base/utf8.h"
#include "ketch/ops/convert/converter.h"
#include "ketch/ops/convert/ocr.h"
#include "ketch/options/option.h"
#include "ketch/secrets/secrets.h"
#include "ketch/supervisor/parser.h"

bool convert_check(const char *selector, const char *pages, struct error *err)
{
	struct selector_request check = { (char *)selector };

	if (!page_ranges_check(pages, err))
		return false;
	if (!selector)
		return true;
	if (strlen(selector) > SELECTOR_MAX_BYTES)
		return fail(err, ERROR_VALIDATION,
			    "the selector is longer than the limit of 8 KiB");
	return parser_call(&extract_parser,
			   &(struct request){ &selector_request_type, &check, &done_type }, NULL,
			   err);
}

/* An echo that was spelled with entities, or in another charset, shows only now. */
void convert_redact(struct document *doc)
{
	char **facts[] = { &doc->title,	      &doc->author,	 &doc->published,     &doc->updated,
			   &doc->description, &doc->language,	 &doc->canonical_url, &doc->anchors,
			   &doc->lead,	      &doc->forward_url, &doc->fragment_links };

	FOR_EACH(fact, facts)
		secrets_redact_string(*fact);
	for (size_t i = 0; i < doc->warnings.count; i++)
		secrets_redact_string(&doc->warnings.items[i]);
	secrets_redact(&doc->markdown);
	secrets_redact(&doc->source);
	secrets_redact(&doc->links);
}

/* Formats that name one program share its template and its slots. */
static struct parser *parser_of(const struct document_format *format)
{
	static struct parser *parsers[FORMATS_MAX] = { &extract_parser, &xml_parser };
	struct parser **parser = parsers;

	while (*parser && strcmp((*parser)->template.program, format->program) != 0)
		parser++;
	if (!*parser) {
		*parser = xcalloc(1, sizeof(**parser));
		**parser =
			(struct parser)PARSER(format->program, format_cpu_seconds(format->program));
	}
	return *parser;
}

void convert_warm(const char *content_type, const char *url)
{
	const struct document_format *format = format_expected(content_type, url);

	service_warm(&parser_of(format && format->is_document ? format : FORMAT_DEFAULT)->template);
}

static bool parse(const struct config *config, const struct document_format *format,
		  const struct conversion *conversion, const struct buf *body, struct document *doc,
		  struct error *err)
{
	AUTO(strlist) struct strlist markers = config_list(config, "spa_markers");
	/* Everything in it is borrowed. */
	struct convert_request convert = {
		.format = (char *)format->name,
		.url = (char *)conversion->url,
		.content_type = (char *)conversion->content_type,
		.type_is_chosen = conversion->type != NULL,
		.refresh = (char *)conversion->refresh,
		.selector = (char *)conversion->selector,
		.drop = (char *)conversion->drop,
		.pages = (char *)conversion->pages,
		.mode = config_choice(config, "extract_mode"),
		.max_bytes = format_size_limit(format, config_number(config, "max_bytes")),
		.want_source = conversion->want_source,
		.want_links = conversion->want_links && format->has_links,
		.want_ids = conversion->want_ids,
		.want_controls = conversion->want_controls,
		.want_verdict = conversion->want_verdict,
		.shell_markers = markers,
		.awaits_ocr = !conversion->recognised && ocr_is_on(config),
		.recognised = conversion->recognised ? *conversion->recognised : (struct buf){ 0 },
		.body = *body,
	};

	return parser_call(parser_of(format),
			   &(struct request){ &convert_request_type, &convert, &document_type },
			   doc, err);
}

static bool parse_image_at(const struct config *config, const struct document_format *format,
			   const struct conversion *conversion, const struct buf *body, int64_t dpi,
			   struct document *doc, struct error *err)
{
	AUTO(buf) struct buf recognised = { 0 };
	struct conversion with_words = *conversion;

	with_words.recognised = &recognised;
	return ocr_read_image(config, body, dpi, &recognised, err) &&
	       parse(config, format, &with_words, &(struct buf){ 0 }, doc, err);
}

/*
 * Many images state no resolution, or a camera's 72 dpi. Told too few, tesseract takes a ruled
 * table for a picture; told too many, it takes small type for dirt. So the finer one is a second
 * try.
 */
static bool parse_image(const struct config *config, const struct document_format *format,
			const struct conversion *conversion, const struct buf *body,
			struct document *doc, struct error *err)
{
	const int64_t usual_dpi = 150, fine_dpi = 300;
	AUTO(document) struct document finer = { 0 };
	AUTO(error) struct error ignored = { 0 };
	bool is_read = parse_image_at(config, format, conversion, body, usual_dpi, doc, err);
	bool lacks_text = is_read ? doc->warnings.count > 0 : err->kind == ERROR_PRECONDITION;

	if (!lacks_text ||
	    !parse_image_at(config, format, conversion, body, fine_dpi, &finer, &ignored) ||
	    finer.markdown.len <= doc->markdown.len)
		return is_read;
	error_release(err);
	document_release(doc);
	*doc = TAKE(finer);
	return true;
}

/* A PDF is parsed once to learn which pages need OCR, and again with what that found. */
static bool parse_with_ocr(const struct config *config, const struct document_format *format,
			   const struct conversion *conversion, const struct buf *body,
			   struct document *doc, struct error *err)
{
	AUTO(buf) struct buf recognised = { 0 };
	struct conversion again = *conversion;

	again.recognised = &recognised;
	if (format->is_picture)
		return parse_image(config, format, conversion, body, doc, err);
	if (!parse(config, format, conversion, body, doc, err))
		return false;
	if (!doc->ocr_pages || !format->takes_converter || !ocr_is_on(config))
		return true;

	AUTO(document) struct document unread = TAKE(*doc);

	return ocr_read_pages(config, parser_of(format), body, unread.ocr_pages, &recognised,
			      err) &&
	       parse(config, format, &again, body, doc, err);
}

static bool read_format(const struct config *config, const struct document_format *format,
			const struct conversion *conversion, const struct buf *body,
			struct document *doc, struct error *err)
{
	struct conversion as_markdown = { .content_type = "text/markdown; charset=utf-8" };
	AUTO(buf) struct buf output = { 0 };

	if ((conversion->want_source && !format->gives_source) ||
	    (conversion->selector && !format->takes_selector))
		return fail(err, ERROR_VALIDATION, "%s needs HTML, but this is %s; leave it out",
			    option_name(conversion->selector ? "select" : "raw"), format->title);
	if (!format->takes_converter || !config_string(config, CONVERTER_SETTING))
		return parse_with_ocr(config, format, conversion, body, doc, err);
	if (conversion->pages)
		return fail(err, ERROR_VALIDATION,
			    "%s cannot be passed to config " CONVERTER_SETTING
			    "; leave out one of them",
			    option_name("pages"));
	return converter_call(config, body, &output, err) &&
	       parse(config, FORMAT_DEFAULT, &as_markdown, &output, doc, err);
}

/* Only the parser of web text knows headers, so it is asked where this one leads. */
static bool add_refresh(const struct config *config, const struct conversion *conversion,
			struct document *doc, struct error *err)
{
	struct conversion as_text = { .url = conversion->url,
				      .content_type = "text/plain; charset=utf-8",
				      .refresh = conversion->refresh,
				      .want_verdict = conversion->want_verdict };
	AUTO(document) struct document text = { 0 };

	if (!parse(config, FORMAT_DEFAULT, &as_text, &doc->markdown, &text, err))
		return false;
	buf_release(&doc->markdown);
	doc->markdown = TAKE(text.markdown);
	free(doc->forward_url);
	doc->forward_url = TAKE(text.forward_url);
	return true;
}

/* A type that the user chose holds against the look of a text, but not against binary data. */
static const struct document_format *format_of(const struct conversion *conversion,
					       struct span body)
{
	const struct document_format *found =
		format_recognise(conversion->content_type, conversion->url, body);
	const struct document_format *chosen =
		conversion->type ? format_expected(conversion->content_type, NULL) : NULL;

	return chosen && !chosen->is_binary && !found->is_binary && !found->is_web_text ? chosen
											: found;
}

static bool convert_typed(const struct config *config, const struct conversion *conversion,
			  const struct buf *body, struct document *doc, struct error *err)
{
	const struct document_format *format = format_of(conversion, buf_span(body));

	if (format->is_picture && !ocr_is_on(config))
		format = FORMAT_DEFAULT;

	if (conversion->skips_documents && format->is_document)
		return fail(err, ERROR_VALIDATION, "this is a document, and no web page");

	bool converted = read_format(config, format, conversion, body, doc, err);

	if (converted && conversion->refresh && !format->is_web_text)
		converted = add_refresh(config, conversion, doc, err);
	if (converted && conversion->pages && !format->has_pages && !doc->page_count)
		document_warn(doc,
			      "this format has no pages to choose from, so all of it is shown");
	doc->fails_batch = format->fails_batch;
	doc->is_document = format->is_document;
	convert_redact(doc);
	return converted;
}

bool convert_body(const struct config *config, const struct conversion *conversion,
		  const struct buf *body, struct document *doc, struct error *err)
{
	struct conversion typed = *conversion;
	/* The server's character set still holds. */
	AUTO_FREE char *chosen = typed.type ? xasprintf("%s%s", format_type_named(typed.type),
							strchrnul(typed.content_type ?: "", ';'))
					    : NULL;

	typed.content_type = chosen ?: typed.content_type;
	return convert_typed(config, &typed, body, doc, err);
}

bool convert_draft(const struct draft *draft, struct document *doc, struct error *err)
{
	if (draft->parts.count > DRAFT_PARTS_MAX)
		return fail(err, ERROR_UPSTREAM, "the page has more than the limit of %d parts",
			    DRAFT_PARTS_MAX);

	bool converted = parser_call(
		&extract_parser, &(struct request){ &draft_type, draft, &document_type }, doc, err);

	convert_redact(doc);
	return converted;
}

void convert_warn(struct document *doc, const char *format, ...)
{
	AUTO(buf) struct buf line = { 0 };
	va_list args;

	va_start(args, format);
	AUTO_FREE char *warning = xvasprintf(format, args);
	va_end(args);
	utf8_add_safe_line(&line, span_of(warning));
	secrets_redact(&line);
	document_warn(doc, "%.*s", SPAN_ARGS(utf8_first(buf_span(&line), FACT_MAX_BYTES / 4)));
}
