#include "ketch/ops/convert/convert.h"

#include "base/alloc.h"
#include "base/limits.h"
#include "base/page_ranges.h"
#include "base/utf8.h"
#include "ipc/fetch.h"
#include "ketch/ops/convert/converter.h"
#include "ketch/secrets/secrets.h"
#include "ketch/supervisor/parser.h"

void convert_warm(void)
{
	service_warm(&extract_parser.template);
}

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
static void redact(struct document *doc)
{
	char **facts[] = { &doc->title,	      &doc->author,	&doc->published,     &doc->updated,
			   &doc->description, &doc->language,	&doc->canonical_url, &doc->anchors,
			   &doc->lead,	      &doc->forward_url };

	FOR_EACH(fact, facts)
		secrets_redact_string(*fact);
	for (size_t i = 0; i < doc->warnings.count; i++)
		secrets_redact_string(&doc->warnings.items[i]);
	secrets_redact(&doc->markdown);
	secrets_redact(&doc->source);
	secrets_redact(&doc->links);
}

static bool convert_text(const struct config *config, const struct conversion *conversion,
			 const struct buf *body, struct document *doc, struct error *err)
{
	AUTO(strlist) struct strlist markers = config_list(config, "spa_markers");
	/* Everything in it is borrowed. */
	struct convert_request convert = {
		.url = (char *)conversion->url,
		.content_type = (char *)conversion->content_type,
		.refresh = (char *)conversion->refresh,
		.selector = (char *)conversion->selector,
		.mode = config_choice(config, "extract_mode"),
		.max_bytes = config_number(config, "max_bytes"),
		.want_source = conversion->want_source,
		.want_links = conversion->want_links,
		.want_controls = conversion->want_controls,
		.want_verdict = conversion->want_verdict,
		.shell_markers = markers,
		.body = *body,
	};
	struct request request = { &convert_request_type, &convert, &document_type };

	if (!parser_call(&extract_parser, &request, doc, err))
		return false;
	if (conversion->pages)
		document_warn(doc, "--pages applies only to PDFs, so all of this is shown");
	return true;
}

static bool convert_pdf(const struct config *config, const struct conversion *conversion,
			const struct buf *body, struct document *doc, struct error *err)
{
	struct pdf_request pdf = { (char *)conversion->pages, *body };
	struct conversion as_markdown = { .content_type = "text/markdown; charset=utf-8" };
	AUTO(buf) struct buf output = { 0 };

	if (conversion->want_source || conversion->selector)
		return fail(err, ERROR_VALIDATION,
			    "--raw and --select need HTML, but this is a PDF; leave them out");
	if (!config_string(config, CONVERTER_SETTING))
		return parser_call(&pdf_parser,
				   &(struct request){ &pdf_request_type, &pdf, &document_type },
				   doc, err);
	if (conversion->pages)
		return fail(err, ERROR_VALIDATION,
			    "--pages cannot be passed to config " CONVERTER_SETTING
			    "; leave out one of them");
	return converter_call(config, body, &output, err) &&
	       convert_text(config, &as_markdown, &output, doc, err);
}

/* The reader of PDFs knows no headers, so the other parser is asked where this one leads. */
static bool add_refresh(const struct config *config, const struct conversion *conversion,
			struct document *doc, struct error *err)
{
	struct conversion as_text = { .url = conversion->url,
				      .content_type = "text/plain; charset=utf-8",
				      .refresh = conversion->refresh,
				      .want_verdict = conversion->want_verdict };
	AUTO(document) struct document text = { 0 };

	if (!convert_text(config, &as_text, &doc->markdown, &text, err))
		return false;
	buf_release(&doc->markdown);
	doc->markdown = TAKE(text.markdown);
	free(doc->forward_url);
	doc->forward_url = TAKE(text.forward_url);
	return true;
}

bool convert_body(const struct config *config, const struct conversion *conversion,
		  const struct buf *body, struct document *doc, struct error *err)
{
	bool is_pdf = body_is_pdf(conversion->content_type, buf_span(body));
	bool converted = (is_pdf ? convert_pdf : convert_text)(config, conversion, body, doc, err);

	if (converted && is_pdf && conversion->refresh)
		converted = add_refresh(config, conversion, doc, err);
	doc->is_pdf = is_pdf;
	redact(doc);
	return converted;
}

bool convert_draft(const struct draft *draft, struct document *doc, struct error *err)
{
	if (draft->parts.count > DRAFT_PARTS_MAX)
		return fail(err, ERROR_UPSTREAM, "the page has more than the limit of %d parts",
			    DRAFT_PARTS_MAX);

	bool converted = parser_call(
		&extract_parser, &(struct request){ &draft_type, draft, &document_type }, doc, err);

	redact(doc);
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
