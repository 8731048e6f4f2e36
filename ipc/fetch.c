#include "ipc/fetch.h"

#include "base/address.h"
#include "base/limits.h"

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
};
DEFINE_RECORD(fetch_request);

static const struct field fetch_reply_fields[] = {
	FIELD_INT(struct fetch_reply, outcome, .max = FETCH_FAILED),
	FIELD_STRING(struct fetch_reply, detail, .max = KIB),
	FIELD_STRING(struct fetch_reply, address, .max = ADDRESS_TEXT_BYTES),
	FIELD_INT(struct fetch_reply, status, .max = 999),
	FIELD_STRINGS(struct fetch_reply, headers, .max = HEADERS_MAX_BYTES,
		      .max_count = REPLY_HEADERS_MAX),
	FIELD_BYTES(struct fetch_reply, body, .max = BODY_MAX_BYTES),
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

bool body_is_pdf(const char *content_type, struct span body)
{
	return span_starts_nocase(span_of(content_type), "application/pdf") ||
	       span_starts(body, "%PDF-");
}

bool fetch_reply_is_pdf(const struct fetch_reply *reply)
{
	return body_is_pdf(fetch_reply_header(reply, "content-type"), buf_span(&reply->body));
}
