/* The parser builds the trees that the HTML standard asks for. */
#include "tests/unit/unit.h"

#include "extract/html/parse.h"

static void add_outline(struct buf *out, const struct node *parent)
{
	FOR_EACH_CHILD(child, parent) {
		assert_ptr_equal(child->parent, parent);
		if (node_is_text(child)) {
			buf_add_span(out, node_text(child));
			continue;
		}
		buf_add_char(out, '(');
		buf_add_span(out, node_name(child));
		buf_add_repeated(out, ' ', child->first_child != NULL);
		add_outline(out, child);
		buf_add_char(out, ')');
	}
}

static void expect_body(const char *html, const char *outline)
{
	AUTO(tree) struct tree tree = { 0 };
	AUTO(buf) struct buf out = { 0 };

	html_parse(&tree, span_of(html));
	add_outline(&out, tree.body);
	assert_string_equal(buf_string(&out), outline);
}

static void implied_end_tags(void **state)
{
	expect_body("<p>a<div>b</div></p>", "(p a)(div b)(p)");
	expect_body("<ul><li>a<ul><li>b</ul><li>c", "(ul (li a(ul (li b)))(li c))");
	expect_body("<dl><dt>a<dd>b<dt>c", "(dl (dt a)(dd b)(dt c))");
	expect_body("<h1>a</h2>b", "(h1 a)b");
	expect_body("<main><div>a</main>b</body></html>c", "(main (div a))bc");
	expect_body("<span><div>a</span>b</div>", "(span (div ab))");
	expect_body("<x-y/>a<wbr>b</X-Y>c", "(x-y a(wbr)b)c");
	expect_body("<form><div></form>a</div>b", "(form (div a))b");
}

static void tables(void **state)
{
	expect_body("<table><td>a<td>b<tr><th>c", "(table (tbody (tr (td a)(td b))(tr (th c))))");
	expect_body("<table>a<tr><b>b</b><td>c", "a(b b)(table (tbody (tr (td c))))");
	expect_body("<div><table><td></div>a", "(div (table (tbody (tr (td a)))))");
	expect_body("<table><table>", "(table)(table)");
	expect_body("<td>a</td>", "a");
}

static void misnested_formatting(void **state)
{
	expect_body("<b>a<i>b</b>c</i>", "(b a(i b))(i c)");
	expect_body("<b>a<p>b</b>c</p>", "(b a)(p (b b)c)");
	expect_body("<p><b>a<p>b", "(p (b a))(p (b b))");
	expect_body("<a>a<a>b", "(a a)(a b)");
	expect_body("<a><b><p>a</a>b", "(a (b))(b (p (a a)b))");
	expect_body("<table><td><b>a</table>b", "(table (tbody (tr (td (b a)))))b");
}

static void raw_text(void **state)
{
	expect_body("a<script>'</p>'</SCRIPT >b", "a(script '</p>')b");
	expect_body("a<script><!--<script></script>--></script>b",
		    "a(script <!--<script></script>-->)b");
	expect_body("a<script><!--</script>b", "a(script <!--)b");
	expect_body("<textarea>\n<b>&lt;</textarea>", "(textarea <b><)");
	expect_body("a<noscript><iframe></noscript>b", "a(noscript (iframe))b");
	expect_body("<pre>\n\na</pre>", "(pre \na)");
}

static void foreign_content(void **state)
{
	expect_body("<svg><g/><title><b>a</b></title></svg>b", "(svg (g)(title (b a)))b");
	expect_body("<svg><g><p>a", "(svg (g))(p a)");
	expect_body("<math><![CDATA[<a>]]></math><![CDATA[b]]>", "(math <a>)");
}

static void text_and_comments(void **state)
{
	expect_body("a < b <3 <!-->c<!-- -- > --!>d<?e>f</ g>h<i", "a < b <3 cdfh");
	expect_body("&notit; &notin; &amp &#x41&#146; &#0; &nope;", "¬it; ∉ & A’ \uFFFD &nope;");
}

static void attributes(void **state)
{
	AUTO(tree) struct tree tree = { 0 };

	html_parse(&tree, SPAN("<a @click=\"a => b\" HREF = ?a&copy=1&amp;b&lt id='x' id=y/>"));

	const struct node *link = tree.body->first_child;

	assert_true(span_equals(node_attribute_named(link, "@click"), "a => b"));
	assert_true(span_equals(node_attribute(link, ATTR_HREF), "?a&copy=1&b<"));
	assert_true(span_equals(node_attribute(link, ATTR_ID), "x"));
	assert_null(node_attribute(link, ATTR_CLASS).data);
}

UNIT_TESTS(cmocka_unit_test(implied_end_tags), cmocka_unit_test(tables),
	   cmocka_unit_test(misnested_formatting), cmocka_unit_test(raw_text),
	   cmocka_unit_test(foreign_content), cmocka_unit_test(text_and_comments),
	   cmocka_unit_test(attributes))
