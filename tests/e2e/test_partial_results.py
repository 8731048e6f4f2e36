"""A list that is not whole says so in the result itself."""

import json

import pytest

from support.contracts import KEY, SEARCH, tool_reply
from support.mcp import Session
from support.providers import hits
from support.server import Reply, page

A, B = "https://a.test/", "https://b.test/"


def numbered(count, site=A):
    return [f"{site}{n}" for n in range(count)]


@pytest.mark.parametrize("name, reply, flags, words", [
    ("brave", SEARCH["brave"].answer(*numbered(20)), ["-l30"], "only 20 of the 30"),
    ("parallel", SEARCH["parallel"].answer(*numbered(10)), ["--offset=8"], "only 2 of the 5"),
    ("serply", SEARCH["serply"].answer(*numbered(10)), ["-l11"], "only 10 of the 11"),
    ("tavily", hits(A, *numbered(4, B)), ["--site=a.test"], "only 1 of the 5"),
    ("tavily", hits(A, "/relative", "ftp://a.test/"), [], "left out 2 result"),
    ("tavily", hits(A) | {"error": "Shard down"}, [], "tavily says: Shard down"),
    ("firecrawl", {"success": True, "warning": "Timed out", "data": {"web": [{"url": A}]}}, [],
     "firecrawl says: Timed out"),
    ("parallel", tool_reply(json.dumps(hits(A) | {"warnings": [{"message": "Bad place"}]})), [],
     "parallel says: Bad place"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_short_answer_warns_even_from_the_cache(ketch, providers, name, reply, flags, words):
    ketch.configure(**{f"{name}_api_key": KEY})
    providers.route(name, SEARCH[name].path, reply)
    for _ in range(2):
        [warning] = ketch.json("search", "-b", name, *flags, "x")["warnings"]
        assert words in warning
    assert "warnings" in ketch("search", "-b", name, *flags, "x").frontmatter
    assert providers.asked() == [name]


def test_a_provider_that_has_no_more_needs_no_warning(ketch, providers):
    providers.route("tavily", "/search", hits(*numbered(19)))
    assert "warnings" not in ketch.json("search", "-b", "tavily", "-l30", "x")


def test_hits_of_which_none_is_usable_are_a_failure(ketch, providers):
    providers.route("tavily", "/search", hits("/a", "/b"))
    assert "not laid out" in ketch("search", "-b", "tavily", "x", code=4).error


def test_a_fusion_names_those_that_it_lacks(ketch, providers):
    providers.route("tavily", "/search", hits(A))
    multi = "search", "--multi=tavily,keenable", "x"
    assert ketch.json(*multi)["warnings"] == [
        "[upstream] these results lack those of keenable, which failed"]
    assert "keenable, which the cache" in ketch.json(*multi, "--offline")["warnings"][0]
    providers.route("keenable", "/v1/search/public", hits(B))
    found = ketch.json(*multi)
    assert found["result_count"] == 2 and not {"warnings", "cached"} & set(found)


def test_a_fusion_can_fill_a_long_limit(ketch, providers):
    providers.route("tavily", "/search", hits(*numbered(20)))
    providers.route("keenable", "/v1/search/public",
                    lambda request: hits(*numbered(request.json["max_results"])))
    found = ketch.json("search", "--multi=tavily,keenable", "-l30", "x")
    assert found["result_count"] == 30 and "warnings" not in found


def test_a_hit_whose_page_failed_is_marked(ketch, providers, site, mcp):
    providers.route("tavily", "/search", hits(site.route("/a", page()),
                                              site.route("/b", Reply(status=404))))
    for found in (ketch.json("search", "-b", "tavily", "--scrape", "x"),
                  mcp.call("search", query="x", backend="tavily", scrape=True)):
        good, gone = found["results"]
        assert "error" not in good and "HTTP 404" in gone["error"]["message"]
        assert "1 of 2 pages could not be fetched" in found["warnings"][0]


def test_the_server_says_when_it_lowers_a_limit(ketch, providers):
    ketch.configure(mcp_max_results=2)
    providers.route("tavily", "/search", hits(*numbered(3)))
    session = Session(ketch)
    lowered, kept = (session.call("search", query="x", backend="tavily", limit=n) for n in (3, 2))
    session.close()
    assert "mcp_max_results" in lowered["warnings"][0] and "warnings" not in kept
