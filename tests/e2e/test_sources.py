"""A page from a reader, the archive or an extractor is read, kept and served like any other."""

from dataclasses import dataclass, field

import pytest

from support.mcp import unfenced
from support.server import FILLER, Reply, page
from support.services import MEMENTO, STAMP, project, snapshot

LINK = "https://ring.test/wrap"
MARKDOWN = f"## Install\n\nRun make. {FILLER}\n\n## Usage\n\nPush [wraps]({LINK}) round. {FILLER}"
HTML = (f"<title>ring 2.1.0</title><main><h2>Install</h2><p>Run make. {FILLER}<h2>Usage</h2>"
        f'<p>Push <a href="{LINK}">wraps</a> round. {FILLER}</main>')


@dataclass
class Source:
    name: str
    url: str
    routes: dict
    site: Reply = field(default_factory=lambda: page("The site's own", "Little"))
    settings: dict = field(default_factory=dict)
    options: dict = field(default_factory=dict)

    @property
    def scrape(self):
        return ["scrape", self.url, *(f"--{name}" for name in self.options)]


PYPI = Source("pypi", "http://pypi.org/project/ring",
              {"/pypi/ring/json": project(description=MARKDOWN)})
ARCHIVE = Source("archive", "http://ring.test/a",
                 {"/wayback/available": snapshot(),
                  f"/web/{STAMP}id_/http://ring.test/a": Reply(HTML, headers=MEMENTO)},
                 site=Reply(status=404), options={"archive": True})
JINA = Source("jina", "http://ring.test/a",
              {"/": {"data": {"title": "ring 2.1.0", "content": MARKDOWN}}},
              settings={"extractors": ["html", "jina"]})


@pytest.fixture(params=[PYPI, ARCHIVE, JINA], ids=lambda source: source.name)
def source(request, ketch, providers, web):
    source = request.param
    web.otherwise = source.site
    ketch.configure(**source.settings)
    for path, reply in source.routes.items():
        providers.route(source.name, path, reply)
    return source


MODES = {
    "--outline": lambda result: [row["heading"] for row in result["outline"][-2:]] == [
        "Install", "Usage"],
    "--section=Usage": lambda result: result["markdown"].lstrip("#").startswith(" Usage\n\nPush"),
    "--focus=wraps": lambda result: "wraps" in result["markdown"]
    and "Install" in result["omitted_headings"],
    "--pattern=Run m.ke": lambda result: [("Install", "Run make")] == [
        (row["heading"], row["match"]) for row in result["matches"]],
    "--page-tokens=50": lambda result: result["has_more"] and "Usage" not in result["markdown"],
    "--links": lambda result: {"url": LINK, "text": "wraps"} in result["links"],
    "--trim": lambda result: "Usage" in result["markdown"] and "## " not in result["markdown"],
}


@pytest.mark.parametrize("mode", MODES)
def test_each_reading_mode_fresh_cached_and_by_handle(ketch, providers, web, source, mode):
    fresh = ketch.json(*source.scrape, "--no-cache", mode)
    assert fresh["source"] == source.name and MODES[mode](fresh), fresh

    ketch(*source.scrape)
    providers.asked(), web.requests.clear()
    for command in source.scrape, ["open", fresh["handle"]], ["open", source.url]:
        cached = ketch.json(*command, mode)
        assert cached == fresh | {"cached": True, "fetched_at": cached["fetched_at"]}
    assert providers.asked() == [] and not web.requests


def test_a_cursor_goes_on_by_handle(ketch, source):
    whole = ketch.json(*source.scrape)["markdown"]
    start = ketch.json(*source.scrape, "--max-chars", "50")
    assert ketch.json("open", start["handle"], "--cursor", start["next_cursor"])[
        "markdown"] == whole[50:]


def test_it_is_tagged_and_searched(ketch, source):
    ketch(*source.scrape, "--tag", "now")
    ketch("tag", "add", "later", source.url)
    for tag in "now", "later":
        (bookmark,) = ketch.json("tag", "show", tag)["pages"]
        assert (bookmark["url"], bookmark["title"]) == (source.url, "ring 2.1.0")
        assert bookmark["cached"] and bookmark["description"]
    assert ketch.json("docs", "-b", "local", "wraps")["results"][0]["url"] == source.url


def test_a_stale_page_is_opened_but_asked_for_again(ketch, providers, source):
    handle, stale = ketch.json(*source.scrape)["handle"], {"KETCH_CACHE_TTL": "1ms"}
    asked = providers.asked()
    assert ketch.json("open", handle, env=stale)["source"] == source.name
    assert not ketch.json(*source.scrape, env=stale)["cached"] and providers.asked() == asked


def test_a_handle_gets_round_no_rule(ketch, source):
    handle = ketch.json(*source.scrape)["handle"]
    for rule in {"KETCH_ALLOW_DOMAINS": "other.test"}, {"KETCH_ALLOW_BACKENDS": "brave"}:
        ketch("open", handle, env=rule, code=5)


def test_it_is_served_over_mcp(source, mcp):
    (result,) = mcp.call("scrape", url=source.url, tag="t", **source.options)["results"]
    assert (result["source"], result["title"]) == (source.name, "ring 2.1.0")
    assert ("captured_at" in result) == (source is ARCHIVE)
    (part,) = mcp.call("scrape", url=result["handle"], section="Usage")["results"]
    assert unfenced(part["markdown"]).endswith(f" Usage\n\nPush [wraps]({LINK}) round. {FILLER}")
    assert mcp.call("tag", operation="show", tag="t")["cached"] == 1


@pytest.mark.parametrize("source", [PYPI], indirect=True)
def test_mcp_can_bypass_the_readers(providers, source, mcp):
    (result,) = mcp.call("scrape", url=source.url, no_readers=True)["results"]
    assert result["title"] == "The site's own" and providers.asked() == []


@pytest.mark.parametrize("source", [ARCHIVE], indirect=True)
def test_mcp_asks_the_archive_only_if_told_to(providers, source, mcp):
    assert "HTTP 404" in mcp.refusal("scrape", url=source.url) and providers.asked() == []
