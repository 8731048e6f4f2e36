"""Bodies whose label is wrong or missing, the names of local files, and frontmatter."""

import gzip
import io
import random
import tarfile

import pytest

from support.server import FILLER, Reply, page

OCTETS = "application/octet-stream"
NOISE = random.Random(1).randbytes(3000)


@pytest.fixture
def scrape(ketch, site):
    def run(body, kind, path="/a", code=0):
        return ketch("scrape", "--json", site.route(path, Reply(body, type=kind)), code=code)
    return run


def tar():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("notes.txt"))
    return file.getvalue()


@pytest.mark.parametrize("body, kind, path, markdown", [
    ("a<b and b>0\nc", OCTETS, "/a", "a<b and b>0\nc"),
    ("a\nb".encode("utf-16"), "binary/octet-stream", "/a", "a\nb"),
    ("café".encode("latin1"), "application/x-download", "/a", "café"),
    ("<p align=center>a</p>", OCTETS, "/README.md", "<p align=center>a</p>"),
    ('{"a": 1}', "unknown/unknown", "/a", '```json\n{"a": 1}\n```'),
    (page(), OCTETS, "/a.py", FILLER), (page(), "*/*", "/a", FILLER),
    (page(), "application/x-httpd-php", "/a", FILLER),
    (page(), "application/pdf", "/a.pdf", FILLER),
], ids=range(9))
def test_text_is_read_whatever_its_label(scrape, body, kind, path, markdown):
    assert scrape(body, kind, path).json["markdown"] == markdown


@pytest.mark.parametrize("body, kind", [
    (NOISE, OCTETS), (NOISE, "text/html"), (bytes(500), OCTETS), (tar(), OCTETS),
    (b"#!/bin/sh\n" * 200 + NOISE, OCTETS), (b"\x89PNG\r\n\x1a\n", "text/plain"),
    (gzip.compress(b"a"), "application/gzip"), ("<svg><title>a</title></svg>", "image/svg+xml"),
], ids=range(8))
def test_binary_data_is_refused_whatever_its_label(scrape, body, kind):
    assert scrape(body, kind, "/a.txt", code=2).json["error"]


def test_undeclared_gzip_gives_the_page_or_an_error(ketch, scrape):
    packed = gzip.compress(b"<p>One, ") + gzip.compress(b"two.")
    assert scrape(packed + b"\n", "text/html").json["markdown"] == "One, two."
    assert "cut off" in scrape(packed[:-9], "text/html", "/b", code=4).err
    ketch.configure(max_bytes=4096)
    assert "limit of 4 KiB" in scrape(gzip.compress(b"a" * 5000), "text/html", "/c", code=4).err


@pytest.mark.parametrize("block, facts", [
    ('---\r\ntitle: "A: \\"b\\" \\u00e9" # c\r\ndate: 2020-01-02 10:00\r\nlang: de\r\n---\r\n',
     dict(title='A: "b" é', published="2020-01-02 10:00", language="de")),
    ("\ufeff---\n\n# c\ntitle: 'It''s'\nauthors:\n- name: Ann\n  url: /a\n- Bo\n"
     "description: >-\n  One\n  two\nseo:\n  title: No\n...\n",
     dict(title="It's", author="Ann, Bo", description="One two")),
    ('---\nauthor: ["Ng, Al", Bo]\ntitle: C# and\n  more\n---\n',
     dict(title="C# and more", author="Ng, Al, Bo")),
    ('+++\ntitle = "A"\nauthors = [\n"Ann",\n]\ndescription = """\nx = 1\n"""\n'
     'lastmod = 2020-01-02\n[extra]\nlang = "no"\n+++\n',
     dict(title="A", author="Ann", description="x = 1", updated="2020-01-02", language=None)),
    ("---\nlayout: post\n---\n", dict(title="Head")), ("---\n---\n", dict(title="Head")),
], ids=range(6))
def test_frontmatter_gives_the_facts_and_goes(scrape, block, facts):
    found = scrape(block + "\n# Head\n\n---\n\nText", "text/markdown").json
    assert {key: found.get(key) for key in facts} == facts
    assert found["markdown"] == "# Head\n\n---\n\nText"


@pytest.mark.parametrize("text", [
    "---\n\nOne.\n\n---\n\nTwo.", "---\nNote: mind the step\n---\nTwo.", "---\n# One\n---\nTwo.",
    "---\ntitle: A\n\nOne.\n\n---\nTwo.", "---\ntitle: A\nTwo.", "---\n- a\n- b\n---\nTwo.",
    "+++\nOne.\n+++\nTwo.", "---\ntitle: All there is\n---",
], ids=range(8))
def test_a_rule_is_not_frontmatter(scrape, text):
    assert scrape(text, "text/markdown").json["markdown"] == text


def test_plain_text_is_markdown_only_by_its_name(scrape):
    text = "---\ntitle: A\n---\nb: c"
    assert scrape(text, "text/plain", "/a.md").json["title"] == "A"
    assert scrape(text, "text/plain", "/a.yml").json["markdown"] == text


@pytest.mark.parametrize("name, args, markdown", [
    *((name, [], "<b>a</b>") for name in ("a.md", "a.TXT", "a.csv", "a.py", "a.html.Rs")),
    ("a.xml", [], "```xml\n<b>a</b>\n```"), ("a.json", [], "```json\n<b>a</b>\n```"),
    ("a.htm", [], "**a**"), ("index.php", [], "**a**"), ("a", [], "**a**"),
    ("a.txt", ["--type", "html"], "**a**"), ("a.html", ["--type", "text"], "<b>a</b>"),
])
def test_the_ending_decides_unless_a_type_is_given(ketch, name, args, markdown):
    (ketch.home / name).write_text("<b>a</b>")
    assert ketch.json("extract", name, *args)["markdown"] == markdown


def test_a_given_type_holds_even_for_a_feed(ketch):
    feed = '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>E</title></entry></feed>'
    assert ketch.json("extract", stdin=feed)["markdown"] == "- E"
    assert ketch.json("extract", "--type=text", stdin=feed)["markdown"] == feed


@pytest.mark.parametrize("text", [
    "if a<b and b>0:\n    go()", "#include <time.h>\nstd::map<a, b> c;\nList<P> d;",
    "<ann@a.example> wrote:\n> a_b *c*", "Use it so:\n\n```\n<p>a</p>\n```", "a,b\n1,2",
    "# Title\n\nOne<br>two", "a\nb\nc\nd\nprint('</p>')",
], ids=range(7))
def test_piped_text_stays_text(ketch, text):
    assert ketch.json("extract", stdin=text)["markdown"] == text


@pytest.mark.parametrize("html, markdown", [
    ("<b>a", "**a**"), ("a<br>b", "a  \nb"), ("See <a href=/b>a", "See [a](/b)"),
    ("<my-card>a</my-card>", "a"), ("a &amp; b", "a & b"),
    ("a\nb\nc\nd\ne\n<html>f", "a b c d e f"),
])
def test_a_piped_fragment_is_html(ketch, html, markdown):
    assert ketch.json("extract", stdin=html)["markdown"] == markdown


def test_extract_names_the_command_for_a_url(ketch):
    error = ketch("extract", "https://ann:secret@a.example/b", code=2).error
    assert "ketch scrape https://" in error and "secret" not in error
