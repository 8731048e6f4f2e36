#include "workers/fetch/transfer.h"

#include "base/address.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "base/uri.h"
#include "base/utf8.h"
#include "workers/fetch/verdict.h"

#define CONNECT_TIMEOUT_MS (10 * SECOND_MS)
#define RECEIVE_BUFFER_BYTES (128 * KIB)

/* A short redirect body is read to keep the connection; a long one is not worth it. */
#define SKIPPED_MAX_BYTES (64 * KIB)

/* An option that libcurl lacks could be one that safety depends on. */
#define SET(transfer, option, value)                                                               \
	do {                                                                                       \
		if (curl_easy_setopt((transfer)->handle, option, value) != CURLE_OK)               \
			abort();                                                                   \
	} while (0)

/* Behind a proxy the only address that we see is the proxy's, which the operator chose. */
static bool admit(struct transfer *transfer, const struct address *address)
{
	const struct fetch_request *request = &transfer->request;
	char text[ADDRESS_TEXT_BYTES];

	if (request->proxy)
		return true;
	address_format(address, text);
	free(transfer->reply.address);
	transfer->reply.address = xstrdup(text);
	return address_is_admitted(address, (enum address_class)request->reach, &request->ranges);
}

static curl_socket_t on_open_socket(void *arg, curlsocktype purpose, struct curl_sockaddr *to)
{
	struct transfer *transfer = arg;
	struct address address;

	if (!address_from_socket(&address, &to->addr) || !admit(transfer, &address))
		return CURL_SOCKET_BAD;
	transfer->may_connect = true;

	int fd = socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);

	transfer->lacked_socket |= fd < 0 && is_shortage(errno);
	return fd;
}

/* A pooled connection may have been opened by a request with a wider reach. */
static int on_connected(void *arg, char *server, char *local, int server_port, int local_port)
{
	struct transfer *transfer = arg;
	struct address address;

	transfer->may_connect = address_parse(&address, server) && admit(transfer, &address);
	transfer->was_sent |= transfer->may_connect;
	return transfer->may_connect ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

static char *printable_header(struct span line)
{
	struct span name = span_trim(span_cut(&line, ':')), value = span_trim(line);
	AUTO_FREE char *lower = span_dup_lower(name);
	struct buf header = { 0 };

	uri_add_escaped(&header, span_of(lower));
	buf_add_string(&header, ": ");
	for (size_t i = 0; i < value.len; i++)
		if (value.data[i] >= ' ' && value.data[i] <= '~')
			buf_add_char(&header, value.data[i]);
		else
			uri_add_escaped(&header, (struct span){ value.data + i, 1 });
	return buf_detach(&header);
}

static bool is_media(const struct fetch_reply *reply)
{
	static const char *const types[] = { "image/",
					     "audio/",
					     "video/",
					     "font/",
					     "application/zip",
					     "application/gzip",
					     "application/x-gzip",
					     "application/x-tar",
					     "application/x-xz",
					     "application/x-bzip",
					     "application/x-7z",
					     "application/zstd" };

	FOR_EACH(type, types)
		if (span_starts_nocase(span_of(fetch_reply_header(reply, "content-type")), *type))
			return true;
	return false;
}

static void end_headers(struct transfer *transfer)
{
	struct fetch_reply *reply = &transfer->reply;
	long status = 0;

	curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
	if (status / 100 == 1 && status != 101) {
		/* An interim reply, such as Early Hints. */
		strlist_release(&reply->headers);
		transfer->header_lines = 0;
		return;
	}
	reply->status = MIN(status, 999);
	transfer->has_headers = true;
	transfer->skips_body = fetch_reply_is_redirect(reply) ||
			       (transfer->request.skips_media && is_media(reply));
}

static size_t on_header(char *data, size_t size, size_t len, void *arg)
{
	struct transfer *transfer = arg;
	struct span line = { data, len };
	bool is_cookie = span_starts_nocase(line, "set-cookie:");

	/* A trailer comes too late to say what the body is. */
	if (transfer->has_headers)
		return len;
	if (span_trim(line).len == 0) {
		end_headers(transfer);
	} else if (is_cookie ? transfer->request.keeps_cookies : !span_starts(line, "HTTP/")) {
		strlist_add_owned(&transfer->reply.headers, printable_header(line));
		transfer->header_lines += !is_cookie;
	}
	transfer->header_bytes += len;
	if (transfer->header_bytes <= REPLY_HEADERS_MAX_BYTES &&
	    transfer->header_lines <= HEADERS_MAX)
		return len;
	transfer->reply.outcome = FETCH_HEADERS_TOO_LARGE;
	return 0;
}

/* Gets the body after decompression, so a bomb meets the limit like any long reply. */
static size_t on_body(char *data, size_t size, size_t len, void *arg)
{
	struct transfer *transfer = arg;
	const struct fetch_request *request = &transfer->request;
	struct fetch_reply *reply = &transfer->reply;
	int64_t total = (int64_t)(reply->body.len + len);

	if (transfer->skips_body) {
		transfer->skipped_bytes += len;
		return transfer->skipped_bytes <= SKIPPED_MAX_BYTES ? len : 0;
	}
	buf_add(&reply->body, data, len);
	if (total <= request->max_bytes ||
	    (total <= request->max_pdf_bytes && fetch_reply_is_pdf(reply)))
		return len;
	reply->outcome = FETCH_TOO_LARGE;
	return 0;
}

static void set_request(struct transfer *transfer)
{
	const struct fetch_request *request = &transfer->request;

	for (size_t i = 0; i < request->headers.count; i++)
		transfer->headers =
			allocated(curl_slist_append(transfer->headers, request->headers.items[i]));
	SET(transfer, CURLOPT_URL, request->url);
	SET(transfer, CURLOPT_HTTPHEADER, transfer->headers);
	SET(transfer, CURLOPT_ACCEPT_ENCODING, "");
	if (strcmp(request->method, "HEAD") == 0) {
		SET(transfer, CURLOPT_NOBODY, 1L);
	} else if (strcmp(request->method, "GET") != 0) {
		SET(transfer, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.len);
		SET(transfer, CURLOPT_POSTFIELDS, buf_string(&request->body));
		SET(transfer, CURLOPT_CUSTOMREQUEST, request->method);
	}
	if (request->credentials) {
		AUTO(buf) struct buf user = { 0 }, password = { 0 };
		struct span rest = span_of(request->credentials);

		uri_add_unescaped(&user, span_cut(&rest, ':'));
		uri_add_unescaped(&password, rest);
		SET(transfer, CURLOPT_USERNAME, buf_string(&user));
		SET(transfer, CURLOPT_PASSWORD, buf_string(&password));
	}
}

static void set_connection(struct transfer *transfer, const struct authorities *authorities)
{
	const struct fetch_request *request = &transfer->request;

	SET(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
	SET(transfer, CURLOPT_CAINFO, authorities->file);
	SET(transfer, CURLOPT_CAPATH, authorities->folder);
	SET(transfer, CURLOPT_PROXY, request->proxy ?: "");
	SET(transfer, CURLOPT_PROXY_CAINFO, authorities->file);
	SET(transfer, CURLOPT_PROXY_CAPATH, authorities->folder);
	SET(transfer, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
	SET(transfer, CURLOPT_TIMEOUT_MS, (long)request->timeout_ms);
	SET(transfer, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
	SET(transfer, CURLOPT_BUFFERSIZE, (long)RECEIVE_BUFFER_BYTES);
	SET(transfer, CURLOPT_NOSIGNAL, 1L);
	/* Else removing a handle would wait for its resolver thread, and stall all the others. */
	SET(transfer, CURLOPT_QUICK_EXIT, 1L);
	/* Only over TLS does a connection show at once whether it can carry several requests. */
	SET(transfer, CURLOPT_PIPEWAIT, (long)span_starts(span_of(request->url), "https:"));
}

struct transfer *transfer_new(int64_t id, struct fetch_request request,
			      const struct authorities *authorities)
{
	struct transfer *transfer = xmalloc(sizeof(*transfer));

	*transfer = (struct transfer){
		.id = id,
		.request = request,
		.handle = allocated(curl_easy_init()),
	};
	set_request(transfer);
	set_connection(transfer, authorities);
	SET(transfer, CURLOPT_PRIVATE, transfer);
	SET(transfer, CURLOPT_ERRORBUFFER, transfer->problem);
	SET(transfer, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
	SET(transfer, CURLOPT_OPENSOCKETDATA, transfer);
	SET(transfer, CURLOPT_PREREQFUNCTION, on_connected);
	SET(transfer, CURLOPT_PREREQDATA, transfer);
	SET(transfer, CURLOPT_HEADERFUNCTION, on_header);
	SET(transfer, CURLOPT_HEADERDATA, transfer);
	SET(transfer, CURLOPT_WRITEFUNCTION, on_body);
	SET(transfer, CURLOPT_WRITEDATA, transfer);
	return transfer;
}

void transfer_free(struct transfer *transfer)
{
	curl_easy_cleanup(transfer->handle);
	curl_slist_free_all(transfer->headers);
	fetch_request_release(&transfer->request);
	fetch_reply_release(&transfer->reply);
	free(transfer);
}

void transfer_finish(struct transfer *transfer, CURLcode verdict)
{
	struct fetch_reply *reply = &transfer->reply;
	struct buf detail = { 0 };

	reply->outcome = verdict_outcome(transfer, verdict);
	if (reply->outcome == FETCH_ANSWERED)
		return;
	/* The signature stays, since it tells which size limit applied. */
	buf_set_len(&reply->body, MIN(reply->body.len, strlen("%PDF-")));
	if (reply->outcome == FETCH_HEADERS_TOO_LARGE)
		strlist_release(&reply->headers);
	if (verdict == CURLE_OK)
		buf_add_string(&detail, "the reply stopped among its headers");
	else
		utf8_add_safe_line(&detail,
				   span_of(transfer->problem[0] ? transfer->problem
								: curl_easy_strerror(verdict)));
	reply->detail = buf_detach(&detail);
}
