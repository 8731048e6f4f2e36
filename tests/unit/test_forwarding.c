/* Where a document says that it leads, and how it marks its links. */
#include "tests/unit/unit.h"

#include "base/limits.h"
#include "extract/extract.h"
#include "extract/site/sitemap.h"

#define SITE "https://a.example"
#define SENTENCE                                                                                   \
	"The quick brown fox jumps over the lazy dog, and then it runs back into the woods. "
#define TEXT "<p>" SENTENCE SENTENCE SENTENCE "</p>"
#define META(content) "<meta http-equiv=refresh content='" content "'>"

static void convert(struct document *doc, const char *body, const char *type, const char *refresh)
{
	AUTO(error) struct error err = { 0 };
	struct extract_options options = {
		SITE "/a",	    type ?: "text/html",   refresh,
		.want_links = true, .want_controls = true, .want_verdict = true
	};

	assert_true(extract_document(span_of(body), &options, doc, &err));
}

static void a_page_forwards_where_a_reader_is_taken(void **state)
{
	static const struct {
		const char *body, *target;
		bool is_frame;
		const char *refresh, *type;
	} cases[] = {
		{ META("1;url=b") TEXT, SITE "/b" },
		{ META("5;url=b") "<p>Bitte warten", SITE "/b" },
		{ META("5;url=b") TEXT "<p>Weiter in 5 Sekunden", SITE "/b" },
		{ META("5;url=b") TEXT },
		{ META("0;url=a#b") },
		{ META("60") META("0;url=b") },
		{ META("soon") META("0;url=b") "<base href=/c/>", SITE "/c/b" },
		{ META("0;url=mailto:a@a.example") },
		{ "<noscript>" META("0;url=b") "</noscript>", SITE "/b" },
		{ "<noscript>" META("0;url=b") "</noscript>" TEXT },
		{ "<template>" META("0;url=b") "</template>" },
		{ "<title>Just a moment...</title>" META("0;url=b") },
		{ META("0;url=c"), SITE "/b", .refresh = "0;url=b" },
		{ "", SITE "/b", .refresh = "3;url=b", .type = "text/plain" },
		{ "GIF89a", SITE "/b", .refresh = "0;url=b", .type = "image/gif" },
		{ "<h1>Map</h1><iframe src=b></iframe><iframe src=c hidden></iframe>", SITE "/b",
		  true },
		{ "<embed src=b.pdf>", SITE "/b.pdf", true },
		{ "<iframe src=b></iframe>" TEXT },
		{ "<iframe src=b></iframe><iframe src=c></iframe>" },
		{ "<iframe src=a></iframe>" },
		{ META("600;url=c") "<iframe src=b></iframe>", SITE "/b", true },
		{ "<video src=b></video>" },
		{ "<frameset cols='*,150'><frame src=b><frame src=c>", SITE "/b", true },
		{ "<frameset rows='100%,*'><frame src=b><frame src=c>", SITE "/b", true },
		{ "<frameset cols='*,*'><frame src=b name=main><frame src=c>", SITE "/b", true },
		{ "<frameset rows='80,*,40'><frame src=c><frameset cols='25%,75%'><frame src=d>"
		  "<frame src=b></frameset><frame src=e></frameset>",
		  SITE "/b", true },
	};

	FOR_EACH(each, cases) {
		AUTO(document) struct document doc = { 0 };

		convert(&doc, each->body, each->type, each->refresh);
		assert_string_equal(doc.forward_url ?: each->body, each->target ?: each->body);
		assert_int_equal(doc.forward_is_frame, each->is_frame);
		if (each->target)
			assert_non_null(span_find(buf_span(&doc.markdown), each->target));
	}
}

static struct link only_link(struct document *doc, const char *html)
{
	struct link link, another;

	convert(doc, html, NULL, NULL);

	struct span rest = buf_span(&doc->links);

	assert_true(document_next_link(&rest, &link) && span_equals(link.url, SITE "/b"));
	assert_false(document_next_link(&rest, &another));
	return link;
}

static void check_links(const char *const *pages, size_t count, bool may_act)
{
	for (size_t i = 0; i < count; i++) {
		AUTO(document) struct document doc = { 0 };

		if (only_link(&doc, pages[i]).may_act != may_act)
			fail_msg("%s", pages[i]);
	}
}

static void controls_are_marked(void **state)
{
	static const char *const pages[] = {
		"<a href=b>Log out (ann)</a>",
		"<a href=b>[edit]</a>",
		"<a href=b>Delete this comment</a>",
		"<a href=b>Beitrag löschen</a>",
		"<a href=b>Se déconnecter</a>",
		"<a href=b>Cerrar sesión</a>",
		"<a href=b>ВЫЙТИ</a>",
		"<a href=b>退出登录</a>",
		"<a href=b>記事を削除する</a>",
		"<a href=b title='Sign out'>x</a>",
		"<a href=b><img alt=Remove></a>",
		"<a href=b><i class='fa fa-sign-out'></i></a>",
		"<a href=b id=logoutLink>x</a>",
		"<a href=b data-turbo-method=delete>x</a>",
		"<a href=b data-confirm=Sure?>x</a>",
		"<a href=b>x</a><a href=b#c rel='ugc nofollow'>x</a><a href=b>x</a>",
		META("900;url=b") TEXT,
	};

	check_links(pages, LENGTH(pages), true);
}

static void titles_are_not_controls(void **state)
{
	static const char *const pages[] = {
		"<a href=b>How to delete a branch</a>",
		"<a href=b>Delete a branch</a>",
		"<a href=b>How to log out</a>",
		"<meta name=ROBOTS content='index, nofollow'><a href=b>x</a>",
		"<a href=b class='editorial credit'>Editors</a>",
		"<a href=b>Remove stains from wool with salt</a>",
		"<a href=b>Blog outline</a>",
		"<a href=b data-method=GET>Log in</a>",
		"<a href=b>如何在仓库中安全地删除一个分支</a>",
	};

	check_links(pages, LENGTH(pages), false);
}

static void a_frame_is_marked(void **state)
{
	AUTO(document) struct document doc = { 0 };
	struct link link = only_link(&doc, "<a href=b>b</a><iframe src=b#c></iframe>");

	assert_true(link.is_frame && !link.may_act);
}

static void a_long_sitemap_says_that_it_is_cut(void **state)
{
	AUTO(buf) struct buf text = { 0 }, links = { 0 };
	AUTO(error) struct error err = { 0 };
	struct sitemap sitemap = { 0 };

	for (int i = 0; i <= LINKS_MAX; i++)
		buf_addf(&text, SITE "/%d\n", i);
	assert_true(sitemap_read(buf_span(&text), SITE, &links, &sitemap, &err));
	assert_true(sitemap.is_cut && span_ends(buf_span(&links), "/99999\n"));
}

static void warnings_past_the_limit_are_counted(void **state)
{
	AUTO(document) struct document doc = { 0 };

	for (int i = 0; i < WARNINGS_MAX + 4; i++)
		document_warn(&doc, "%d", i);
	assert_int_equal(doc.warnings.count, WARNINGS_MAX);
	assert_string_equal(doc.warnings.items[WARNINGS_MAX - 1], "5 more warnings were left out");
}

UNIT_TESTS(cmocka_unit_test(a_page_forwards_where_a_reader_is_taken),
	   cmocka_unit_test(controls_are_marked), cmocka_unit_test(titles_are_not_controls),
	   cmocka_unit_test(a_frame_is_marked),
	   cmocka_unit_test(a_long_sitemap_says_that_it_is_cut),
	   cmocka_unit_test(warnings_past_the_limit_are_counted))
