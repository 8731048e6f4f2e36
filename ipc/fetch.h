/* Messages of ketch-fetch: one HTTP exchange, with no redirect followed. */
#pragma once

#include "ipc/record.h"

#define HEADERS_MAX 256
#define HEADER_MAX_BYTES (128 * KIB)
#define HEADERS_MAX_BYTES (512 * KIB)

/* Of a reply as it is received. libcurl takes no more, nor a line of over 100 KiB. */
#define REPLY_HEADERS_MAX_BYTES (300 * KIB)
/* Set-Cookie lines are limited only by their bytes. */
#define REPLY_HEADERS_MAX (HEADERS_MAX + REPLY_HEADERS_MAX_BYTES / sizeof("set-cookie:"))

struct fetch_request {
	char *method;
	char *url;
	char *credentials;	/* for Basic authentication, escaped as in a URL */
	struct strlist headers; /* "Name: value" */
	struct buf body;

	char *proxy;
	int64_t reach;	       /* enum address_class: the most that may be connected to, */
	struct strlist ranges; /* besides these */

	int64_t timeout_ms;
	int64_t max_bytes;
	int64_t max_pdf_bytes;
	bool keeps_cookies; /* leave Set-Cookie in the reply, for a browser */
	bool skips_media; /* leave out a body that is declared to be an image, a film or an archive
			   */
};
DECLARE_RECORD(fetch_request)

enum fetch_outcome {
	FETCH_ANSWERED,
	FETCH_REFUSED, /* `address` is beyond the request's reach */
	FETCH_TOO_LARGE,
	FETCH_HEADERS_TOO_LARGE,
	FETCH_TIMED_OUT,
	FETCH_INTERRUPTED, /* the connection broke, or the reply stopped short */
	FETCH_NO_SUCH_HOST,
	FETCH_UNREACHABLE,
	FETCH_BAD_CERTIFICATE,
	FETCH_BAD_AUTHORITIES,
	FETCH_NO_PROXY,
	FETCH_PROXY_CANNOT_REACH, /* a SOCKS proxy answered, but has no way to the host */
	FETCH_PROXY_DECLINES,	  /* or will not take it */
	FETCH_SHORTAGE,		  /* of descriptors, threads or memory, on this machine */
	FETCH_FAILED,		  /* in some other way, and would do so again */
};

struct fetch_reply {
	int64_t outcome;
	char *detail;  /* libcurl's words for a failure */
	char *address; /* the server's; NULL through a proxy */
	int64_t status;
	struct strlist headers; /* "name: value", in printable ASCII, names in lower case */
	struct buf body;	/* decompressed; empty for a redirect */
};
DECLARE_RECORD(fetch_reply)

/* The first value of a header whose name is given in lower case, or NULL. */
const char *fetch_reply_header(const struct fetch_reply *reply, const char *name);

bool fetch_reply_is_redirect(const struct fetch_reply *reply);
bool fetch_reply_is_pdf(const struct fetch_reply *reply);

/* By declared type, which may be NULL, or by signature. */
bool body_is_pdf(const char *content_type, struct span body);
