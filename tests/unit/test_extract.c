/* What the extract library offers that no command shows directly. */
#include "tests/unit/unit.h"

#include "base/limits.h"
#include "base/uri.h"
#include "extract/extract.h"
#include "extract/markdown/trim.h"

static void convert(struct document *doc, struct span html)
{
	AUTO(error) struct error err = { 0 };
	struct extract_options options = { .url = "https://a.example/b/c",
					   .want_links = true,
					   .want_source = true };

	assert_true(extract_document(html, &options, doc, &err));
}

static void links_are_distinct_and_from_the_whole_page(void **state)
{
	AUTO(document) struct document doc = { 0 };

	convert(&doc, SPAN("<nav><a href=/n>n</a></nav><a href=d#1>d</a><a href=d#2 hidden>d</a>"
			   "<a href=mailto:a@a.example>m</a><a href=//e.example/>e</a>"));
	assert_string_equal(buf_string(&doc.links),
			    "https://a.example/n\nhttps://a.example/b/d\nhttps://e.example/\n");
}

static void too_many_links_are_reported(void **state)
{
	AUTO(document) struct document doc = { 0 };
	AUTO(buf) struct buf html = { 0 };

	for (int i = 0; i <= LINKS_MAX; i++)
		buf_addf(&html, "<a href=/%d></a>", i);
	convert(&doc, buf_span(&html));
	assert_true(span_ends(buf_span(&doc.links), "/99999\n"));
	assert_int_equal(doc.warnings.count, 1);
}

static void source_is_decoded(void **state)
{
	AUTO(document) struct document doc = { 0 };

	convert(&doc, SPAN("<p>caf\xE9</p>"));
	assert_string_equal(buf_string(&doc.source), "<p>café</p>");
}

static void output_past_its_ceiling_is_an_error(void **state)
{
	AUTO(document) struct document doc = { .markdown.ceiling = 8 };
	AUTO(error) struct error err = { 0 };
	struct extract_options options = { .mode = EXTRACT_FULL };

	assert_false(extract_document(SPAN("<p>more than eight bytes"), &options, &doc, &err));
	assert_int_equal(err.kind, ERROR_UPSTREAM);
}

static void plain_links_resolve_like_any_other(void **state)
{
	static const char *const pairs[][2] = {
		{ "/x?y=(1)#z", "https://a.example/x?y=(1)#z" },
		{ "/x/../y/./z", "https://a.example/y/z" },
		{ "/x#y#z", "https://a.example/x#y%23z" },
		{ "/100%/%41", "https://a.example/100%25/%41" },
		{ "//e.example/x", "https://e.example/x" },
		{ "http://e.example/x y", "http://e.example/x%20y" },
	};
	AUTO(uri) struct uri base = { 0 };

	assert_true(uri_parse(&base, SPAN("https://a.example/b/c")));
	for (size_t i = 0; i < LENGTH(pairs); i++) {
		AUTO_FREE char *url = uri_resolve(&base, span_of(pairs[i][0]));

		assert_string_equal(url, pairs[i][1]);
	}
}

static void trim_reads_markdown_that_others_wrote(void **state)
{
	AUTO(buf) struct buf out = { 0 };

	extract_trim(
		&out,
		SPAN("__a__ _b_ ***c*** 2 * 3 [d] [e](f \"g\")\n* h\n***\n~~~\n# *i*\n~~~\n#j"));
	assert_string_equal(buf_string(&out), "a b c 2 * 3 [d] e\n* h\n***\n~~~\n# *i*\n~~~\n#j");
}

UNIT_TESTS(cmocka_unit_test(links_are_distinct_and_from_the_whole_page),
	   cmocka_unit_test(too_many_links_are_reported), cmocka_unit_test(source_is_decoded),
	   cmocka_unit_test(output_past_its_ceiling_is_an_error),
	   cmocka_unit_test(plain_links_resolve_like_any_other),
	   cmocka_unit_test(trim_reads_markdown_that_others_wrote))
