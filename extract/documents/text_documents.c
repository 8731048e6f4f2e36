#include "extract/documents/text_documents.h"

#include "extract/documents/delimited.h"
#include "extract/documents/notebook.h"
#include "extract/html/charset.h"
#include "extract/ole.h"
#include "extract/sniff.h"

static bool finish(struct transcript *t, struct span text, const struct extract_options *options,
		   struct error *err)
{
	if (options->want_source)
		buf_add_span(&t->doc->source, text);
	return transcript_finish(t, err);
}

bool notebook_to_document(struct span body, const struct extract_options *options,
			  struct document *doc, struct error *err)
{
	AUTO(buf) struct buf decoded = { 0 };
	AUTO(transcript)
	struct transcript t = transcript_start(doc, options->url, options->want_links);
	struct span text = charset_decode(body, options->content_type, CHARSET_TEXT, &decoded);

	return notebook_read(&t, text) ? finish(&t, text, options, err)
				       : extract_document(body, options, doc, err);
}

bool table_to_document(struct span body, const struct extract_options *options,
		       struct document *doc, struct error *err)
{
	AUTO(buf) struct buf decoded = { 0 };
	AUTO(transcript) struct transcript t = transcript_start(doc, NULL, false);

	if (!ole_rule_out(body, err))
		return false;
	if (sniff_signature(body) || looks_like_noise(body))
		return fail(err, ERROR_VALIDATION, "this is binary data, and no table of values");

	struct span text = charset_decode(body, options->content_type, CHARSET_TEXT, &decoded);

	delimited_read(&t, text);
	return finish(&t, text, options, err);
}
