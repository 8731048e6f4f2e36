#include "base/json.h"
#include "tests/unit/unit.h"

static void text_beyond_ascii_is_kept(void **state)
{
	struct span text = SPAN("{\"é\": \"日本\"} \"ü\"");
	AUTO(json) json_object *first = NULL, *second = NULL;
	AUTO(error) struct error err = { 0 };
	size_t offset = 0;

	assert_true(json_parse_next(text, &offset, &first, &err));
	assert_true(json_parse_next(text, &offset, &second, &err));
	assert_string_equal(json_text(first, "é"), "日本");
	assert_string_equal(json_as_string(second), "ü");
	assert_int_equal(offset, text.len);
}

static void such_text_is_judged_as_strictly(void **state)
{
	static const char *const invalid[] = { "[\"é\",]",     "[\"é\", 'a']", "[\"é\" /**/]",
					       "[\"é\"] //\n", "[\"é\", é]",   "[\"é\\é\"]",
					       "[\"é" };

	FOR_EACH(text, invalid) {
		AUTO(json) json_object *value = NULL;
		AUTO(error) struct error err = { 0 };

		assert_false(json_parse(span_of(*text), &value, &err));
	}
}

UNIT_TESTS(cmocka_unit_test(text_beyond_ascii_is_kept),
	   cmocka_unit_test(such_text_is_judged_as_strictly))
