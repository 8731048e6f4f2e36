"""Feeds, sitemaps and XHTML: namespaces, entities, sloppy XML, and who loads libxml2."""

import gzip
import re

import pytest

from support.crawling import build, crawl
from support.markdown import extract
from support.program import children, status_of
from support.server import FILLER, Reply, page

ATOM = "http://www.w3.org/2005/Atom"
XHTML = "http://www.w3.org/1999/xhtml"
DC = "http://purl.org/dc/elements/1.1/"
SITEMAP = "http://www.sitemaps.org/schemas/sitemap/0.9"

PREFIXED = f"""<a:feed xmlns:a="{ATOM}" xmlns:h="{XHTML}" xml:base="https://a.example/blog/">
<title xmlns="urn:another">Not this</title><a:title>Kiln</a:title>
<a:author><a:name>Ann</a:name></a:author>
<a:entry xml:base="2020/"><a:title>One</a:title><a:link href="one"/><a:content type="xhtml"
xml:base="/notes/"><h:div><h:b>Cone</h:b> <h:a href="six">six</h:a></h:div></a:content></a:entry>
<a:entry><a:title>Two</a:title><a:link xml:base="//b.example/" href="two"/></a:entry></a:feed>"""

RSS_1 = f"""<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:d="{DC}"
xmlns:s="http://purl.org/rss/1.0/" xmlns:c="http://purl.org/rss/1.0/modules/content/">
<s:channel><s:title>Kiln</s:title><d:creator>Ann</d:creator></s:channel>
<s:item><s:title>One</s:title><s:link>https://a.example/one</s:link><d:date>2020</d:date>
<c:encoded><![CDATA[<p>It <b>fired</b>.]]></c:encoded></s:item></r:RDF>"""


def rss(title, prolog=""):
    return (f"{prolog}<rss><channel><item><title>{title}</title></item>"
            "<item><title>Last</title></item></channel></rss>")


def declaration(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>'


def titles(result):
    return [re.sub(r"\\(.)", r"\1", line[2:]) for line in result["markdown"].splitlines() if line]


@pytest.fixture
def scrape(ketch, site):
    def run(body, kind, path="/a"):
        return ketch.json("scrape", site.route(path, Reply(body, type=kind)))
    return run


@pytest.mark.parametrize("feed, markdown", [
    (PREFIXED, "- [One](https://a.example/blog/2020/one)\n\n"
               "  **Cone** [six](https://a.example/notes/six)\n\n"
               "- [Two](https://b.example/two)"),
    (RSS_1, "- [One](https://a.example/one) (2020)\n\n  It **fired**.")],
    ids=["Atom", "RSS 1.0"])
def test_any_prefix_will_do(ketch, feed, markdown):
    result = extract(ketch, feed)
    assert (result["title"], result["author"], result["markdown"]) == ("Kiln", "Ann", markdown)
    assert not result.get("warnings")


@pytest.mark.parametrize("kind", ["application/gzip",
                                  "application/atom+xml", "text/xml", "text/html", "text/plain",
                                  "application/octet-stream"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_feed_is_one_whatever_its_type(scrape, kind, pack):
    body = pack(rss("&lt;html&gt; <!-- <html> -->").encode())
    assert titles(scrape(body, kind, "/feed.xml.gz")) == ["<html>", "Last"]


@pytest.mark.parametrize("title, meant", [("&co; &amp; &co;", "Kiln\xa0Ltd & Kiln\xa0Ltd"),
                                          ("&co; & &eacute;", "Kiln\xa0Ltd & é")])
def test_internal_entities_are_expanded(ketch, title, meant):
    doctype = '<!DOCTYPE rss [<!-- it\'s > --><!ENTITY k "Kiln"><!ENTITY co "&k;&nbsp;Ltd">]>'
    assert titles(extract(ketch, rss(title, doctype))) == [meant.replace("\xa0", " "), "Last"]


@pytest.mark.parametrize("title, meant", [
    ("R&D & more &amp; &lt;", "R&D & more & <"), ("caf&eacute;&nbsp;&hellip;", "café …"),
    ("&unknown; &", "&unknown; &"), ("don&#146;t", "don’t"), ("a\x01b\0c&#2;d", "abcd"),
    ("1 < 2, a<b ]]> c", "1 < 2, a<b ]]> c"), ("Bo <bo@a.example>", "Bo <bo@a.example>"),
    ("vector<int> in C++", "vector<int> in C++"), ("a<!-- -- -->b", "ab"),
    ("<x:y a=b c a='<'>", "<x:y a=b c a='<'>"), ("<b a=b c a='&'>d</b>", "d")])
def test_a_sloppy_title_loses_nothing(ketch, title, meant):
    result = extract(ketch, rss(title))
    assert titles(result) == [meant, "Last"] and not result.get("warnings")


@pytest.mark.parametrize("prolog, codec, title", [
    ("\n\n" + declaration("koi8-r"), "koi8_r", "Мир"), (declaration("sjis"), "cp932", "味噌"),
    ("\ufeff\n" + declaration("utf-8"), "utf-8", "é"), (declaration("utf-16"), "utf-16", "Мир"),
    (declaration("utf-16"), "utf-16-be", "Мир"), (declaration("utf-16"), "utf-8", "é"),
    (declaration("utf-8"), "cp1252", "café’s"), (declaration("iso-8859-1"), "utf-8", "café’s"),
    (declaration("ibm037"), "utf-8", "é"), ("<b>Warning</b>: line 3<br>", "utf-8", "é")])
def test_encodings_right_and_wrong(scrape, prolog, codec, title):
    assert titles(scrape(rss(title, prolog).encode(codec), "text/xml")) == [title, "Last"]


def test_an_undeclared_prefix_is_taken_as_it_stands(ketch):
    feed = ("<rss><channel><item><media:title>No</media:title><title>A</title><dc:date>2020"
            "</dc:date><link>/a?b=1&copy=2</link></item></channel></rss>")
    assert extract(ketch, feed)["markdown"] == "- [A](https://example.com/a?b=1&copy=2) (2020)"


@pytest.mark.parametrize("feed, meant, warning", [
    (rss("A").partition("st<")[0], ["A", "La"], "cut off"),
    (rss("A").replace("</item>", ""), ["A", "Last"], "do not pair up"),
    (rss("<a>" * 100_000 + "A" + "</a>" * 100_000), ["A", "Last"], "flattened"),
    (rss("A</title>" + "".join(f"<a{i}/>" for i in range(60_000)) + "<title>"), ["A"], "cut off")],
    ids=["cut", "unclosed", "deep", "too many names"])
def test_damage_is_reported(ketch, feed, meant, warning):
    result = extract(ketch, feed)
    assert titles(result) == meant and warning in result["warnings"][0]


def nested(mark, use):
    return f'<!ENTITY {mark} e0 "<!-- -->">' + "".join(
        f'<!ENTITY {mark} e{i + 1} "{f"{use}e{i};" * 10}">' for i in range(12))


BOMBS = {
    "nested": (nested("", "&"), "&e12;"),
    "in an attribute": (nested("", "&").replace("<!-- -->", "ha"), "<b a='&e12;'/>"),
    "parameters": (nested("%", "&#37;") + "%e12;", ""),
    "wide": (f'<!ENTITY e "{"ha" * 50_000}">', "<b a='&e;'/>" * 50_000),
    "loop": ('<!ENTITY e "&f;"><!ENTITY f "&e;">', "&e;"),
    "defaults": (f'<!ENTITY e ""><!ATTLIST b a CDATA "{"ha" * 50_000}">', "<b/>" * 50_000),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_is_not_expanded(ketch, bomb):
    declarations, title = BOMBS[bomb]
    result = extract(ketch, rss(title + "!", f"<!DOCTYPE rss [{declarations}]>"))
    assert titles(result) == [title * title.startswith("&") + "!", "Last"]
    assert "left as written" in result["warnings"][0]


@pytest.mark.parametrize("sandbox", ["on", "off"])
def test_nothing_external_is_read(ketch, site, tmp_path, sandbox):
    (tmp_path / "text").write_text("CANARY")
    (tmp_path / "dtd").write_text('<!ENTITY d "CANARY">')
    doctype = (f'<!DOCTYPE rss SYSTEM "{tmp_path}/dtd" [<!ENTITY k "Kiln">'
               f'<!ENTITY % p SYSTEM "{tmp_path}/dtd">%p;<!ENTITY f SYSTEM "{tmp_path}/text">'
               f'<!ENTITY w SYSTEM "{site.url}/text">]>')
    ketch.configure(sandbox=sandbox)
    result = extract(ketch, rss("&k; &d; &f; &w;", doctype))
    assert titles(result) == ["Kiln &d; &f; &w;", "Last"] and not site.requests
    assert "external" in result["warnings"][0]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_sitemap_with_a_prefix_an_entity_and_images(ketch, site, pack):
    build(site, {"/a": [], "/b": [], "/picture": []})
    body = (f'<!DOCTYPE s:urlset [<!ENTITY site "{site.url}">]><s:urlset xmlns:s="{SITEMAP}" '
            'xmlns="http://www.google.com/schemas/sitemap-image/1.1"><s:url><s:loc>&site;/a</s:loc>'
            "<image><loc>&site;/picture</loc></image><loc>&site;/picture</loc></s:url>"
            f'<url xmlns="{SITEMAP}"><loc>&site;/b</loc></url></s:urlset>')
    url = site.route("/map.xml", Reply(pack(body.encode()), type="application/xml"))
    assert crawl(ketch, "--sitemap", url).paths == ["/a", "/b"]


def xhtml(body, doctype=""):
    return (f'{declaration("utf-8")}{doctype}<html xmlns="{XHTML}"><head><title>T</title>'
            f'<script src="a.js"/></head><body>{body}</body></html>')


@pytest.mark.parametrize("body, markdown", [
    (xhtml("<p>a<b/> <span hidden=''/>b&nbsp;c<![CDATA[ & <d ]]></p>"), r"a b c & \<d"),
    (xhtml("<p>&k;</p>", '<!DOCTYPE html [<!ENTITY k "<b>Kiln</b>">]>'), "**Kiln**"),
    (f'<h:html xmlns:h="{XHTML}"><h:body><h:p><h:b>a</h:b></h:p></h:body></h:html>', "**a**"),
    (xhtml("<script>&lt;/script>No</script><svg><style>&lt;p>No</style></svg><p>a</p>"), "a"),
    (xhtml("<p>a & b<p>c<ul><li>d<li>e</ul>"), "a & b\n\nc\n\n- d\n- e")],
    ids=["empty elements", "entities", "prefix", "scripts", "not well formed"])
@pytest.mark.parametrize("kind", ["application/xhtml+xml", "application/xml"])
def test_xhtml(scrape, body, kind, markdown):
    assert scrape(body, kind)["markdown"] == markdown


def test_only_xml_starts_the_parser_that_has_libxml2(mcp, site):
    def is_running():
        return "ketch-xml" in [status_of(pid).get("Name") for pid in children(mcp.process.pid)]

    for n, reply in enumerate([page(), xhtml(f"<p>{FILLER}</p>")]):
        assert FILLER in str(mcp.call("scrape", url=site.route(f"/{n}", reply)))
    assert not is_running()
    assert "- Last" in str(mcp.call("scrape", url=site.route("/feed", rss("A"))))
    assert is_running()
