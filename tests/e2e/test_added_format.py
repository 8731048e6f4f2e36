"""A binary format that is added from outside, by one row and one file in tests/extension."""

import gzip
import json

import pytest

from support.marks import needs_sandbox
from support.mcp import Session
from support.program import BUILD
from support.server import Reply, page

MIB = 1 << 20
VAGUE = "application/octet-stream"
# Other formats start with BOX too, as many start as a ZIP file does.
MARKED, UNMARKED, BARE = b"BOX\1acme\2", b"BOX\1", b"\3"
WAYS = {"type": ("/a", "application/x-acme; v=1", BARE),
        "ending": ("/a.ACME", VAGUE, UNMARKED),
        "ending that crawls pass over": ("/a.whl", VAGUE, UNMARKED),
        "ending of an archive": ("/a.acme", "application/zip", UNMARKED),
        "first bytes": ("/a.html", "text/html", MARKED)}
by_each_way = pytest.mark.parametrize("path, kind, header", WAYS.values(), ids=WAYS)


def acme(header, *fields):
    return b"\0".join([header, *(field.encode() for field in fields)])


@pytest.fixture(autouse=True)
def extended(ketch):
    ketch.command = [str(BUILD / "tests/ketch-extended")]
    ketch.configure(private_allow=["127.0.0.1"])


@by_each_way
def test_scrape_and_mcp_read_it(ketch, site, path, kind, header):
    url = site.route(path, Reply(acme(header, "One.", "Two."), type=kind))
    mcp = Session(ketch)
    result, = mcp.call("scrape", url=url, no_cache=True)["results"]
    mcp.close()
    assert "One.\n\nTwo." in result["markdown"]
    for cached in False, True:
        result = ketch.json("scrape", url)
        assert (result["markdown"], result["cached"]) == ("One.\n\nTwo.", cached)


@by_each_way
def test_a_crawl_reads_it_and_follows_its_links(ketch, site, path, kind, header):
    start = site.route("/", page(text=f"Get <a href={path}>the file</a>."))
    last = site.route("/last", page(text="The end."))
    url = site.route(path, Reply(acme(header, "Inside.", "@" + last), type=kind))
    lines = ketch("crawl", "--json", "--depth=2", start).out.splitlines()
    pages = {json.loads(line)["url"]: line for line in lines}
    assert "Inside." in pages[url] and "The end." in pages[last]


def test_extract_reads_it(ketch, tmp_path):
    (tmp_path / "a.acme").write_bytes(acme(UNMARKED, "Text."))
    for args, body in [(["--type=acme"], acme(BARE, "Text.")), ([], acme(MARKED, "Text.")),
                       ([str(tmp_path / "a.acme")], b"")]:
        assert ketch.json("extract", *args, stdin=body)["markdown"] == "Text."
    assert "no fields" in ketch("extract", stdin=MARKED, code=4).error


def test_what_only_resembles_it_is_not_taken_for_it(ketch, site):
    for path, header in ("/a", UNMARKED), ("/a.acme", BARE):
        url = site.route(path, Reply(acme(header, "Text."), type=VAGUE))
        assert "unsupported content type" in ketch("scrape", url, code=2).error
    url = site.route("/b.acme", Reply(b"<html><p>It has moved.", type="application/x-acme"))
    assert ketch.json("scrape", url)["markdown"] == "It has moved."


def test_it_supports_only_what_its_row_says(ketch, site):
    url = site.route("/a", Reply(acme(MARKED, "Text."), type=VAGUE))
    for flag in "--raw", "--select=p":
        assert "this is Acme" in ketch("scrape", flag, url, code=2).error
    assert "no pages" in ketch("scrape", "--pages=2", url).err
    ketch.configure(external_pdf_to_md_converter_command="false {input}")
    assert ketch.json("scrape", url)["markdown"] == "Text."


def test_it_has_its_own_size_limit(ketch, site):
    ketch.configure(max_bytes="1KiB")
    fits = acme(MARKED.ljust(2 * MIB - 6, b"\1"), "Text.")
    packed = Reply(gzip.compress(fits), type=VAGUE, headers={"Content-Encoding": "gzip"})
    for path, reply in ("/a", Reply(fits, type=VAGUE)), ("/packed", packed):
        assert ketch.json("scrape", site.route(path, reply))["markdown"] == "Text."
    assert ketch.json("extract", stdin=fits)["markdown"] == "Text."
    too_large = site.route("/b", Reply(fits + b"!", type=VAGUE))
    assert "limit of 2" in ketch("scrape", too_large, code=4).error
    assert "limit of 2" in ketch("extract", stdin=fits + b"!", code=2).error
    assert "limit of 1" in ketch("scrape", site.route("/c", page(text="x" * 2000)), code=4).error


@needs_sandbox
def test_each_file_gets_a_fresh_confined_process(ketch, site):
    mcp = Session(ketch)
    for path in "/a", "/b":
        url = site.route(path, Reply(acme(MARKED, "!count"), type=VAGUE))
        result, = mcp.call("scrape", url=url)["results"]
        assert "File 1 of this process." in result["markdown"]
    mcp.close()
    error = ketch("extract", stdin=acme(MARKED, "!open"), code=4).error
    assert "ketch-acme" in error and "openat" in error


@needs_sandbox
def test_doctor_checks_its_program(ketch):
    assert "ketch-acme" in ketch("doctor", "--quick").out
