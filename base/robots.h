/* What a robots.txt says to one agent, and how that applies to a path (RFC 9309). */
#pragma once

#include "base/buf.h"

/* Each list holds patterns in normal form, and LF ends each. */
struct robots_group {
	struct buf allowed, disallowed;
	struct buf input_allowed, input_disallowed; /* by Content-Signal's ai-input */
	int64_t crawl_delay_ms;
};

/* Adds a pattern or a path in normal form. Only in a pattern are "*" and a last "$" special. */
void robots_add_normal(struct buf *out, struct span text, bool is_pattern);

/* Each wildcard may scan the whole path. False if that would stall the front. */
bool robots_can_judge(const struct robots_group *group, struct span path);

/* The rule that forbids a path in normal form, or an empty span. */
struct span robots_find_disallow(const struct robots_group *group, struct span path);
struct span robots_find_no_input(const struct robots_group *group, struct span path);
