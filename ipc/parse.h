/* Messages of the parser workers: to a template over its socket, and to one child over pipes. */
#pragma once

#include "base/document.h"
#include "base/part.h"
#include "ipc/record.h"

/* Comes with the child's two pipes, and is answered when the child is gone. A cancel kills it. */
extern const struct record_type fork_type;

struct child_end {
	int64_t signal; /* 0 if it exited */
	int64_t exit_status;
	bool cancelled; /* killed on request */
};
DECLARE_RECORD(child_end)

/* Answered with a document. */
struct convert_request {
	char *url;
	char *content_type;
	char *refresh;
	char *selector;
	int64_t mode; /* enum extract_mode */
	int64_t max_bytes;
	bool want_source;
	bool want_links;
	bool want_controls;
	bool want_verdict;
	struct strlist shell_markers;
	struct buf body;
};
DECLARE_RECORD(convert_request)

/* Likewise, by ketch-pdf. */
struct pdf_request {
	char *pages; /* as in base/page_ranges.h */
	struct buf body;
};
DECLARE_RECORD(pdf_request)

extern const struct record_type document_type;

/* Answered with done. */
struct selector_request {
	char *selector;
};
DECLARE_RECORD(selector_request)

/* The one is answered with the other. */
DECLARE_RECORD(part_request)
DECLARE_RECORD(part)
