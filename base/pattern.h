/* Regular expressions, with a bound on the work that a match may take. */
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/error.h"
#include "base/span.h"

struct pattern {
	pcre2_code *code;
	pcre2_match_data *match;
	pcre2_match_context *limits;
	uint32_t match_options;
};

/* Fails with ERROR_VALIDATION. */
MUST_CHECK bool pattern_compile(struct pattern *pattern, const char *source, struct error *err);

/* The same for valid UTF-8 of many lines and any script, in which an empty match is none. */
MUST_CHECK bool pattern_compile_for_pages(struct pattern *pattern, const char *source,
					  struct error *err);
void pattern_release(struct pattern *pattern);
DEFINE_AUTO_RELEASE(pattern)

enum pattern_result { PATTERN_ABSENT, PATTERN_FOUND, PATTERN_GAVE_UP };

enum pattern_result pattern_find(const struct pattern *pattern, struct span text, size_t from);

/* The whole of the last match. */
struct span pattern_match(const struct pattern *pattern, struct span text);

/* A group of the last match, by number or name. Empty if there is none such. */
struct span pattern_group(const struct pattern *pattern, struct span text, struct span reference);
