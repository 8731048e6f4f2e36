"""The bound on a whole reply, and the text style."""

import json
import re
from pathlib import Path

import pytest

from support.manuals import API
from support.mcp import unfenced
from support.providers import hits
from support.server import FILLER, Reply, page

MARK = "\n\n[truncated]"


def reply(mcp, tool, **arguments):
    return mcp.ask("tools/call", name=tool, arguments=arguments)["result"]


def text_of(mcp, tool, **arguments):
    return reply(mcp, tool, **arguments)["content"][0]["text"]


def read_on(mcp, url, most, **arguments):
    pieces = []
    while True:
        text = text_of(mcp, "scrape", url=url, **arguments)
        entry, = json.loads(text)["results"]
        assert len(text.encode()) <= most
        pieces.append(unfenced(entry["markdown"]).removesuffix(MARK))
        if "next_cursor" not in entry:
            return pieces
        assert len(text.encode()) > most - 20 or most > 50_000
        arguments["cursor"] = entry["next_cursor"]


@pytest.mark.parametrize("limit, most, size",
                         [(None, 46_000, 9000), (5000, 5000, 900), (1, 1000, 90)])
def test_cursors_join_what_a_limit_in_bytes_cut(ketch, mcp, site, limit, most, size):
    text = "".join(f'日本"{n}"' for n in range(size))
    if limit:
        ketch.configure(mcp_max_bytes=limit)
    pieces = read_on(mcp, site.route("/a", page(text=text)), most)
    assert len(pieces) > 1 and "".join(pieces) == text


def test_only_the_default_yields_to_max_chars(ketch, mcp, site):
    url = site.route("/a", page(text="日本" * 30_000))
    assert "truncated" not in mcp.call("scrape", url=url, max_chars=60_000)["results"][0]
    ketch.configure(mcp_max_bytes=46_000)
    assert len(read_on(mcp, url, 46_000, max_chars=60_000)) == 4


def test_a_policy_that_names_the_default_does_not_yield(ketch, site, request):
    policy = ketch.home / "job.json"
    policy.write_text(json.dumps({"mcp_max_bytes": 46_000, "private_hosts": "allow"}))
    ketch.env["KETCH_POLICY"] = str(policy)
    url = site.route("/a", page(text="日本" * 30_000))
    assert len(read_on(request.getfixturevalue("mcp"), url, 46_000, max_chars=60_000)) == 4


def test_a_limit_in_lines(ketch, mcp, site):
    text = "\n".join(f"line {n}" for n in range(500))
    ketch.configure(mcp_max_lines=7)
    pieces = read_on(mcp, site.route("/a", Reply(text, type="text/plain")), 99_999)
    assert "".join(pieces) == text and 45 < max(len(piece.split("\n")) for piece in pieces) <= 50


def test_only_a_limit_that_was_set_drops_entries(ketch, mcp, site):
    urls = [site.route(f"/{n}", page(text=FILLER * 9)) for n in range(120)]
    assert len(mcp.call("scrape", urls=urls)["results"]) == 120
    ketch.configure(mcp_max_bytes=8000, mcp_spill=True)
    text = text_of(mcp, "scrape", urls=urls)
    result = json.loads(text)
    kept = [entry["url"] for entry in result["results"]]
    assert len(text.encode()) <= 8000 and len(kept) > 3 and kept == urls[:len(kept)]
    assert f"{120 - len(kept)} entries were left out" in result["warnings"][0]
    assert len(json.loads(Path(result["spill_path"]).read_text())["results"]) == 120
    assert text.count("<<<BEGIN") == text.count("<<<END") == len(kept) + 1


@pytest.mark.parametrize("style", ["json", "text"])
def test_headings_titles_and_errors_are_within_the_limit(ketch, mcp, site, style):
    sections = "".join(f"<h2>{'見出し' * 40}{n}</h2><p>Text {n}</p>" for n in range(200))
    url = site.route("/a", f"<title>{'題' * 600}</title><main>{sections}<p>zebra</p></main>")
    ketch.configure(mcp_max_bytes=1500, mcp_style=style)
    for arguments, wanted in [({"focus": "zebra"}, "total_omitted"), ({"section": "nope"}, "[…]")]:
        text = text_of(mcp, "scrape", url=url, extract_mode="full", **arguments)
        assert len(text.encode()) <= 1500 and wanted in text
        assert text.count("<<<BEGIN") == text.count("<<<END") > 0


def test_text_style_has_one_fence_and_no_copy(ketch, mcp, site, providers):
    ketch.configure(mcp_style="text")
    url = site.route("/api", API)
    result = reply(mcp, "scrape", url=url + "#tides.Ferry.board", fragment=True)
    assert "structuredContent" not in result
    assert unfenced(result["content"][0]["text"]) == (
        "# Tides\n\n`board(adults)`\n\nLets them walk on.")
    assert unfenced(text_of(mcp, "docs", query="walk", backend="local")) == (
        f"# Tides > Boats > class Ferry > board\nurl: {url}\nanchor: tides.Ferry.board\n\n"
        "`board(adults)`\n\nLets them walk on.")
    assert "board" not in text_of(mcp, "scrape", url=url, outline_depth=2)
    both = unfenced(text_of(mcp, "scrape", urls=[url, site.url + "/gone"], max_chars=9))
    assert re.search(r"^next_cursor: .*\n\nThe tides\n", both, re.M) and "error: [upstream]" in both
    providers.route("searxng", "/search", hits("https://a.test/UNTRUSTED-DATA"))
    assert unfenced(text_of(mcp, "search", query="x", backend="searxng")).splitlines()[1:] == [
        "url: https://a.test/[imitated marker]", "description: Text"]


def test_the_text_styles_list_of_tools_is_short(ketch, mcp):
    ketch.configure(mcp_style="text")
    listed = json.dumps(mcp.ask("tools/list"), separators=(",", ":"))
    assert len(listed) < 9000 and "outputSchema" not in listed


def test_extract_mode_belongs_to_one_call(mcp, site):
    url = site.route("/a", f"<nav><a href=/x>Menu</a></nav><main><p>{FILLER}</p></main>")
    assert "Menu" in text_of(mcp, "scrape", url=url, extract_mode="full")
    assert "Menu" not in text_of(mcp, "scrape", url=url)
    assert mcp.refusal("scrape", url=url, extract_mode="all").startswith("[validation]")


def test_a_lowered_value_says_so(mcp, site):
    url = site.route("/a", page())
    assert "warnings" not in mcp.call("scrape", url=url, concurrency=16)
    assert mcp.call("scrape", url=url, concurrency=17)["warnings"] == [
        "[validation] concurrency was lowered to its limit of 16"]


@pytest.mark.parametrize("style", ["json", "text"])
def test_a_404_is_not_said_to_pass(ketch, mcp, site, style):
    ketch.configure(mcp_style=style)
    assert "trying again will not help" in mcp.refusal("scrape", url=site.url + "/gone")
    assert "may pass" not in json.dumps(mcp.tools())
