"""What the parser makes of Google's and DuckDuckGo Lite's pages, which are written by hand here."""

import json
import re
import resource
import subprocess

import pytest

from support.program import BUILD, SANITIZED

DDG, LITE, GOOGLE, GOOGLE_AI = 1, 2, 3, 4
SEARCH = "https://www.google.com/search?q=tides"
TEXT = "The moon pulls at the sea, and so the water rises twice in each day"
HITS = [(f"https://site{n}.test/tides", f"How the tides work, part {n}", f"{TEXT} {n}.", "")
        for n in range(4)]
NOTICE = "<div><span>AI responses may include mistakes.</span></div>"
ANSWER = f"""<div><span style="display:none">An AI Overview is not available</span>
    <div><svg><title>Sparkle</title></svg><div role="heading">AI Overview</div></div>
    <div><p>{TEXT}. <a href="https://noaa.test/tides#:~:text=moon">NOAA</a></p>
    <button>View related links</button><h3>Kinds</h3><ul><li>Spring</li><li>Neap</li></ul>
    <div role="dialog">About this feature, which has a text of its own that is long enough</div>
    <div hidden><p>The sun adds a smaller pull of its own, which makes for the spring tides.</p>
    <table><tr><th>Sea<th>Range<tr><td>Fundy<td>16 m</table><pre>h = a * cos(t)</pre>{NOTICE}</div>
    <div role="button">Show more</div></div>
    <ul><li><a href="https://noaa.test/tides"><div role="heading">Tides at NOAA</div></a>
    <li><a href="/url?q=https://moon.test/" aria-label="The moon"></a></ul></div>"""


def read(html, layout=GOOGLE, url=SEARCH, status=200, **options):
    page = json.loads(subprocess.check_output(
        [BUILD / "tests/programs/read_results", str(layout), str(status), url],
        input=html.encode(), **options))
    return page | {"hits": list(zip(*[iter(page["hits"])] * 4))}


def card(url, title, text, date):
    return f"""<div class="g"><div><a href="/url?q={url}&amp;sa=U"><br><h3>{title}</h3>
        <cite>{url[:-6]}<span> › tides</span></cite></a><div role="button">About this result</div>
        </div><div><span>Wednesday, 3 March 2021 — </span><span>{text.replace(
            'moon', '<em>moon</em>')}</span></div></div>"""


def google(top="", hits=HITS):
    return f"""<script>var captcha = "unusual traffic";</script>
        <form><textarea>AI Overview</textarea></form>
        <div id="tads"><a href="https://shop.test/"><div role="heading">Buy some tides</div></a>
        {TEXT}</div>{top}<div id="search"><div id="rso">{"".join(card(*hit) for hit in hits)}
        <a href="/search?q=waves"><h3>Images for tides</h3></a></div></div>"""


def lite():
    return "<table>" + "".join(
        f"""<tr><td>1.</td><td><a class="result-link" href="//duckduckgo.com/l/?uddg={url}">{title}
        </a></td></tr><tr><td></td><td class="result-snippet">{text}</td></tr>
        <tr><td></td><td><span class="link-text">{url[8:]}</span></td></tr>"""
        for url, title, text, _ in HITS)


def renamed(html):
    return re.sub(r' class="[^"]*"', "", html).replace("h3>", "div>")


@pytest.mark.parametrize("layout, html", [(GOOGLE, google()), (LITE, lite())], ids=range(2))
def test_each_rung(layout, html):
    known, changed = read(html, layout), read(renamed(html), layout)
    assert known["hits"] == HITS and "parsed" not in known
    assert changed["hits"] == HITS and changed["parsed"] == 1
    bare = read(re.sub(r"</?a\b[^>]*>", "", html), layout)
    assert bare["hits"] == [] and bare["parsed"] == 2 and "part 3" in bare["column"]


def test_a_hit_may_be_on_another_site_of_the_engines():
    hits = [("https://developers.google.com/tides", *HITS[0][1:]), *HITS[1:]]
    assert read(google(hits=hits))["hits"] == hits


@pytest.mark.parametrize("html, url, status", [
    (google(), "https://www.google.com/sorry/index?continue=x", 200),
    (google(), "https://consent.google.com/ml", 200),
    ("<p>Slow down", SEARCH, 429),
    ('<form id="captcha-form"></form>', SEARCH, 200),
    ('<form action="https://consent.google.com/save"><button>Annehmen</button>', SEARCH, 200),
], ids=range(5))
def test_a_check_is_never_read(html, url, status):
    page = read(html, url=url, status=status)
    assert page["is_check"] and (page["hits"], page["column"]) == ([], "")


def test_signs_do_not_count_beside_results():
    top = '<div class="g-recaptcha"></div><p>No results found for "tieds".</p>'
    assert read(google(top), status=429)["hits"] == HITS


def test_a_notice_that_nothing_matched():
    assert read("<p>Your search - <b>qq</b> - did not match any documents.")["is_empty"]
    assert read("<table><tr><td>No results.</table>", LITE)["is_empty"]


@pytest.mark.parametrize("change", [str, lambda html: re.sub(r'h3>|id="\w+"', "div>", html)],
                         ids=["known", "changed"])
def test_an_answer_is_beside_the_hits(change):
    page = read(change(google("@@").replace('id="tads"', "data-text-ad")).replace("@@", ANSWER))
    assert page["hits"] == HITS and page["answer_label"] == "AI Overview"
    assert page["answer"] == f"""{TEXT}. [NOAA](https://noaa.test/tides#:~:text=moon)

### Kinds

- Spring
- Neap

The sun adds a smaller pull of its own, which makes for the spring tides.

| Sea | Range |
| --- | --- |
| Fundy | 16 m |

```
h = a * cos(t)
```"""
    assert page["sources"] == ["https://noaa.test/tides", "NOAA", "https://moon.test/", "The moon"]


def test_the_hits_of_ai_mode_are_its_sources():
    page = read(ANSWER.replace(">AI Overview", ">AI Mode reply for tides"), GOOGLE_AI)
    assert [hit[0] for hit in page["hits"]] == ["https://noaa.test/tides", "https://moon.test/"]
    assert page["answer_label"] == "AI Mode" and page["answer"].startswith(TEXT)


def test_a_web_guide_ends_at_its_first_result():
    page = read(f"<div><h2>Web Guide</h2><p>{TEXT}. {TEXT}.</p>{google()}{NOTICE}</div>")
    assert (page["answer"], page["hits"]) == (f"{TEXT}. {TEXT}.", HITS)


@pytest.mark.parametrize("top, waits", [
    ("<div><h2>AI Overview</h2><div>Thinking…</div></div>", True),
    (f"<div><h2>AI Overview</h2><div>Searching</div>{NOTICE}</div>", True),
    (f"<div><h2>AI Overview</h2><p>Too short.</p>{NOTICE}</div>", False),
    (f"<div><h2>Übersicht mit KI</h2><p>{TEXT * 4}</p>{NOTICE}</div>", False),
    ("<p>Thinking</p>", False),
], ids=range(5))
def test_what_is_no_answer(top, waits):
    page = read(google(top))
    assert (page["answer"], page["hits"], "awaits_answer" in page) == ("", HITS, waits)


@pytest.mark.parametrize("change", [str, renamed, lambda html: html.replace('"rso"', '"list"')],
                         ids=["known", "no headings", "no column"])
def test_a_hit_that_quotes_the_notice_ends_no_answer(change):
    hits = [*HITS[:3], (*HITS[3][:2], "AI can make mistakes, so check what it says of tides.", "")]
    page = read(change(google("<div><h2>AI Overview</h2><p>Try again later.</div>", hits)))
    assert (page["answer"], page["hits"]) == ("", hits)


LINK = '<a href="https://a.test/%d" class="result-link result__a">A title that is long</a>'


@pytest.mark.parametrize("layout", [DDG, LITE, GOOGLE])
@pytest.mark.parametrize("html", [
    "<div>" * 500 + "".join(LINK % n for n in range(20000)),
    "".join(f"<div class=result>{LINK % 1}" for n in range(500)) + "<i></i>" * 200000,
    f"<table><tr><td>{LINK % 1}" + "<tr><td>" * 100000,
    "<h2>AI Overview</h2>" + "<div>" * 500 + "<p>a@b" * 100000 + NOTICE,
    "<div><h2>AI Overview</h2>Show more" + "<div hidden>" * 500 + "<i></i>" * 200000 + NOTICE,
], ids=["wide", "deep", "rows", "answer", "folds"])
def test_a_page_built_to_be_slow_stays_within_a_parsers_limit(layout, html):
    limit = (100 if SANITIZED else 10,) * 2
    page = read(html, layout, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, limit))
    assert all(url.startswith("https://a.test/") for url, *_ in page["hits"])
