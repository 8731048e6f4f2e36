#include "ipc/fetch.h"

#include <sys/resource.h>

#include "base/address.h"
#include "base/limits.h"
#include "base/utf8.h"

/* How much of a body is looked at to tell its kind. */
#define SNIFFED_BYTES (8 * KIB)

/* Two to hear from a resolver thread, two of the thread's own, and an idle connection. */
#define DESCRIPTORS_PER_TRANSFER 5
#define DESCRIPTORS_RESERVED 16

static const struct field fetch_request_fields[] = {
	FIELD_STRING(struct fetch_request, method, .max = 16, .required = true),
	FIELD_STRING(struct fetch_request, url, .max = URL_MAX_BYTES, .required = true),
	FIELD_STRING(struct fetch_request, credentials, .max = 3 * URL_MAX_BYTES),
	FIELD_STRINGS(struct fetch_request, headers, .max = HEADER_MAX_BYTES,
		      .max_count = HEADERS_MAX),
	FIELD_BYTES(struct fetch_request, body, .max = BODY_MAX_BYTES),
	FIELD_STRING(struct fetch_request, proxy, .max = URL_MAX_BYTES),
	FIELD_INT(struct fetch_request, reach, .max = ADDRESS_RESTRICTED),
	FIELD_STRINGS(struct fetch_request, ranges, .max = 256, .max_count = SIZE_MAX),
	FIELD_INT(struct fetch_request, timeout_ms, .min = 1, .max = INT64_MAX),
	FIELD_INT(struct fetch_request, max_bytes, .min = 1, .max = BODY_MAX_BYTES),
	FIELD_INT(struct fetch_request, max_pdf_bytes, .min = 1, .max = BODY_MAX_BYTES),
	FIELD_BOOL(struct fetch_request, keeps_cookies),
	FIELD_BOOL(struct fetch_request, skips_media),
	FIELD_BOOL(struct fetch_request, has_room),
	FIELD_INT(struct fetch_request, ticket, .max = INT64_MAX),
};
DEFINE_RECORD(fetch_request);

static const struct field fetch_resume_fields[] = {
	FIELD_INT(struct fetch_resume, ticket, .max = INT64_MAX),
	FIELD_INT(struct fetch_resume, timeout_ms, .min = 1, .max = INT64_MAX),
};
DEFINE_RECORD(fetch_resume);

static const struct field fetch_reply_fields[] = {
	FIELD_INT(struct fetch_reply, outcome, .max = FETCH_FAILED),
	FIELD_STRING(struct fetch_reply, detail, .max = KIB),
	FIELD_STRING(struct fetch_reply, address, .max = ADDRESS_TEXT_BYTES),
	FIELD_INT(struct fetch_reply, status, .max = 999),
	FIELD_STRINGS(struct fetch_reply, headers, .max = HEADERS_MAX_BYTES,
		      .max_count = REPLY_HEADERS_MAX),
	FIELD_BYTES(struct fetch_reply, body, .max = BODY_MAX_BYTES),
	FIELD_INT(struct fetch_reply, size_limit, .max = BODY_MAX_BYTES),
	FIELD_BOOL(struct fetch_reply, was_never_sent),
};
DEFINE_RECORD(fetch_reply);

const char *fetch_reply_header(const struct fetch_reply *reply, const char *name)
{
	for (size_t i = 0; i < reply->headers.count; i++) {
		struct span line = span_of(reply->headers.items[i]);

		if (span_equals(span_cut(&line, ':'), name))
			return line.data + strspn(line.data, " ");
	}
	return NULL;
}

bool fetch_reply_is_redirect(const struct fetch_reply *reply)
{
	int64_t status = reply->status;

	return ((status >= 301 && status <= 303) || status == 307 || status == 308) &&
	       fetch_reply_header(reply, "location");
}

bool body_is_text(struct span body)
{
	if (span_starts(body, "\xff\xfe") || span_starts(body, "\xfe\xff"))
		return true;
	body = span_first(body, SNIFFED_BYTES);
	for (size_t i = 0; i < body.len; i++)
		if ((uint8_t)body.data[i] < ' ' && !ascii_is_space(body.data[i]) &&
		    body.data[i] != '\033')
			return false;
	return true;
}

/* The comment of high bytes that most PDFs have as their second line. */
static bool has_binary_mark(struct span document)
{
	struct span version, mark;

	return span_next_line(&document, &version) && span_next_line(&document, &mark) &&
	       span_starts(mark, "%") && !utf8_is_valid(mark);
}

/* A script may print a warning before the PDF that it serves, but a page may also quote "%PDF-". */
bool body_is_pdf(const char *content_type, struct span body)
{
	struct span start = span_first(body, SNIFFED_BYTES);
	const char *signature = span_find(start, "%PDF-");
	bool is_declared = span_starts_nocase(span_of(content_type), "application/pdf");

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

bool fetch_reply_is_pdf(const struct fetch_reply *reply)
{
	return body_is_pdf(fetch_reply_header(reply, "content-type"), buf_span(&reply->body));
}

int64_t fetch_size_limit(const struct fetch_request *request, const struct fetch_reply *reply)
{
	return fetch_reply_is_pdf(reply) ? request->max_pdf_bytes : request->max_bytes;
}

int64_t fetch_capacity(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) < 0 ||
	    limit.rlim_cur >=
		    DESCRIPTORS_RESERVED + FETCH_CAPACITY_AMPLE * DESCRIPTORS_PER_TRANSFER)
		return FETCH_CAPACITY_AMPLE;
	return MAX(((int64_t)limit.rlim_cur - DESCRIPTORS_RESERVED) / DESCRIPTORS_PER_TRANSFER, 1);
}
