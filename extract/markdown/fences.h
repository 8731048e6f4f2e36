/* Follows fenced code through Markdown, a line at a time. */
#pragma once

#include "base/span.h"

/* All zeros is outside any fence. */
struct fences {
	struct span open;
	size_t indent;
};

/* Takes the next line. True if it is a fence, or lies between two. */
bool fences_take_line(struct fences *fences, struct span line);

/* The fence that starts the text, or nothing. */
struct span fence_of(struct span text);

/* The length of the quote marks, list markers and indentation that start a line. */
size_t line_prefix_length(struct span line);

/* How often the byte at that place repeats. */
size_t run_length(struct span text, size_t at);
