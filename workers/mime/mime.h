/* The parts of a MIME message, whatever it is a message of. GMime takes them apart. */
#pragma once

#include <gmime/gmime.h>

#include "base/buf.h"
#include "base/error.h"

struct mime {
	GMimeObject *top;  /* has the message's own headers */
	GMimePart **parts; /* those that hold content, in order; `top` owns them */
	size_t count, capacity;
	bool is_cut_short;
};

/* Call it before the sandbox. */
void mime_init(void);

/* content_type, which may be NULL, stands in for the headers of a body that has none. */
MUST_CHECK bool mime_parse(struct mime *mime, struct span body, const char *content_type,
			   struct error *err);
void mime_release(struct mime *mime);
DEFINE_AUTO_RELEASE(mime)

bool part_is(GMimePart *part, const char *type, const char *subtype);

/* Its type with its charset, owned. */
char *part_content_type(GMimePart *part);

/* Adds its bytes, free of their transfer encoding but still in their own character set. */
void part_add_content(struct buf *out, GMimePart *part);
