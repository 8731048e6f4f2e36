import json

import pytest

from support.markdown import extract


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
