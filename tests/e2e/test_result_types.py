"""What follows from the table of each kind of result: JSON, columns, bookmark, schema and cache."""

import json
import sqlite3
from contextlib import closing

import pytest

from support.contracts import serve_every_kind
from support.mcp import Session
from support.providers import hits

URL = "https://one.test/page"
PAPER = "http://arxiv.org/abs/2601.00001v1"
SEARCH = ("search", "-b", "searxng")
JSON_TYPES = {str: "string", int: "integer", list: "array"}


@pytest.mark.parametrize("command, fields, columns, title", [
    (SEARCH, "title url description rank handle", (URL, "T", "C"), "T"),
    (["code"], "repo path line snippet url source", (URL, "a/b", "x()"), "a/b c.go:4"),
    (["docs"], "library title breadcrumb snippet url source tokens", (URL, "/a/b", "Text"),
     "/a/b Guide"),
    (["arxiv"], "id title authors abstract categories published updated url", (PAPER, "T", "S"),
     "T"),
    (["github"], "full_name url description stars forks language topics updated_at",
     (URL, "a/b", ""), "a/b"),
])
def test_each_kind_has_its_fields_columns_and_bookmark(ketch, providers, command, fields, columns,
                                                       title):
    serve_every_kind(providers, URL)
    result, = ketch.json(*command, "x")["results"]
    assert list(result) == fields.split()
    ketch("cache", "clear")  # or arXiv's turn would be waited for
    assert ketch(*command, "--minimal", "--tag", "kept", "x").out == "\t".join(columns) + "\n"
    page, = ketch.json("tag", "show", "kept")["pages"]
    assert (page["url"], page["title"], page.get("description", "")) == (
        columns[0], title, columns[2])


@pytest.mark.parametrize("tool, arguments, member", [
    ("search", {"multi": ["searxng"]}, "results"), ("code", {}, "results"), ("docs", {}, "results"),
    ("docs", {"resolve": True}, "matches"), ("github", {}, "results"),
])
def test_a_schema_gives_each_field_its_real_type(ketch, providers, tool, arguments, member):
    serve_every_kind(providers, URL)
    ketch.configure(mcp_tools=[tool])
    session = Session(ketch)
    schema = session.tools()[tool]["outputSchema"]["properties"][member]["items"]["properties"]
    result, = session.call(tool, query="x", **arguments)[member]
    session.close()
    declared = {name: schema[name]["type"] for name in result if name in schema}
    assert len(declared) >= 3
    assert declared == {name: JSON_TYPES[type(result[name])] for name in declared}


def test_a_cached_answer_warns_as_the_first_did_in_its_reader_s_words(ketch, providers, mcp):
    providers.route("keenable", "/v1/search/public", hits(URL, "ftp://two.test/"))
    first = ketch.json("search", "-b", "keenable", "--limit", 2, "--country", "DE", "x")
    assert first["warnings"] == [
        "[validation] keenable cannot apply this --country, so it had no effect",
        "[upstream] left out 1 result(s) of keenable that had no web URL, or could not be read",
        "[upstream] one request to keenable gave only 1 of the 2 results wanted, and it may have "
        "more; go on with --offset"]
    again = mcp.call("search", query="x", backend="keenable", limit=2, country="DE")
    assert again["cached"] and again["results"] == first["results"]
    assert again["warnings"] == [warning.replace("--", "") for warning in first["warnings"]]


def search_with_stored(ketch, providers, stored):
    serve_every_kind(providers, URL)
    ketch(*SEARCH, "x")
    with closing(sqlite3.connect(ketch.cache_path)) as database, database:
        database.execute("UPDATE notes SET text = ?", [json.dumps(stored).encode()])
    return ketch.json(*SEARCH, "x")


def test_an_answer_in_the_form_of_version_1_0_is_read(ketch, providers):
    hit = {"title": "Old", "url": URL, "description": "D", "content": "A\n\nB",
           "published": "2026-01-02"}
    found = search_with_stored(ketch, providers, {"results": [hit], "off_site": 2, "warnings": [
        {"code": "filter_not_applied", "message": "one"},
        {"code": "partial_results", "message": "two"}]})
    assert found["cached"] and found["off_site"] == 2
    assert list(found["results"][0].items())[:-1] == [*hit.items(), ("rank", 1)]
    assert found["warnings"] == ["[validation] one", "[upstream] two"]


def test_a_damaged_answer_gives_only_known_fields_and_safe_text(ketch, providers):
    found = search_with_stored(ketch, providers, {
        "results": [{"title": "A\x1b\nB", "url": URL, "description": 7, "rank": 9, "extra": "x"}],
        "warnings": [{"code": "unheard_of", "message": "a\x1bb"}]})
    result, = found["results"]
    assert result.pop("handle") and result == {"title": "A B", "url": URL, "rank": 1}
    assert found["warnings"] == ["[upstream] ab"]
