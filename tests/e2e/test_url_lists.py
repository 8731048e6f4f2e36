"""Lists of URLs as people and spreadsheets save them, and files that are no lists."""

import csv
import io

import pytest

from support.pdfs import drawn
from support.server import page

A, B = "http://a.test/one", "https://b.test/two?x=1#part"
COMMAS = "http://a.test/@1.5,2.5;v=3"


def read(ketch, data, *, warns=None):
    """The URLs that ketch finds in a file, which it must also find on stdin."""
    data = data.encode() if isinstance(data, str) else data
    (ketch.home / "list").write_bytes(data)
    found = []
    for args in (["list"], []):
        result = ketch("scrape", "--json", "--offline", *args, stdin=data)
        remarks = [line for line in result.err.splitlines()
                   if line.startswith(("warn: list", "warn: stdin"))]
        assert len(remarks) == bool(warns) and (not warns or warns in remarks[0]), result.err
        found.append([entry["url"] for entry in result.json["results"]])
    assert found[0] == found[1]
    return found[0]


@pytest.mark.parametrize("layout", [
    "url,title\n{A},First page\n{B},Second",
    "\ufeffTitle;URL\r\nOne, two;{A}\r\n;\r\n\r\nDrei;{B}\r\n",
    "sep=;\nExported 1 May, 2026;;\n\nId; Link ;Note\n1; {A} ;x\n2;{B};\n",
    "#,Image,Url\n1,http://c.test/1.png,{A}\n# a comment\n#2,http://c.test/2.png,{B}",
    "Name,Address,Website\nAnn,1 High St,{A}\nBo,,{B}",
    "Pages of May\nTitel;Adresse\n\nEins;{A}\nZwei;{B}",
    'title,url\n"Two\nlines, ""quoted""",{A}\n5" disks,{B}',
    'title\turl\n"Quoted" words\t{A}\n"Unclosed\t{B}',
    "url,title\n{A},x\nurl,title\n{B},y",
    "# name, url\n{A}\n{B}",
    "URL\r{A}\r{B}", '"url"\n"{A}"\n"{B}"\n', '"{A}",\n"{B}"',
    "{A}\tFirst page\n{B}\t\t", "First\t{A}\n{B}",
    '{A},First\n{B},"Second, and last"', '"First";{A}\n{B}',
    '{A} # a note, "quoted"\n{B}\t# another',
    '[\n  "{A}",\n  "{B}"\n]\n', '\ufeff[{{"URL": "{A}"}}, {{"url": "{B}", "n": 1}}]',
    '{{"url": "{A}"}}\n{{"url": "{B}"}}\n', '{{"results": [{{"url": "{A}"}}, {{"url": "{B}"}}]}}',
])
def test_each_layout(ketch, layout):
    assert read(ketch, layout.format(A=A, B=B)) == [A, B]


@pytest.mark.parametrize("encoding, delimiter", [
    ("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t"), ("utf-16-be", ",")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_what_a_csv_writer_saves(ketch, encoding, delimiter, quoting):
    urls = [A, COMMAS, 'http://a.test/?q="x"']
    out = io.StringIO("\ufeff" * encoding.endswith("be"))
    out.seek(0, io.SEEK_END)
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerows(
        [("Größe", "URL", "Note"), *(("ä, ö; ü", url, "a\nb") for url in urls)])
    assert read(ketch, out.getvalue().encode(encoding)) == urls


@pytest.mark.parametrize("header", ["", "url\n"])
def test_commas_and_spaces_are_otherwise_part_of_a_url(ketch, header):
    urls = [COMMAS, "http://a.test/my file.pdf", 'http://a.test/?ids=["a","b"]', A]
    assert read(ketch, header + "\n".join(urls)) == urls


@pytest.mark.parametrize("text, urls, words", [
    (f"{B}\n{A},First page\n", [B, f"{A},First page"], "line 2: the whole line is taken as one"),
    (f"name,url\nx,\ny,{A}\nz\n", [A], "line 2 and 1 more: the cell for the URL is empty"),
    (f"url,title\n{A},a,b\n", [A], "line 2: there are more cells than headings"),
    (f"From,To\n{A},{B}\n", [A], 'several columns of URLs, and "From" is read'),
])
def test_a_guess_or_a_gap_is_told(ketch, text, urls, words):
    assert read(ketch, text, warns=words) == urls


@pytest.mark.parametrize("text", ["c.test/x\n{}", "c.test/x\tC\n{}\tA", "url,n\nc.test/x,1\n{},2"])
def test_a_url_without_its_scheme_is_a_failure_and_no_header(ketch, text):
    assert read(ketch, text.format(A)) == ["c.test/x", A]


def test_the_right_pages_are_fetched_and_tagged(ketch, site):
    table = f"title,url\nFirst,{site.route('/a', page('A'))}\n"
    assert ketch.json("scrape", "--fail", stdin=table)["results"][0]["title"] == "A"
    assert [request.target for request in site.requests] == ["/a"]
    assert ketch.json("tag", "add", "t", "-", stdin=table)["tagged"] == [site.url + "/a"]


@pytest.mark.parametrize("row", ['"x\n', '"' * 7, '","', " #", "url\t"])
def test_a_long_text_of_hard_rows_ends(ketch, row):
    ketch("scrape", "--select=[", stdin=row * 500_000 + f"\n{A}", code=2)


@pytest.mark.parametrize("name, content", [
    ("page.html", page()), ("saved", f"\n<html><pre>\n{A}\n</pre>"), ("report.pdf", drawn(["x"])),
    ("README.md", f"# Ring\n\nRing\n====\n\n{A}\n\nIt keeps items."), ("a.txt", "Dear Ann,\n"),
    ("book.xlsx", b"PK\x03\x04\0\0"), ("wide.htm", page().encode("utf-16"))], ids=range(7))
def test_a_document_is_sent_to_extract(ketch, name, content):
    (ketch.home / name).write_bytes(content.encode() if isinstance(content, str) else content)
    for args in ([name], [name, name], [f"file://{ketch.home / name}"]):
        assert "ketch extract" in ketch("scrape", "--offline", *args, code=2).error


def test_so_is_one_on_stdin(ketch):
    assert ketch("scrape", stdin=page(), code=2).error.endswith("run: ketch extract")


def test_a_list_may_have_any_name(ketch):
    (ketch.home / "links.md").write_text(f"# Links\n{A}\n")
    assert ketch.json("scrape", "--offline", "links.md")["results"][0]["url"] == A


@pytest.mark.parametrize("name", ["page.html", "urls.csv"])
def test_a_missing_file_is_not_taken_for_a_host(ketch, name):
    assert "no such file" in ketch("scrape", name, code=2).error


@pytest.mark.parametrize("word, advice", [
    (B, f"ketch scrape '{B}'"), ("http://me:hunter2@a.test/", "scrape 'http://me:xxxxx@a.test/'"),
    ("page.html", "ketch extract 'page.html'"), ("urls.csv", "ketch scrape 'urls.csv'"),
    ("example.com", "ketch scrape https://"), ("what is raft", "ketch search 'what is raft'"),
    ("scrap", 'did you mean "scrape"')])
def test_an_argument_without_its_command(ketch, word, advice):
    for name in ("page.html", "urls.csv", "scrap"):
        (ketch.home / name).touch()
    error = ketch(word, code=2).error
    assert advice in error and "hunter2" not in error
