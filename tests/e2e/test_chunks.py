"""--chunks: pieces that follow sections, cover the text and each stand alone."""

import json
import random
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from support.crawling import build
from support.markdown import CMARK
from support.program import ROOT
from support.server import FILLER, Reply

KEYS = ["id", "url", "anchor", "title", "breadcrumb", "text", "tokens"]
HEADER = "| Port | Fare | Note |\n| --- | --- | --- |\n"
GUIDE = f"""<title>Ferries</title><main><h1>Ferries</h1><p>{FILLER}
<h2 id=buy>Booking</h2><p>Book a seat.<h3>Changes</h3><p>None.
<h2 id=board>Boarding</h2><p>Be early.<h3>Changes</h3><p>None.</main>"""


def lines_of(result):
    return [json.loads(line) for line in result.out.splitlines()]


def cut(ketch, markdown, tokens, *flags):
    (ketch.home / "page.md").write_text(markdown)
    chunks = lines_of(ketch("extract", "--chunks", tokens, *flags, "page.md"))
    assert all(c["tokens"] == -(-len(c["text"].encode()) // 4) <= tokens for c in chunks)
    assert len({chunk["id"] for chunk in chunks}) == len(chunks)
    return [chunk["text"] for chunk in chunks]


def html_of(markdown):
    return subprocess.run(CMARK, input=markdown, text=True, capture_output=True, check=True).stdout


def rows(count):
    return [f"| Port {n} | {n}.50 | by the quay |" for n in range(count)]


def test_chunks_follow_sections_in_every_command(ketch, site):
    url = site.route("/guide", GUIDE)
    chunks = lines_of(ketch("scrape", "--chunks", 500, url))
    assert all(list(chunk) == KEYS for chunk in chunks)
    assert {(chunk["url"], chunk["title"]) for chunk in chunks} == {(url, "Ferries")}
    assert [(c["anchor"], c["breadcrumb"], c["text"]) for c in chunks] == [
        ("", "Ferries", FILLER),
        ("buy", "Ferries > Booking", "## Booking\n\nBook a seat."),
        ("changes", "Ferries > Booking > Changes", "### Changes\n\nNone."),
        ("board", "Ferries > Boarding", "## Boarding\n\nBe early."),
        ("changes-1", "Ferries > Boarding > Changes", "### Changes\n\nNone.")]
    assert lines_of(ketch("crawl", "--chunks", 500, url)) == chunks
    assert lines_of(ketch("extract", "--json", "--chunks=500", "--url", url, stdin=GUIDE)) == chunks


@pytest.mark.parametrize("old, new", [
    ("Book a seat.", "Book a seat. " + FILLER * 9),
    ("<h3>Changes</h3><p>None.\n", "<h3>Changes</h3><p>Some.\n"),
    ("<h3>Changes</h3><p>None.\n", ""),
    ("<h2 id=buy>", "<h2>Changes</h2><p>None.<h2 id=buy>")])
def test_an_edit_leaves_the_ids_of_other_sections(ketch, old, new):
    def by_section(html):
        found = {}
        for chunk in lines_of(ketch("extract", "--chunks", 40, stdin=html)):
            found.setdefault(chunk["breadcrumb"], []).append(chunk["id"])
        return found

    before, after = by_section(GUIDE), by_section(GUIDE.replace(old, new))
    assert len([name for name in before | after if before.get(name) != after.get(name)]) == 1


def test_ids_differ_between_pages_and_between_repeats(ketch, site):
    urls = [site.route(path, GUIDE) for path in ("/a", "/b")]
    result = ketch("scrape", "--json", "--chunks", 500, urls[0], site.url + "/none", urls[1])
    assert len({chunk["id"] for chunk in lines_of(result)}) == 10 and "404" in result.err
    assert cut(ketch, "Again and again.\n\n" * 3, 5) == ["Again and again."] * 3


@pytest.mark.parametrize("block", [
    "```sh\n" + "tides book\n\n# a comment\n" * 7 + "```", HEADER + "\n".join(rows(4))])
def test_a_block_that_fits_alone_is_not_split(ketch, block):
    assert 160 < len(block) <= 200
    before = f"## A heading that takes up room\n\n{FILLER}"
    assert cut(ketch, f"{before}\n\n{block}\n\n{FILLER}", 50) == [before, block, FILLER]
    assert cut(ketch, f"## {FILLER}\n\n{block}", 50) == [f"## {FILLER}", block]


def test_a_large_table_repeats_its_header(ketch):
    first, *rest = cut(ketch, "## Fares\n\n" + HEADER + "\n".join(rows(40)), 50)
    parts = [first.removeprefix("## Fares\n\n"), *rest]
    assert len(parts) > 5 and all(part.startswith(HEADER) for part in parts)
    assert [row for part in parts for row in part.splitlines()[2:]] == rows(40)


def test_the_parts_of_a_long_row_keep_their_columns(ketch):
    cells = ["Dover " * 50, r"a\|b " * 70, "港" * 150]
    columns = ["", "", ""]
    for part in cut(ketch, f"{HEADER}| {' | '.join(cells)} |", 40):
        found = re.findall(r"<td>(.*?)</td>", html_of(part))
        assert len(found) == 3 and len(re.findall(r"(?<!\\)\|", part)) == 12
        columns = [old + new for old, new in zip(columns, found)]
    assert [column.replace(" ", "") for column in columns] == ["Dover" * 50, "a|b" * 70, "港" * 150]


@pytest.mark.parametrize("first, margin", [("", ""), ("> ", "> "), ("10. ", "    "),
                                           ("- Run:\n  - this:\n\n    ", "    ")])
def test_large_code_is_fenced_in_every_part(ketch, first, margin):
    code = [line for n in range(30) for line in (f"if step_{n}:", "    go()", "", "```", "# no")]
    markdown = first + f"\n{margin}".join(["````python", *code, "````"])
    found = [re.findall(r'<code class="language-python">(.*?)</code>', html_of(part), re.S)
             for part in cut(ketch, markdown, 40)]
    assert len(found) > 5 and "".join(text for text, in found).splitlines() == code


def test_a_long_line_of_code_loses_nothing(ketch):
    line = "x = [" + ", ".join(map(str, range(300))) + "]"
    parts = cut(ketch, f"```\n{line}\n```", 30)
    assert "".join(re.fullmatch(r"```\n(.*)\n```", part)[1] for part in parts) == line


def test_prose_breaks_at_sentences_and_not_within_links(ketch):
    assert cut(ketch, " ".join([FILLER] * 4), 45) == [f"{FILLER} {FILLER}"] * 2
    link = "[the winter fares](https://example.com/f)"
    assert set(cut(ketch, " ".join([link] * 9), 18)) == {link}


@pytest.mark.parametrize("link", ["[`bytes()`](https://example.com/f#bytes)",
                                  "[ferry](https://example.com/Ferry_(ship)_of_old)",
                                  "[`f(a[, b] [, c])` of old](https://example.com/f)"])
def test_brackets_and_parentheses_do_not_end_a_link(ketch, link):
    for tokens in range(20, 32):
        parts = cut(ketch, ",".join([link] * 9), tokens)
        assert sum(part.count(link) for part in parts) == 9


def test_a_long_cell_breaks_between_its_lines(ketch):
    cell = "<br>".join(f"`function_{n}()`" for n in range(60))
    for tokens in range(40, 48):
        parts = cut(ketch, f"{HEADER}| Oban | 2 | {cell} |", tokens)
        assert sum(part.count("<br>") for part in parts) == 59
        assert sum(html_of(part).count("<code>") for part in parts) == 60


def test_the_later_paragraphs_of_a_footnote_do_not_become_code(ketch):
    parts = cut(ketch, f"Fares vary.[^1]\n\n[^1]: {FILLER}\n\n    {FILLER}\n\n    {FILLER}", 30)
    assert parts[-2:] == [FILLER, FILLER]


def covers(parts, markdown):
    """Every letter and digit is there, in order, whatever is repeated between them."""
    rest = iter("".join(parts))
    return all(c in rest for c in markdown if c.isalnum())


@pytest.mark.parametrize("tokens", [1, 7, 25, 120])
def test_any_text_is_covered_within_the_size(ketch, tokens):
    rng = random.Random(tokens)
    bits = ["\n", "\n", "\n\n", "```", "~~~", "- ", "1. ", "> ", "    ", "|", " | ", "\n|-|-|\n",
            "\\", "[", "](", ")", "# ", "é", "港" * 30, FILLER, ":", "---", HEADER, "|" * 40]
    noise = "".join(rng.choice(bits) + str(n) * rng.randint(0, 1) for n in range(4000))
    for markdown in (noise, noise.replace("```", "").replace("~~~", ""),
                     (ROOT / "docs/reference/markdown.md").read_text()):
        assert covers(cut(ketch, markdown, tokens), markdown)


def test_trimming_and_fences_apply_to_each_chunk(ketch):
    markdown = "## One\n\nA **bold** [link](https://example.com/).\n\n## Two\n\nMore."
    assert cut(ketch, markdown, 99, "--trim") == ["One\n\nA bold link.", "Two\n\nMore."]
    plain, fenced = (lines_of(ketch("extract", "--chunks=99", *flags, "page.md"))[1]
                     for flags in ([], ["--fence"]))
    assert fenced["id"] == plain["id"] and ">>>\n## Two\n\nMore.\n<<<END" in fenced["text"]


def test_what_would_leave_text_out_is_refused(ketch, site):
    url = build(site, {"/": []})
    for command, flag in [("scrape", "--raw"), ("scrape", "--outline"), ("scrape", "--max-chars=9"),
                          ("crawl", "--max-chars=9"), ("crawl", "--background"),
                          ("scrape", "--chunks=0")]:
        ketch(command, "--chunks=50", flag, url, code=2)
    assert not site.requests


def test_local_docs_repeat_the_header_too_even_over_an_older_index(ketch, site):
    table = HEADER + "\n".join(rows(200)).replace("Port 150", "Zeebrugge")
    ketch("scrape", site.route("/fares.md", Reply(table, type="text/markdown")))

    def snippet():
        return ketch.json("docs", "-b", "local", "zeebrugge")["results"][0]["snippet"]

    assert snippet().startswith(HEADER) and "Zeebrugge" in snippet() and len(snippet()) < 600
    with closing(sqlite3.connect(ketch.cache_path)) as cache:
        for column in ("anchor", "own_text"):
            cache.execute(f"ALTER TABLE passages DROP COLUMN {column}")
    assert snippet().startswith(HEADER)


@pytest.mark.parametrize("markdown", [
    "```\n" + "x" * 10**6, HEADER + "|" * 10**6, "| a " * 10**5 + "\n|-|\n" + "| b |\n" * 10**5,
    "> " * 10**5 + "```\n" + "x\n" * 10**5, "[" * 10**6, "a:\n\n" * 10**5, "- a\n" * 10**5],
    ids=["line", "borders", "header", "margin", "brackets", "lead-ins", "items"])
def test_the_cost_follows_the_size(ketch, markdown):
    assert sum(map(len, cut(ketch, markdown, 200))) < 2 * len(markdown)


def test_a_title_is_not_repeated_without_end(ketch):
    page = f"<title>{'word ' * 800}</title>" + "<h2>a</h2>" * 10**5
    result = ketch("extract", "--extract-mode=full", "--chunks=50", stdin=page, code=4)
    assert "limit of 256 MiB" in result.error
