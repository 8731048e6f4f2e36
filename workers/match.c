#include "workers/match.h"

#include "base/alloc.h"
#include "base/packed.h"
#include "base/pattern.h"

struct patterns {
	struct pattern *items;
	size_t count, capacity;
};

static void patterns_release(struct patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		pattern_release(&patterns->items[i]);
	free(patterns->items);
}
DEFINE_AUTO_RELEASE(patterns)

static bool compile_all(struct patterns *patterns, const struct match_request *request,
			struct error *err)
{
	const char *source;

	for (struct span rest = buf_span(&request->patterns); packed_next(&rest, &source);) {
		struct pattern pattern = { 0 };

		if (!(request->is_for_pages ? pattern_compile_for_pages(&pattern, source, err)
					    : pattern_compile(&pattern, source, err)))
			return false;
		patterns->items = xgrow(patterns->items, &patterns->capacity, patterns->count,
					sizeof(pattern));
		patterns->items[patterns->count++] = pattern;
	}
	return true;
}

/* One that is found settles the matter, even if another gave up. */
static enum pattern_result find_any(const struct patterns *patterns, struct span line,
				    int64_t *too_slow)
{
	enum pattern_result outcome = PATTERN_ABSENT;

	for (size_t i = 0; i < patterns->count && outcome != PATTERN_FOUND; i++) {
		enum pattern_result result = pattern_find(&patterns->items[i], line, 0);

		if (result != PATTERN_ABSENT)
			outcome = result;
		if (result == PATTERN_GAVE_UP)
			*too_slow = (int64_t)i;
	}
	return outcome;
}

bool match_lines(void *request, void *reply, struct error *err)
{
	const struct match_request *asked = request;
	struct match_reply *answer = reply;
	AUTO(patterns) struct patterns patterns = { 0 };

	if (!compile_all(&patterns, asked, err))
		return false;
	for (struct span rest = buf_span(&asked->lines), line; span_next_line(&rest, &line);) {
		enum pattern_result result = find_any(&patterns, line, &answer->too_slow);

		if (result == PATTERN_GAVE_UP)
			break;
		buf_add_char(&answer->found, result == PATTERN_FOUND ? '\1' : '\0');
	}
	return true;
}
