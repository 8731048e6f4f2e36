/* The formats of documents, each a row of formats.def: how to know one, and who reads it. */
#pragma once

#include "base/span.h"

struct document_format {
	const char *name;  /* by which a user chooses it */
	const char *title; /* by which a message names it */

	/* How it is known. The lists have a space between their items. */
	const char *type;
	const char *other_types; /* may be NULL */
	const char *endings;
	const char *signature; /* its first bytes; may be NULL */
	const char *mark;      /* early in it, if others have the same signature, as ZIP files do */
	bool (*recognise)(struct span body, bool is_declared); /* where those do not suffice */

	/* Who reads it. The program answers a convert_request, as in workers/format.h. */
	const char *program;
	int64_t max_bytes; /* config max_bytes holds where that is more */
	int cpu_seconds;
	bool opens_files; /* so only Landlock keeps it from the user's */

	bool is_container; /* others have its signature, and its reader tells them apart */
	bool is_document;  /* which a crawl reads only if it is asked to */
	bool is_binary;	   /* so it is redacted only once read, since its offsets must hold */
	bool is_web_text;  /* so a browser may show it, and its parser judges what a site sent */
	bool is_asked_for; /* in the Accept header, after HTML */
	bool has_pages;	   /* of which some may be chosen */
	bool has_links;	   /* for a crawl to follow */
	bool is_picture;   /* which only OCR can read */
	bool takes_selector;
	bool gives_source;
	bool takes_converter; /* the operator's own, in place of the program */
	bool fails_batch;     /* if it is misused or cannot be read here, whatever the others did */
};

/* Each ends with a NULL name. */
extern const struct document_format document_formats[];
extern const char *const format_names[];

#define FORMATS_MAX 64
#define FORMAT_DEFAULT (&document_formats[0])

/*
 * Goes by the first bytes, then the type, then the URL's ending; those two may be NULL. What no row
 * claims goes to the parser of HTML, which tells the kinds of text apart and refuses the rest.
 */
const struct document_format *format_recognise(const char *content_type, const char *url,
					       struct span body);

/* What a body will be unless its bytes say otherwise, or NULL. */
const struct document_format *format_expected(const char *content_type, const char *url);

/* Whether the body starts as some format must. */
bool format_has_signature(struct span body);

/* Each gives a media type, or NULL if it knows none. Case is ignored. */
const char *format_type_named(const char *name);
const char *format_type_of_path(struct span path);
const char *format_type_of_url(const char *url);

/* The limit for a format, or the greatest of all for NULL, given that of config max_bytes. */
int64_t format_size_limit(const struct document_format *format, int64_t max_bytes);

/* The most that any format of this program is given. */
int format_cpu_seconds(const char *program);

/* Of all formats, as a list for a message. */
char *format_titles(void);

/* How much of a body is looked at to tell its kind. */
#define FORMAT_GLANCE_BYTES (8 * KIB)

/* Whether its start is free of the control characters that only binary data has. */
bool body_is_text(struct span body);
