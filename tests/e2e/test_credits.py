"""The author and the date of a page, from what it declares and what it shows."""

import json

import pytest

from support.markdown import extract
from support.server import FILLER, Reply

PROSE = f"<p>{FILLER * 3}</p>" * 4


def story(top="", bottom="", head="", language="en", after=""):
    return (f'<html lang="{language}"><title>Bridge repairs</title>{head}<nav><a href=/>Home</a>'
            f"</nav><article><h1>Bridge repairs</h1>{top}{PROSE}{bottom}</article>{after}")


def declared(value):
    return f'<meta property="article:published_time" content="{value}">'


@pytest.mark.parametrize("byline, author", [
    ("<p>By Ann Lee</p>", "Ann Lee"),
    ("<p><a rel=author href=/u/7>annlee</a></p>", "annlee"),
    ("<p class=byline>By Ann Lee, Harbour Reporter</p>", "Ann Lee"),
    ("<p>By Ann Lee, Bo Li and Cy de Vries</p>", "Ann Lee, Bo Li, Cy de Vries"),
    ("<p>Posted on 5 March 2024 by <a href=/u/7>Ann Lee</a></p>", "Ann Lee"),
    ("<p>Von Jörg von Berg | 5. März 2024</p>", "Jörg von Berg"),
    ("<p>Text von Jörg Berg</p>", "Jörg Berg"),
    ("<p>Par Élodie Roux le 5 mars 2024</p>", "Élodie Roux"),
    ("<p>Por Íñigo Sanz</p>", "Íñigo Sanz"),
    ("<p>Автор: Анна Белова</p>", "Анна Белова"),
    ("<p>作者：王小明 编辑：李四</p>", "王小明"),
    ("<p>文：山田太郎</p>", "山田太郎"),
    ("<p>作者： 编辑：李四</p>", None),
    ("<p>Photo by Ann Lee</p>", None),
    ("<p>By Monday the bridge was shut.</p>", None),
    ("<p class=info>Ports may differ. By default they do not.</p>", None),
    ("<figure><figcaption>By Ann Lee</figcaption></figure>", None),
    ("<p><a class=autorefs href=/x>Ellipsis</a></p>", None),
    ("<p><a href=/author/ann>Learn More</a></p>", None),
    ("<p hidden>By Ann Lee</p>", None),
])
def test_a_byline_gives_the_author(ketch, byline, author):
    assert extract(ketch, story(byline)).get("author") == author


@pytest.mark.parametrize("name, shown, author", [
    ("Bo Li", "By Ann Lee", "Bo Li"), ("Harbour Post", "By Ann Lee", "Ann Lee"),
    ("Harbour Post staff", "By Ann Lee", "Ann Lee"), ("example.com", "By Ann Lee", "Ann Lee"),
    ("Quay Media GmbH", "By Ann Lee", "Ann Lee"), ("@harbour", "By Ann Lee", "Ann Lee"),
    ("Harbour Post", "", "Harbour Post"),
])
def test_a_person_is_preferred_to_the_site(ketch, name, shown, author):
    head = f'<meta property=og:site_name content="Harbour Post"><meta name=author content="{name}">'
    assert extract(ketch, story(f"<p>{shown}</p>", head=head))["author"] == author


def test_a_person_in_json_ld_is_preferred_to_the_publisher(ketch):
    item = {"@type": "Article", "author": {"name": "Ann Lee"}, "publisher": {"name": "Quay"}}
    head = ("<meta name=author content=Quay>"
            f"<script type=application/ld+json>{json.dumps(item)}</script>")
    assert extract(ketch, story(head=head))["author"] == "Ann Lee"


@pytest.mark.parametrize("language, line", [
    ("en", "March 5th, 2024"), ("en", "Tuesday 5 Mar 2024"), ("en-US", "03/05/2024"),
    ("en-GB", "05/03/2024"), ("de", "05.03.2024, 09:00 Uhr"), ("de", "5. März 2024"),
    ("en", "5. März 2024"), ("fr", "Publié le 5 mars 2024"), ("es", "5 de marzo de 2024"),
    ("ru", "5 марта 2024 г."), ("pl", "5 marca 2024"), ("fi", "5. maaliskuuta 2024"),
    ("zh", "发布时间：2024-03-05 09:00"), ("ja", "2024年3月5日"), ("ja", "令和6年3月5日"),
    ("ko", "2024년 3월 5일"), ("en", "Updated 7 April 2024 | Published 5 March 2024"),
])
def test_a_dateline_gives_the_date(ketch, language, line):
    page = extract(ketch, story(f"<p>{line}</p>", language=language))
    assert (page["published"], page["published_date"]) == ("2024-03-05", "2024-03-05")


@pytest.mark.parametrize("where", [
    dict(top="<p>03/05/2024</p>"), dict(top="<p>30 February 2024</p>"),
    dict(top="<p>Last updated: 5 March 2024</p>"), dict(top="<p>Deadline: 5 March 2024</p>"),
    dict(top="<p><time datetime=2024-03-05>Updated on Tuesday</time></p>"),
    dict(top="<p>The bridge was shut on 5 March 2024.</p>"),
    dict(top="<p>2.11.22</p>", language="de"),
    dict(top="<p>1 May 2024</p><p>2 May 2024</p><p>3 May 2024</p>"),
    dict(bottom="<ol class=comments><li>By Ann Lee <time>5 March 2024</time></ol>"),
    dict(after="<article><h2><a href=/b>Fish market moves to the north quay</a></h2>"
               "<p>By Ann Lee, <time datetime=2024-03-05>Tuesday</time></p></article>"),
], ids=str)
def test_what_is_doubtful_or_another_s_is_left_out(ketch, where):
    assert not extract(ketch, story(**where)).keys() & {"author", "published", "published_date"}


@pytest.mark.parametrize("value, day", [
    ("2024-03-05T23:30:00-08:00", "2024-03-05"), ("Tue, 05 Mar 2024 09:00:00 GMT", "2024-03-05"),
    ("20240305", "2024-03-05"), ("1709629200", "2024-03-05"), ("2024", None), ("today", None),
    ("1970-01-01T00:00:00Z", None),
])
def test_a_declared_date_keeps_its_spelling(ketch, value, day):
    page = extract(ketch, story(head=declared(value)))
    assert (page["published"], page.get("published_date")) == (value, day)


def test_the_order_of_the_sources_of_a_date(ketch):
    sources = {"2024-03-01": dict(head=declared("2024-03-01")),
               "2024-03-02T09:00Z": dict(top="<time datetime=2024-03-02T09:00Z>Saturday</time>"),
               "3 March 2024": dict(bottom='<meta name=x:publishDate content="3 March 2024">'),
               "2024-03-04": {}}
    for wanted in list(sources):
        page = story(**{key: text for source in sources.values() for key, text in source.items()})
        result = ketch.json("extract", "--url=https://example.com/2024/03/04/bridge", stdin=page)
        assert result["published"] == wanted
        del sources[wanted]


@pytest.mark.parametrize("path, day", [
    ("/news/2024-03-05-bridge", "2024-03-05"), ("/2024/mar/05/bridge", "2024-03-05"),
    ("/a/20240305/7.html", "2024-03-05"), ("/2024/03/10-tips", None), ("/2024/03/05/", None),
    ("/a?from=/2024/03/05/b", None),
])
def test_a_url_gives_the_date(ketch, path, day):
    page = ketch.json("extract", "--url", "https://example.com" + path, stdin=story())
    assert page.get("published_date") == day


def test_front_matter_gives_the_day_too(ketch):
    page = ketch.json("extract", "--type=markdown", stdin="---\ndate: March 5, 2024\n---\nText")
    assert (page["published"], page["published_date"]) == ("March 5, 2024", "2024-03-05")


def test_the_day_reaches_mcp_and_the_cache(mcp, site):
    url = site.route("/a", Reply(story("<p>5 March 2024</p>")))
    for cached in False, True:
        result, = mcp.call("scrape", url=url)["results"]
        assert (result["published_date"], result["cached"]) == ("2024-03-05", cached)
