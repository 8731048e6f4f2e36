#include "base/pattern.h"

#include "base/alloc.h"

#define MATCH_STEPS_MAX 1000000
#define MATCH_HEAP_MAX_KIB 16384

static bool compile(struct pattern *pattern, const char *source, uint32_t options,
		    struct error *err)
{
	PCRE2_UCHAR problem[128];
	PCRE2_SIZE offset;
	int code;

	pattern->code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &code,
				      &offset, NULL);
	if (!pattern->code) {
		pcre2_get_error_message(code, problem, sizeof(problem));
		return fail(err, ERROR_VALIDATION,
			    "the pattern \"%s\" does not compile: %s at offset %zu", source,
			    problem, offset);
	}
	pattern->match = allocated(pcre2_match_data_create_from_pattern(pattern->code, NULL));
	pattern->limits = allocated(pcre2_match_context_create(NULL));
	pcre2_set_match_limit(pattern->limits, MATCH_STEPS_MAX);
	pcre2_set_heap_limit(pattern->limits, MATCH_HEAP_MAX_KIB);
	return true;
}

bool pattern_compile(struct pattern *pattern, const char *source, struct error *err)
{
	return compile(pattern, source, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY,
		       err);
}

bool pattern_compile_for_pages(struct pattern *pattern, const char *source, struct error *err)
{
	/* Checking the rest of the text for each match would take quadratic time. */
	pattern->match_options = PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY;
	return compile(pattern, source,
		       PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C, err);
}

void pattern_release(struct pattern *pattern)
{
	pcre2_match_context_free(pattern->limits);
	pcre2_match_data_free(pattern->match);
	pcre2_code_free(pattern->code);
	*pattern = (struct pattern){ 0 };
}

enum pattern_result pattern_find(const struct pattern *pattern, struct span text, size_t from)
{
	int groups = pcre2_match(pattern->code, (PCRE2_SPTR)text.data, text.len, from,
				 pattern->match_options, pattern->match, pattern->limits);

	if (groups == PCRE2_ERROR_NOMATCH)
		return PATTERN_ABSENT;
	return groups > 0 ? PATTERN_FOUND : PATTERN_GAVE_UP;
}

struct span pattern_match(const struct pattern *pattern, struct span text)
{
	const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(pattern->match);

	return span_after(span_first(text, bounds[1]), bounds[0]);
}

struct span pattern_group(const struct pattern *pattern, struct span text, struct span reference)
{
	const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(pattern->match);
	AUTO_FREE char *name = span_dup(reference);
	PCRE2_SIZE len;
	int64_t number;

	if (!span_to_int(reference, &number))
		number = pcre2_substring_number_from_name(pattern->code, (PCRE2_SPTR)name);
	if (number < 0 || number > UINT16_MAX ||
	    pcre2_substring_length_bynumber(pattern->match, (uint32_t)number, &len) != 0)
		return SPAN("");
	return (struct span){ text.data + bounds[2 * number], len };
}
