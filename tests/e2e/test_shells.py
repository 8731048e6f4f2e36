"""Which pages are taken for shells that scripts have yet to fill."""

import pytest

from support.server import FILLER, page

SOME = f"<p>{FILLER}</p>" * 3
MUCH = f"<p>{FILLER}</p>" * 30


def script(size):
    return f"<script>{'x' * size}</script>"


@pytest.mark.parametrize("html", [
    '<div id="root"></div><script src="/app.js"></script>',
    "<div ID='__NEXT'>Wait</div>",
    "<app-root>Wait</app-root>",
    "<noscript>This needs JavaScript.</noscript><h1>Shop</h1>",
    "<div>Please enable JavaScript.</div>",
    "<h1>Shop</h1>" + script(100),
    f"{SOME}<p>Loading. This site requires JavaScript.",
    f'{SOME}<div id="root"></div>{script(3000)}',
], ids=range(8))
def test_a_shell_is_printed_with_a_warning(ketch, site, html):
    url = site.route("/a", html)
    for cached in (False, True):
        result = ketch("--json", "scrape", url)
        assert (result.json["source"], result.json["cached"]) == ("http_shell", cached)
        assert result.err.startswith(f"warn: {url} appears JS-rendered")


@pytest.mark.parametrize("html", [
    page(),
    "<p>Hello.</p>",
    "<body></body>",
    SOME + script(9000),
    f'{SOME}<div id="root"></div>{script(1000)}',
    f"{MUCH}<!--$-->{script(90000)}",
    f'<div id="app">{SOME}</div><noscript>Enable JavaScript to comment.</noscript>',
    f'<h1>Note</h1><script type="application/ld+json">["{"x" * 900}"]</script>',
], ids=range(8))
def test_an_ordinary_page_is_no_shell(ketch, site, html):
    result = ketch("--json", "scrape", site.route("/a", html))
    assert result.json["source"] == "http"
    assert result.json.get("warnings") == (None if result.json["words"]
                                           else ["the page has no text"])


@pytest.mark.parametrize("html", ["<p data-acme>Wait</p>", f"{MUCH}<b data-acme>{script(90000)}"],
                         ids=["empty", "full"])
def test_spa_markers_add_signs_even_for_a_cached_page(ketch, site, html):
    url = site.route("/a", html)
    assert ketch.json("scrape", url)["source"] == "http"
    ketch.configure(spa_markers=[" Data-Acme "])
    assert ketch.json("scrape", url)["source"] == "http_shell"
