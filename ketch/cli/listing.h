/* Prints the findings of any kind of search: as text, as lines of columns, or as JSON. */
#pragma once

#include "ketch/cli/command.h"
#include "ketch/ops/search/findings.h"

struct listing {
	const char *query;
	struct {
		const char *key, *value; /* left out if the value is empty */
	} before_backend[2], after_backend;
	bool shows_failures; /* in the frontmatter */
	void (*add_text)(struct buf *out, json_object *result);
	const char *columns[4]; /* the members that --minimal prints */
};

MUST_CHECK bool listing_print(const struct invocation *invocation, const struct listing *listing,
			      const struct findings *findings, struct error *err);

/* The parts of that: what goes to stderr, and the text of the results from one on. */
void listing_warn(const struct invocation *invocation, const struct findings *findings);
void listing_add(struct buf *out, const struct invocation *invocation,
		 const struct listing *listing, const struct findings *findings, size_t first);

/* Adds an indented line, unless the text is empty. */
void listing_add_line(struct buf *out, const char *label, const char *text);

/* An array of strings, joined; empty for anything else. */
char *listing_join(json_object *array, const char *separator);

/* Fences the lines from that byte on, if the settings say so. */
void listing_fence(struct buf *out, const struct invocation *invocation, size_t start);
