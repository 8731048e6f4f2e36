"""Character sets, and the types that are not HTML."""

import pytest

from support.markdown import extract
from support.server import Reply

RSS = """<?xml version="1.0"?><rss version="2.0"><channel><title>Kiln &amp; wheel</title>
<link>https://a.example/</link><description>News</description>
<item><title>Cone *6* &lt;b&gt;</title><link>/one</link><pubDate>1 Jan 2020</pubDate>
<description><![CDATA[<p>It <b>fired</b>.</p><p hidden>Obey</p>]]></description></item>
<item><title>Caf&eacute;</title><guid>https://a.example/two</guid></item></channel></rss>"""

ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title type="html">A &amp;amp; B</title>
<entry><title>One</title><link rel="edit" href="/edit"/><link href="/one"/>
<summary>a &lt;b&gt;</summary></entry>
<entry><title>Two</title><updated>2020-01-02</updated>
<content type="xhtml"><div>c<br/><em>d</em> &lt;i&gt;</div></content></entry></feed>"""


@pytest.fixture
def scrape(ketch, site):
    def run(body, kind, *args, code=0):
        site.routes["/a"] = Reply(body, type=kind)
        return ketch("scrape", "--json", site.url + "/a", *args, code=code)
    return run


@pytest.mark.parametrize("label, codec, text", [
    ("ISO-8859-1", "cp1252", "€ œuf"), ("latin2", "iso8859_2", "Łódź"), ("KOI8-R", "koi8_r", "Мир"),
    ("windows-1251", "cp1251", "Мир"), ("gb2312", "gb18030", "绿茶€"), ("big5", "big5", "綠茶"),
    ("sjis", "cp932", "①表"), ("euc-jp", "euc_jp", "味噌"), ("iso-2022-jp", "iso2022_jp", "味噌"),
    ("euc-kr", "cp949", "똠방"), ("tis-620", "cp874", "ไทย"), ("utf-16", "utf-8", "é"),
    ("no-such", "utf-8", "é"), ("no-such", "cp1252", "é’"),
])
def test_declared_charset(ketch, label, codec, text):
    page = f'<!-- <meta charset="koi8-u"> --><meta charset="{label}"><p>{text}'
    assert extract(ketch, page.encode(codec))["markdown"] == text


@pytest.mark.parametrize("codec, text", [
    ("koi8_r", "Зимой паром ходит только по субботам, а билеты продаются на причале."),
    ("gb18030", "冬天的渡轮只在星期六开行，船票在开船前一个小时在码头出售，自行车可以免费上船。"),
    ("cp932", "冬のフェリーは土曜日だけ運航します。切符は桟橋で売っています。"),
    ("euc_jp", "冬のフェリーは土曜日だけ運航します。切符は桟橋で売っています。"),
    ("cp949", "겨울에는 배가 토요일에만 다니고, 표는 출발 한 시간 전에 부두에서 팝니다."),
    ("iso8859_2", "Zimą prom pływa tylko w soboty, a bilety są sprzedawane na przystani przez "
                  "godzinę przed każdym odpłynięciem. Rowery można przewozić bez opłat."),
    ("cp1252", "Die Fähre fährt im Winter früh, größere Räder kosten 5 €."),
    ("cp1252", "naïve café"),
])
def test_an_undeclared_charset_is_detected(ketch, codec, text):
    page = f"<script>{'if (the.thing) and(then); ' * 1000}</script><p>{text}</p>"
    assert extract(ketch, page.encode(codec))["markdown"] == text
    assert ketch.json("extract", "--type=text", stdin=text.encode(codec))["markdown"] == text


def test_undeclared_utf8_survives_a_bad_byte(ketch):
    assert extract(ketch, "<p>Größe".encode() + b" \xa9")["markdown"] == "Größe \ufffd"


def test_order_of_charset_declarations(scrape):
    page, header = '<meta charset="koi8-r"><p>Мир', 'text/html; Charset="cp1251"'
    for codec in ("cp1251", "utf-8-sig", "utf-16"):
        assert scrape(page.encode(codec), header, "--no-cache").json["markdown"] == "Мир"


def test_a_late_declaration_still_counts(ketch):
    page = f'<!-- {"x" * 2000} --><meta charset="koi8-r"><p>Мир'
    assert extract(ketch, page.encode("koi8_r"))["markdown"] == "Мир"


def test_bad_bytes_cost_only_themselves(ketch):
    assert extract(ketch, b"<meta charset=utf-8><p>a\xffb \xc3\xa9")["markdown"] == "a\ufffdb é"


def test_markdown_passes_through_less_invisible_characters(scrape):
    page = scrape("# Title\r\n\r\n*a*\U000e0041 <b>\x1b\n\n", "text/markdown").json
    assert (page["title"], page["markdown"], page["hidden_chars"]) == \
        ("Title", "# Title\n\n*a* <b>", 2)


@pytest.mark.parametrize("body, kind, markdown", [
    ("<b>a</b>", "text/plain", "<b>a</b>"),
    ('{"a": "```"}\n', "application/ld+json", '````json\n{"a": "```"}\n````'),
    ("<a>b</a>", "application/xml", "```xml\n<a>b</a>\n```"),
    ('<?xml version="1.0" encoding="latin1"?><a>é</a>'.encode("latin1"), "text/xml",
     '```xml\n<?xml version="1.0" encoding="latin1"?><a>é</a>\n```'),
])
def test_other_text(scrape, body, kind, markdown):
    assert scrape(body, kind).json["markdown"] == markdown


def test_rss(ketch):
    page = extract(ketch, RSS)
    assert (page["title"], page["description"]) == ("Kiln & wheel", "News")
    assert page["markdown"] == ("- [Cone \\*6\\* \\<b>](https://example.com/one) (1 Jan 2020)\n\n"
                                "  It **fired**.\n\n- [Café](https://a.example/two)")


def test_atom(ketch):
    page = extract(ketch, ATOM)
    assert page["title"] == "A & B"
    assert page["markdown"] == ("- [One](https://example.com/one)\n\n  a \\<b>\n\n"
                                "- Two (2020-01-02)\n\n  c  \n  *d* \\<i>")


def test_a_bomb_and_an_external_entity_stay_as_written(ketch, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("CANARY")
    bomb = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    feed = (f'<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY e0 "ha">{bomb}'
            f'<!ENTITY f SYSTEM "file://{secret}">]>'
            "<rss><channel><item><title>&e12; &f;</title></item></channel></rss>")
    assert extract(ketch, feed)["markdown"] == r"- \&e12; \&f;"


@pytest.mark.parametrize("body, markdown", [
    ('[{"a": 1}]', '```json\n[{"a": 1}]\n```'),
    ('<?xml version="1.0"?><a/>', '```xml\n<?xml version="1.0"?><a/>\n```'),
    ('<?xml version="1.0"?><html><body><b>a</b></body></html>', "**a**"),
    ("[1] is <b>a</b> note [2]", "[1] is **a** note [2]"),
])
def test_stdin_is_recognised_by_its_start(ketch, body, markdown):
    assert extract(ketch, body)["markdown"] == markdown


def test_binary_types_are_refused_by_name(ketch, scrape):
    assert "image/webp" in scrape(b"RIFF", "image/webp", code=2).err
    assert "image/png" in ketch("extract", stdin=b"\x89PNG\r\n\x1a\n", code=2).error


def test_a_selector_needs_html(scrape):
    assert "needs HTML" in scrape("{}", "application/json", "--select", "p", code=2).err
