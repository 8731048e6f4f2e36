#include "workers/fetch/transfer.h"

#include "base/address.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "base/uri.h"
#include "base/utf8.h"
#include "workers/fetch/coding.h"
#include "workers/fetch/trust.h"
#include "workers/fetch/verdict.h"

#define CONNECT_TIMEOUT_MS (10 * SECOND_MS)
#define RECEIVE_BUFFER_BYTES (128 * KIB)

/* A short redirect body is read to keep the connection; a long one is not worth it. */
#define SKIPPED_MAX_BYTES (64 * KIB)

/* Servers give up on a reader after a minute. Where that would look like the end, we risk less. */
#define PARKED_MAX_MS (50 * SECOND_MS)
#define PARKED_UNFRAMED_MAX_MS SECOND_MS

/* After this long without progress, the other side may think a connection dead, and so may we. */
#define SILENCE_MS SECOND_MS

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

	transfer->last_socket = fd;
	transfer->lacked_socket |= fd < 0 && is_shortage(errno);
	return fd;
}

#if CURL_AT_LEAST_VERSION(7, 80, 0)
/* A pooled connection may have been opened by a request with a wider reach. */
static int on_connected(void *arg, char *server, char *local, int server_port, int local_port)
{
	struct transfer *transfer = arg;
	struct address address;

	transfer->may_connect = address_parse(&address, server) && admit(transfer, &address);
	transfer->was_sent |= transfer->may_connect;
	return transfer->may_connect ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

static void guard_reuse(struct transfer *transfer)
{
	SET(transfer, CURLOPT_PREREQFUNCTION, on_connected);
	SET(transfer, CURLOPT_PREREQDATA, transfer);
}
#else
static int on_traffic(CURL *handle, curl_infotype kind, char *data, size_t len, void *arg)
{
	struct transfer *transfer = arg;

	transfer->was_sent |=
		kind == CURLINFO_HEADER_OUT && !span_starts((struct span){ data, len }, "CONNECT ");
	return 0;
}

/* This libcurl cannot show us a pooled connection before it sends on it, so none is pooled. */
static void guard_reuse(struct transfer *transfer)
{
	SET(transfer, CURLOPT_FRESH_CONNECT, 1L);
	SET(transfer, CURLOPT_FORBID_REUSE, 1L);
	SET(transfer, CURLOPT_DEBUGFUNCTION, on_traffic);
	SET(transfer, CURLOPT_DEBUGDATA, transfer);
	SET(transfer, CURLOPT_VERBOSE, 1L);
}
#endif

static curl_off_t amount(const struct transfer *transfer, CURLINFO which)
{
	curl_off_t value = -1;

	if (transfer->handle)
		curl_easy_getinfo(transfer->handle, which, &value);
	return value;
}

static void end_headers(struct transfer *transfer)
{
	struct fetch_reply *reply = &transfer->reply;
	long status = 0;

	curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
	if (status / 100 == 1 && status != 101)
		return;
	reply->status = MIN(status, 999);
	transfer->has_headers = true;
	transfer->is_packed = coding_is_declared(reply);
	transfer->skips_body = fetch_reply_is_redirect(reply) ||
			       (transfer->request.skips_media &&
				headers_declare_media(reply, transfer->request.url));
}

static size_t on_header(char *data, size_t size, size_t len, void *arg)
{
	struct transfer *transfer = arg;
	struct span line = { data, len };

	/* A trailer comes too late to say what the body is. */
	if (transfer->has_headers)
		return len;
	if (!headers_add_line(&transfer->header_reader, &transfer->reply, line)) {
		transfer->reply.outcome = FETCH_HEADERS_TOO_LARGE;
		return 0;
	}
	if (span_trim(line).len == 0 && !span_starts(line, " ") && !span_starts(line, "\t"))
		end_headers(transfer);
	return len;
}

/* Until it is unpacked, a body that is not declared to be text could be of any format. */
static int64_t size_limit(const struct transfer *transfer)
{
	const struct fetch_request *request = &transfer->request;
	struct span type = span_of(fetch_reply_header(&transfer->reply, "content-type"));

	if (!transfer->is_packed)
		return fetch_size_limit(request, &transfer->reply);
	return span_starts_nocase(type, "text/") ? request->max_bytes
						 : format_size_limit(NULL, request->max_bytes);
}

static bool check_size(struct transfer *transfer)
{
	struct fetch_reply *reply = &transfer->reply;
	int64_t size = (int64_t)reply->body.len;

	if (size <= transfer->request.max_bytes || size <= size_limit(transfer))
		return true;
	reply->outcome = FETCH_TOO_LARGE;
	return false;
}

/* A body that grew by steps would be copied at each. */
static void reserve_declared_size(struct transfer *transfer)
{
	curl_off_t size = amount(transfer, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);

	if (size > 0)
		buf_reserve(&transfer->reply.body, (size_t)MIN(size, SMALL_BODY_BYTES));
}

static size_t on_body(char *data, size_t size, size_t len, void *arg)
{
	struct transfer *transfer = arg;
	struct buf *body = &transfer->reply.body;

	if (transfer->skips_body) {
		transfer->skipped_bytes += len;
		return transfer->skipped_bytes <= SKIPPED_MAX_BYTES ? len : 0;
	}
	if (!transfer->request.has_room && body->len + len > SMALL_BODY_BYTES) {
		transfer->state = TRANSFER_NEEDS_ROOM;
		return CURL_WRITEFUNC_PAUSE;
	}
	if (!body->len)
		reserve_declared_size(transfer);
	buf_add(body, data, len);
	/* Packing can make a short body longer. */
	if (transfer->is_packed && body->len <= SMALL_BODY_BYTES)
		return len;
	return check_size(transfer) ? len : 0;
}

static void set_request(struct transfer *transfer)
{
	const struct fetch_request *request = &transfer->request;

	for (size_t i = 0; i < request->headers.count; i++)
		transfer->headers =
			allocated(curl_slist_append(transfer->headers, request->headers.items[i]));
	SET(transfer, CURLOPT_URL, request->url);
	SET(transfer, CURLOPT_HTTPHEADER, transfer->headers);
	SET(transfer, CURLOPT_ACCEPT_ENCODING, ACCEPTED_CODINGS);
	SET(transfer, CURLOPT_HTTP_CONTENT_DECODING, 0L);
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

static bool is_secure(const struct transfer *transfer)
{
	return span_starts(span_of(transfer->request.url), "https:");
}

static void set_connection(struct transfer *transfer)
{
	const struct fetch_request *request = &transfer->request;

#if CURL_AT_LEAST_VERSION(7, 85, 0)
	SET(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
#else
	SET(transfer, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
	if (!trust_apply(transfer->handle))
		abort();
	SET(transfer, CURLOPT_SHARE, transfer->pool->share);
	SET(transfer, CURLOPT_PROXY, request->proxy ?: "");
	SET(transfer, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
	SET(transfer, CURLOPT_CONNECTTIMEOUT_MS,
	    (long)(CONNECT_TIMEOUT_MS +
		   (request->waits_to_connect ? MIN(request->timeout_ms, DAY_MS) : 0)));
	SET(transfer, CURLOPT_BUFFERSIZE, (long)RECEIVE_BUFFER_BYTES);
	SET(transfer, CURLOPT_NOSIGNAL, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
	/* Else removing a handle would wait for its resolver thread, and stall all the others. */
	SET(transfer, CURLOPT_QUICK_EXIT, 1L);
#endif
	/* Only over TLS does a connection show at once whether it can carry several requests. */
	SET(transfer, CURLOPT_PIPEWAIT, (long)is_secure(transfer));
}

struct transfer *transfer_start(CURLM *multi, int64_t id, struct fetch_request request)
{
	struct transfer *transfer = xmalloc(sizeof(*transfer));

	*transfer = (struct transfer){
		.id = id,
		.request = request,
		.started_at_ms = monotonic_ms(),
		.deadline_ms = monotonic_ms() + request.timeout_ms,
		.handle = allocated(curl_easy_init()),
		.pool = pool_join(),
		.last_socket = -1,
		.header_reader.keeps_cookies = request.keeps_cookies,
	};
	set_request(transfer);
	set_connection(transfer);
	SET(transfer, CURLOPT_PRIVATE, transfer);
	SET(transfer, CURLOPT_ERRORBUFFER, transfer->problem);
	SET(transfer, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
	SET(transfer, CURLOPT_OPENSOCKETDATA, transfer);
	guard_reuse(transfer);
	SET(transfer, CURLOPT_HEADERFUNCTION, on_header);
	SET(transfer, CURLOPT_HEADERDATA, transfer);
	SET(transfer, CURLOPT_WRITEFUNCTION, on_body);
	SET(transfer, CURLOPT_WRITEDATA, transfer);
	if (curl_multi_add_handle(multi, transfer->handle) != CURLM_OK)
		out_of_memory();
	return transfer;
}

static void disconnect(CURLM *multi, struct transfer *transfer)
{
	if (!transfer->handle)
		return;
	curl_multi_remove_handle(multi, transfer->handle);
	curl_easy_cleanup(TAKE(transfer->handle));
	pool_leave(TAKE(transfer->pool));
}

void transfer_free(CURLM *multi, struct transfer *transfer)
{
	disconnect(multi, transfer);
	curl_slist_free_all(transfer->headers);
	fetch_request_release(&transfer->request);
	fetch_reply_release(&transfer->reply);
	free(transfer);
}

static void end_in_failure(struct transfer *transfer, enum fetch_outcome outcome, const char *words)
{
	struct fetch_reply *reply = &transfer->reply;
	struct buf detail = { 0 };

	utf8_add_safe_line(&detail, span_trim(span_of(words)));
	reply->detail = buf_detach(&detail);
	reply->outcome = outcome;
	reply->was_never_sent = !transfer->was_sent;
	if (outcome == FETCH_TOO_LARGE || outcome == FETCH_DROPPED)
		reply->size_limit = size_limit(transfer);
	if (outcome == FETCH_HEADERS_TOO_LARGE)
		strlist_release(&reply->headers);
	buf_release(&reply->body);
	transfer->state = TRANSFER_DONE;
}

/* A bomb meets the limit here, like any long reply. */
static void unpack(struct transfer *transfer)
{
	struct fetch_reply *reply = &transfer->reply;
	bool has_room = transfer->request.has_room;
	AUTO(buf) struct buf plain = { 0 };
	enum unpacking result = coding_unpack(
		reply, (size_t)(has_room ? size_limit(transfer) : SMALL_BODY_BYTES), &plain);

	if (result == UNPACKING_TOO_LARGE && !has_room) {
		transfer->state = TRANSFER_NEEDS_ROOM;
		return;
	}
	buf_release(&reply->body);
	reply->body = TAKE(plain);
	transfer->is_packed = false;
	transfer->state = TRANSFER_DONE;
	if (!check_size(transfer) || result == UNPACKING_TOO_LARGE)
		end_in_failure(transfer, FETCH_TOO_LARGE, "the body is too large");
	else if (result != UNPACKED && reply->status >= 400)
		buf_release(&reply->body); /* its status says more than its damage would */
	else if (result == UNPACKING_TOO_SLOW)
		end_in_failure(transfer, FETCH_FAILED,
			       "its compressed body passes the limit of 1 s to unpack");
	else if (result == UNPACKING_CUT_SHORT)
		end_in_failure(transfer, FETCH_INTERRUPTED, "its compressed body stops short");
	else if (result == UNPACKING_DAMAGED)
		end_in_failure(
			transfer, FETCH_FAILED,
			"its body is damaged, or is not compressed as its Content-Encoding says");
}

/* libcurl closes an HTTP/1 connection that it gives up on, but goes on using an HTTP/2 one. */
static bool may_have_gone_silent(const struct transfer *transfer, CURLcode verdict)
{
	bool was_abandoned = verdict == CURLE_ABORTED_BY_CALLBACK && !transfer->has_headers &&
			     monotonic_ms() - transfer->started_at_ms >= SILENCE_MS;

	return is_secure(transfer) && transfer->was_sent &&
	       (verdict == CURLE_OPERATION_TIMEDOUT || was_abandoned);
}

static const char *words_for(const struct transfer *transfer, CURLcode verdict)
{
	if (verdict == CURLE_OK)
		return "the reply stopped among its headers";
	/* nghttp2's code for a refusal by libcurl, which ends every stream of the connection. */
	if (strstr(transfer->problem, "returned -902"))
		return "the headers of a reply on its HTTP/2 connection pass the limit of 128 KiB";
	return transfer->problem[0] ? transfer->problem : curl_easy_strerror(verdict);
}

void transfer_finish(CURLM *multi, struct transfer *transfer, CURLcode verdict)
{
	enum fetch_outcome outcome = verdict_outcome(transfer, verdict);
	bool was_stopped = transfer->state != TRANSFER_RUNNING;

	transfer->reply.proxy_has_answered =
		outcome != FETCH_ANSWERED && verdict_clears_proxy(transfer, verdict);
	if (may_have_gone_silent(transfer, verdict))
		pool_retire(transfer->pool);
	if (was_stopped || (transfer->was_held_up && outcome == FETCH_INTERRUPTED))
		end_in_failure(transfer, FETCH_DROPPED,
			       "it was dropped while it waited for memory");
	else if (outcome != FETCH_ANSWERED)
		end_in_failure(transfer, outcome, words_for(transfer, verdict));
	else if (transfer->is_packed)
		unpack(transfer);
	else
		transfer->state = TRANSFER_DONE;
	disconnect(multi, transfer);
}

static bool end_can_be_told(const struct transfer *transfer)
{
	long version = 0;

	if (transfer->is_packed || amount(transfer, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T) >= 0)
		return true;
	curl_easy_getinfo(transfer->handle, CURLINFO_HTTP_VERSION, &version);
	return version >= CURL_HTTP_VERSION_2_0 ||
	       fetch_reply_header(&transfer->reply, "transfer-encoding");
}

int64_t transfer_park(struct transfer *transfer)
{
	int64_t declared = amount(transfer, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
	int64_t limit = size_limit(transfer);

	transfer->state = TRANSFER_PARKED;
	transfer->parked_at_ms = monotonic_ms();
	transfer->deadline_ms =
		monotonic_ms() +
		(end_can_be_told(transfer) ? PARKED_MAX_MS : PARKED_UNFRAMED_MAX_MS);
	return declared > 0 && !transfer->is_packed ? MIN(declared, limit) : limit;
}

void transfer_resume(CURLM *multi, struct transfer *transfer, int64_t id, int64_t timeout_ms)
{
	transfer->id = id;
	transfer->state = TRANSFER_RUNNING;
	transfer->request.has_room = true;
	transfer->was_held_up = monotonic_ms() - transfer->parked_at_ms >= SILENCE_MS;
	transfer->deadline_ms = monotonic_ms() + timeout_ms;
	if (!transfer->handle) {
		unpack(transfer);
		return;
	}

	CURLcode verdict = curl_easy_pause(transfer->handle, CURLPAUSE_CONT);

	if (verdict != CURLE_OK)
		transfer_finish(multi, transfer, verdict);
}

int64_t transfer_overrun_bytes(const struct transfer *transfer)
{
	int64_t received = amount(transfer, CURLINFO_SIZE_DOWNLOAD_T);

	return MAX(received - (int64_t)transfer->reply.body.len - RECEIVE_BUFFER_BYTES, 0);
}
