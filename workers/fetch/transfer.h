/* One request as a libcurl handle, held to the request's addresses, sizes and time. */
#pragma once

#include <curl/curl.h>
#include <sys/queue.h>

#include "ipc/fetch.h"

/* The certificate authorities to trust. Either may be NULL. */
struct authorities {
	const char *file;
	const char *folder;
};

struct transfer {
	int64_t id;
	struct fetch_request request;
	struct fetch_reply reply;
	CURL *handle;
	struct curl_slist *headers;
	size_t header_bytes, header_lines;
	size_t skipped_bytes;
	bool skips_body;
	bool may_connect;
	bool lacked_socket;
	bool was_sent;
	bool has_headers; /* all of them, of the final reply */
	char problem[CURL_ERROR_SIZE];
	LIST_ENTRY(transfer) link;
};

/* Takes over the request. The handle's private pointer is the transfer. */
struct transfer *transfer_new(int64_t id, struct fetch_request request,
			      const struct authorities *authorities);
void transfer_free(struct transfer *transfer);

/* Completes the reply from libcurl's verdict. */
void transfer_finish(struct transfer *transfer, CURLcode verdict);
