#include "base/pdf_signature.h"

#include "base/format.h"
#include "base/utf8.h"

/* The comment of high bytes that most PDFs have as their second line. */
static bool has_binary_mark(struct span document)
{
	struct span version, mark;

	return span_next_line(&document, &version) && span_next_line(&document, &mark) &&
	       span_starts(mark, "%") && !utf8_is_valid(mark);
}

/* A script may print a warning before the PDF that it serves, but a page may also quote "%PDF-". */
bool pdf_recognise(struct span body, bool is_declared)
{
	struct span start = span_first(body, FORMAT_GLANCE_BYTES);
	const char *signature = span_find(start, PDF_SIGNATURE);

	if (!signature)
		return is_declared && (body.len == 0 || !body_is_text(body));

	struct span junk = span_first(start, (size_t)(signature - start.data));
	struct span document = span_after(body, junk.len);

	if (span_trim(utf8_skip_bom(junk)).len == 0)
		return true;
	if (is_declared)
		return !body_is_text(document) || span_find(span_first(document, KIB), " obj");
	/* Junk that is binary is the head of an archive. */
	return body_is_text(junk) && (!body_is_text(document) || has_binary_mark(document));
}
