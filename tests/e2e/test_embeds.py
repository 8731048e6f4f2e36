"""Frames, players and refreshes leave links, and a link's query is what a browser would send."""

import pytest

from support.markdown import convert
from support.server import FILLER, Reply

TEXT = f"<p>{FILLER} {FILLER}</p>" * 4


def article(inside, outside=""):
    return ("<title>Tides</title><nav><a href=/>Home</a> <a href=/b>Boats</a></nav>"
            f"<main><h1>Tides</h1>{TEXT}{inside}{TEXT}</main>{outside}")


def read(ketch, html, *args):
    return ketch("extract", "-q", "--url", "https://a.example/d/", *args, stdin=html).out


@pytest.mark.parametrize("html, link", [
    ('<iframe src="map" title="The [old] map">No frames</iframe>', r"[The \[old\] map](%s/map)"),
    ("<div class=wrap><div><iframe src=map></iframe></div></div>", "[Frame](%s/map)"),
    ("<figure><iframe src=about:blank data-src=map></iframe><figcaption>Map</figure>",
     "[Frame](%s/map)"),
    ("<table><tr><th>Map<tr><td><iframe src=map></iframe></table>", "[Frame](%s/map)"),
    ("<video controls><source src=a.webm>No video</video>", "[Video](%s/a.webm)"),
    ("<audio src=a.ogg aria-label=Gulls></audio>", "[Gulls](%s/a.ogg)"),
    ("<object data=a.swf><embed src=a.swf></object>", "[Embedded file](%s/a.swf)"),
], ids=range(7))
def test_an_embed_in_the_content_leaves_one_link(ketch, html, link):
    for mode in ("clean", "complete", "full"):
        markdown = read(ketch, article(html), "--extract-mode", mode)
        assert markdown.count(link % "https://a.example/d") == 1 and "No " not in markdown


@pytest.mark.parametrize("html", [
    article("<iframe src=/x hidden></iframe><div style=display:none><embed src=/x></div>"),
    article('<iframe src=/x width=1 height=1></iframe><iframe src=/x style="height: 0"></iframe>'),
    article("<div class=ad-slot><iframe src=/x></iframe></div>"),
    article("<iframe src=//ad.doubleclick.net/x></iframe>"),
    article("<noscript><iframe src=/x></iframe></noscript><video autoplay src=/x></video>"),
    article("", "<footer><p>Find us<iframe src=/x></iframe></footer>"),
    article("", "<aside><iframe src=/x></iframe></aside>"),
], ids=range(7))
def test_hidden_frames_and_those_of_the_margins_are_clutter(ketch, html):
    assert "/x" not in read(ketch, html)


def test_every_frame_is_among_the_links(ketch):
    html = article("<iframe src=map title=Map></iframe><map><area href=north></map>",
                   "<aside><iframe src=tides></iframe></aside><iframe src=x hidden></iframe>"
                   "<link rel=next href=2><a href=out rel=nofollow></a>")
    assert read(ketch, html, "--links").replace("https://a.example", "").splitlines() == [
        "- /d/map Map", "- /", "- /b", "- /d/north", "- /d/2", "- /d/out", "- /d/tides"]


def test_a_frameset_lists_its_frames(ketch):
    html = '<frameset cols="20%,*"><frame name=menu src=m><frame name=main src=t></frameset>'
    assert read(ketch, html) == "[menu](https://a.example/d/m)\n\n[main](https://a.example/d/t)\n"


def test_a_srcdoc_is_read_in_place(ketch):
    html = ('<p>a</p><iframe src=/x srcdoc="<p><b>b</b> &amp;amp; c<p hidden>d"></iframe>'
            '<iframe hidden srcdoc="e"></iframe><p>f')
    assert convert(ketch, html) == "a\n\n**b** & c\n\nf"
    nested = ketch("extract", stdin="<p>a<iframe srcdoc=\"<iframe srcdoc='b'></iframe>\"></iframe>")
    assert "srcdoc" in nested.err


@pytest.mark.parametrize("content, link", [
    ("0;URL='b c'x", "[Redirect](%s/b%%20c)"), (" 1.5 , url = b", "[Redirect](%s/b)"),
    ("30 b", "[Redirect after 30 s](%s/b)"), (".5; urn", "[Redirect](%s/urn)"),
    ("300", None), ("5; url=#top", None), ("5; url=/d/", None), ("url=b", None), ("0x; b", None),
    ("0; url=javascript:go()", None),
])
def test_a_refresh_leaves_a_link(ketch, content, link):
    html = f'<meta http-equiv=REFRESH content="{content}"><p>Wait'
    assert read(ketch, html).strip().split("\n\n") == \
        ["Wait", *([link % "https://a.example/d"] if link else [])]


def test_a_slow_refresh_does_not_take_an_article_away(ketch, site):
    url = site.route("/a", Reply(article(""), headers={"Refresh": "900; url=/out"}))
    page = ketch.json("scrape", url)
    assert page["markdown"].startswith(FILLER) and "/out" not in site.paths


@pytest.mark.parametrize("charset, href, url", [
    ("windows-1251", "/мир?q=мир#я", "/%D0%BC%D0%B8%D1%80?q=%EC%E8%F0#%D1%8F"),
    ("shift_jis", "/?q=表&r=%E8", "/?q=%95%5C&r=%E8"),
    ("latin1", "/?q=é&#1103;é", "/?q=%E9%26%231103%3B%E9"),
    ("utf-16", "/?q=é", "/?q=%C3%A9"),
    ("utf-8", "/a|b?z[]=1|2&a={é}&100%", "/a%7Cb?z[]=1|2&a={%C3%A9}&100%"),
])
def test_a_query_is_in_the_charset_of_its_page(ketch, charset, href, url):
    html = f'<meta charset={charset}><p><a href="{href}">a</a> b'.encode(charset)
    assert read(ketch, html) == f"[a](https://a.example{url}) b\n"
    assert read(ketch, html, "--trim") == "a b\n"


def test_a_query_is_sent_as_written(ketch, site):
    site.route("/a", TEXT)
    ketch("scrape", site.url + "/a?z[]=1|2&week&5%")
    assert site.requests[-1].target == "/a?z[]=1|2&week&5%"


def test_a_query_does_not_break_its_table(ketch):
    html = "<table><tr><th>a<th>b<tr><td><a href=/?1|2>c</a><td>d</table>"
    assert r"[c](https://a.example/?1\|2) | d" in read(ketch, html)
    assert read(ketch, html, "--links").startswith("- https://a.example/?1|2 c\n")
