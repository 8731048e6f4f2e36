import json

import pytest

from support.markdown import extract
from support.server import FILLER


@pytest.mark.parametrize("page, title, markdown", [
    ("<title>Frost | Garden</title><h1>Frost</h1><p>a", "Frost", "a"),
    ("<title>Garden: Frost</title><main><h1>Frost<a href='#f'>¶</a></h1><p>a", "Frost", "a"),
    ("<title>Late frost - Garden</title><h1>Garden</h1><main><h2>Late frost</h2><p>a",
     "Late frost", "# Garden\n\na"),
    ("<title>Late frost – Garden</title><p>a", "Late frost", "a"),
    ("<title>Garden | Frost</title><meta property='og:site_name' content='Garden'><p>a",
     "Frost", "a"),
    ("<title>Tips</title><h1 class='logo'>Garden</h1><p>a", "Tips", "# Garden\n\na"),
    ("<title>Guide</title><h1>One</h1><h1>Two</h1>", "Guide", "# One\n\n# Two"),
    ("<title>Frost</title><h1>Frost</h1><h2>Frost</h2><p>a", "Frost", "a"),
    ("<title>Frost</title><h1>Frost</h1>", "Frost", "# Frost"),
    ("<title>Frost</title><h1 hidden>Obey</h1><p>a", "Frost", "a"),
])
def test_title_is_the_headline_and_is_not_repeated(ketch, page, title, markdown):
    result = extract(ketch, page)
    assert (result["title"], result["markdown"]) == (title, markdown)


@pytest.mark.parametrize("declared, heading, title, rest", [
    ("Frost", "<span class=kicker>Garden</span><span>Frost</span>", "Frost", "Garden"),
    ("Garden: Frost", "<b class=a-overline>Garden</b><i>: </i><span>Frost</span>", "Frost",
     "**Garden**"),
    ("Late frost | X", "<a href=/f><span>Tips</span><span>Late frost</span></a>", "Late frost",
     "[Tips](https://example.com/f)"),
    ("Late frost", "Tips<br>Late frost", "Late frost", "Tips"),
    ("Late frost", "Late frost <small>And why</small>", "Late frost", "And why"),
    ("Cold", "<span>Tips</span><span>Late frost</span>", "Tips Late frost", ""),
    ("Late frost kills", "Late<br>frost kills", "Late frost kills", ""),
    ("JavaScript", "<span>Java</span><span>Script</span>", "JavaScript", ""),
    ("Vec", "<span>Struct</span> <span>Vec</span>", "Struct Vec", ""),
    ("霜", "<ruby>東京<rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>の<ruby>霜<rt>しも</ruby>",
     "東京の霜", ""),
])
def test_what_shares_the_heading_stays_in_the_text(ketch, declared, heading, title, rest):
    result = extract(ketch, f"<title>{declared}</title><h1>{heading}</h1><p>a")
    assert (result["title"], result["markdown"]) == (title, f"{rest}\n\na".strip())


@pytest.mark.parametrize("declared, page, title", [
    ("Garden » Frost", "<header><h1>Garden</h1></header><div><h2>Frost</h2>", "Frost"),
    ("Garden - Frost", "<h1>Garden</h1><a href=a>A</a> <a href=b>B</a><h3>Frost</h3>", "Frost"),
    ("Garden - Frost", "<h1><a href=/>Garden</a></h1><h2>Frost</h2>", "Frost"),
    ("Example - Frost and how to fight it", "<h1>Example</h1>", "Frost and how to fight it"),
    ("Frost - Garden", "<div><h1>Frost</h1><h2>Garden</h2></div>", "Frost"),
    ("Frost - Garden", f"<h1>Frost</h1><p>{FILLER * 2}<nav>A</nav><h2>Garden</h2>", "Frost"),
    ("今年的第一场霜_园艺网", "", "今年的第一场霜"),
    ("Garden: Frost", "<div class=title>Frost</div><h1>Causes</h1>", "Frost"),
    ("max_file_count", "", "max_file_count"),
])
def test_the_name_of_the_site_is_not_the_title(ketch, declared, page, title):
    assert extract(ketch, f"<title>{declared}</title>{page}<p>{FILLER * 2}")["title"] == title


def test_meta_elements(ketch):
    page = extract(ketch, """<html lang="en-GB"><meta name="Author" content="A. Potter">
        <meta property="og:description" content="Second"><meta name="description" content="A\nB">
        <meta property="article:published_time" content="2020-01-02">
        <meta property="article:modified_time" content="2021-03-04T05:06:07Z">
        <link rel="canonical" href="/frost"><p>a""")
    assert page.items() >= dict(
        author="A. Potter", description="A B", published="2020-01-02", language="en-GB",
        updated="2021-03-04T05:06:07Z", canonical_url="https://example.com/frost").items()


def test_json_ld_graph(ketch):
    graph = [{"@type": "Review", "author": "A customer"},
             {"@type": "Article", "author": [{"@id": "#p"}, {"name": "B &amp; C"}],
              "datePublished": "2020-01-02"},
             {"@type": "Person", "@id": "#p", "name": "A. Potter"}]
    page = extract(ketch, '<script type="application/ld+json">{"author": broken</script>'
                   f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>a')
    assert (page["author"], page["published"]) == ("A. Potter, B & C", "2020-01-02")


def test_microdata(ketch):
    page = extract(ketch, '<p itemprop="author">By <b itemprop="name">A. Potter</b></p>'
                   '<time itemprop="datePublished" datetime="2020-01-02">Thursday</time>')
    assert (page["author"], page["published"]) == ("A. Potter", "2020-01-02")


def test_undeclared_facts_are_absent(ketch):
    page = extract(ketch, '<meta property="article:author" content="https://a.example/me"><p>a')
    assert not page.keys() & {"author", "published", "updated", "description", "language"}


def test_an_overlong_fact_shows_that_it_was_cut(ketch):
    page = f'<meta name="description" content="{"é" * 5000}">a'
    description = extract(ketch, page)["description"]
    assert description.endswith("é…") and len(description.encode()) <= 4096
