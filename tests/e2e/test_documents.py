"""E-books, e-mail and notebooks; what all documents share; and the ways to ask for them."""

import json
import os
import zipfile
from email.message import EmailMessage

import pytest

from support.crawling import crawl
from support.mcp import Session
from support.office import docx, epub, markdown, odf, pack, paragraph, part, read, repeated
from support.server import Reply, page

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0")
WORD = pack(docx(paragraph("Fees", '<w:pStyle w:val="Heading1"/>') + paragraph("Rent is due.")))
TEXT = "# Fees\n\nRent is due."
NOTEBOOK = json.dumps({"cells": [
    {"cell_type": "markdown", "source": ["# Fit\n", "![plot](data:image/png;base64,AAAA) *x*"]},
    {"cell_type": "code", "source": "print(1)", "outputs": [
        {"output_type": "stream", "text": ["10%\r100%\n", "\x1b[31mred\x1b[0m\n"]},
        {"data": {"image/png": "AAAA", "text/plain": ["<Figure size 640x480>"]}},
        {"data": {"text/plain": "a b",
                  "text/html": "<table><tr><th>a<th>b<tr><td>1<td>2</table>"}}]}],
    "metadata": {"language_info": {"name": "python"}}, "nbformat": 4})


def mail(subject="Rent", text="Plain *text*.\n> Quoted\n"):
    message = EmailMessage()
    message["From"], message["To"] = "Ann <a@example.com>", "b@example.com"
    message["Subject"], message["Date"] = subject, "Wed, 04 Mar 2026 10:00:00 +0100"
    message.set_content(text)
    return message


def test_a_book_is_its_chapters_whole_with_notes_from_any_of_them(ketch):
    result = read(ketch, epub(
        '<h1>One</h1><p><span class="i">Rain</span><a id="r" epub:type="noteref" '
        'href="é%201.xhtml#n">7</a> and <a href="é%201.xhtml">more</a>.<b class="no">obey</b></p>',
        '<nav><p>Two</p></nav><p id="n"><a href="é%200.xhtml#r">7</a> Heavy.</p>',
        css=".i { font-style: italic } .no { display: none }"))
    assert result["markdown"] == "# One\n\n*Rain*[^1] and more.\n\nTwo\n\n[^1]: Heavy."
    assert (result["title"], result["hidden_chars"]) == ("The Book", 4)


@pytest.mark.parametrize("rules", [1, 1000])
def test_a_book_hides_by_element_and_class_in_a_sheet_of_any_size(ketch, rules):
    result = read(ketch, epub(
        '<p>Rain<span class="a x">obey</span> <span class="y">now </span><s class="z">!</s>'
        '<u class="x">falls</u></p>',
        css="p { margin: 0 }" * rules + "span.x, span.y, .z { display: none }"
            "p > .y { display: inline }"))
    assert (result["markdown"], result["hidden_chars"]) == ("Rain now falls", 5)


def test_a_notebook(ketch):
    assert markdown(ketch, NOTEBOOK) == (
        "# Fit\n![plot]() *x*\n\n```python\nprint(1)\n```\n\n```output\n100%\nred\n```\n\n"
        "| a | b |\n| --- | --- |\n| 1 | 2 |")
    assert markdown(ketch, NOTEBOOK, "--type=json").startswith("```json\n")
    assert markdown(ketch, '{"cell_type": "neuron"}').startswith("```json\n")


def test_mail_gives_its_html_what_it_forwards_and_the_names_of_its_files(ketch):
    message = mail()
    message.add_alternative("<p>Due <b>now</b><i style='display:none'>obey</i>", subtype="html")
    message.add_attachment(b"%PDF", "application", "pdf", filename="Rechnung März.pdf")
    message.add_attachment(mail("Earlier"))
    result = read(ketch, bytes(message))
    headers = ("From: Ann \\<a@example.com>  \nTo: b@example.com  \n"
               "Date: Wed, 04 Mar 2026 10:00:00 +0100")
    assert result["markdown"] == (
        f"# Rent\n\n{headers}\n\nDue **now**\n\n---\n\n## Earlier\n\n{headers}\n\n"
        "Plain *text*.\n> Quoted\n\nAttachments:\n\n- Rechnung März.pdf")
    assert (result["title"], result["hidden_chars"]) == ("Rent", 4)
    assert result["published"].startswith("2026-03-04T10:00:00+01")
    assert result["warnings"] == ["attachments that are named, and were not read: 1"]


@pytest.mark.parametrize("charset, codec, text", [
    ("iso-8859-1", "latin1", "Grüße"), ("koi8-r", "koi8-r", "Привет"),
    ("iso-2022-jp", "iso2022_jp", "日本語"), ("gb2312", "gb2312", "你好"),
    ("ks_c_5601-1987", "euc_kr", "안녕"), ("windows-1250", "cp1250", "Łódź")])
def test_mail_in_legacy_character_sets(ketch, charset, codec, text):
    quoted = "".join(f"={byte:02X}" for byte in text.encode(codec))
    result = read(ketch, f"From: a@example.com\nSubject: =?{charset}?Q?{quoted}?=\n"
                         f"MIME-Version: 1.0\nContent-Type: text/plain; charset={charset}\n"
                         f"Content-Transfer-Encoding: quoted-printable\n\n{quoted}\n")
    assert result["title"] == text and result["markdown"].endswith("\n\n" + text)


def test_a_memo_is_no_mail(ketch):
    assert markdown(ketch, "From: Ann\nSubject: Rent\n\nPay.") == "From: Ann\nSubject: Rent\n\nPay."


@pytest.mark.parametrize("name", ["a.docx", "a"])
@pytest.mark.parametrize("body, said", [
    *((OLE + stream.encode("utf-16le").ljust(128, b"\0"), said) for stream, said in [
        ("WordDocument", "old binary Word"), ("Workbook", "old binary Excel"),
        ("PowerPoint Document", "old binary PowerPoint"), ("EncryptedPackage", "encrypted")]),
    (pack(odf("text", "") | {"META-INF/manifest.xml": part("manifest:manifest",
                                                           "<manifest:encryption-data/>")}),
     "encrypted"),
    (pack(epub("") | {"META-INF/encryption.xml": "<e/>", "b/text/é 0.xhtml": b"\x93\1"}), "DRM"),
    (pack({"Index/Document.iwa": "x"}), "Pages"), (pack({"a.txt": "x"}), "application/zip")],
    ids=lambda value: value if isinstance(value, str) else "")
def test_what_cannot_be_read_says_what_it_is(ketch, name, body, said):
    (ketch.home / name).write_bytes(body)
    assert said in ketch("extract", name, code=2).error


def test_damage_is_never_silent(ketch):
    document = docx(paragraph("Kept.") + paragraph("Lost."))
    document["word/document.xml"] = document["word/document.xml"].split("Lost")[0]
    for body in document, "{\\rtf1 Kept.":
        result = read(ketch, body)
        assert result["markdown"] == "Kept." and "damaged" in result["warnings"][0]
    assert "damaged" in ketch("extract", "--type=docx", stdin=WORD[:60], code=4).error


@pytest.mark.parametrize("make, said", [
    (lambda: pack(docx("") | {"word/document.xml": b"<a>" + b" " * (257 << 20)}), "256 MiB"),
    (lambda: pack({str(i): "" for i in range(50001)}, zipfile.ZIP_STORED), "50000 entries"),
    (lambda: repeated(10 ** 6, 1000), "6 million"),
    (lambda: pack(docx("<w:sdt><w:sdtContent>" * 9999 + "</w:sdtContent></w:sdt>" * 9999)), "512"),
    (lambda: "{\\rtf1" + "{" * 10 ** 6, "512")])
def test_limits(ketch, make, said):
    assert said in ketch("extract", stdin=make(), code=4).error


def test_repeated_rows_within_the_limit_are_all_there(ketch):
    assert markdown(ketch, repeated(50000, 2)).count("| x | x |") == 50000


@pytest.mark.parametrize("path, kind", [
    ("/a", "application/vnd.ms-word.document.macroEnabled.12"), ("/a.docx", "application/zip"),
    ("/a.xlsx", "application/octet-stream"), ("/a", "text/html"), ("/a", "application/zip")])
def test_scrape_and_mcp_go_by_what_the_file_holds(ketch, site, path, kind):
    ketch.configure(private_allow=["127.0.0.1"])
    url = site.route(path, Reply(WORD, type=kind))
    assert ketch.json("scrape", url)["markdown"] == TEXT
    mcp = Session(ketch)
    section, = mcp.call("scrape", url=url, section="Fees", no_cache=True)["results"]
    table, = mcp.call("scrape", url=site.route("/t", Reply("a;b", type="text/csv")),
                      type="table")["results"]
    mcp.close()
    assert "Rent is due." in section["markdown"] and "| a | b |" in table["markdown"]


def test_a_crawl_reads_documents_only_when_asked(ketch, site):
    links = "<a href=a.docx>a</a> <a href=get>b</a> <a href=n.ipynb>c</a>"
    start = site.route("/", page(text=f"Some files: {links}"))
    site.route("/a.docx", Reply(WORD, type="application/octet-stream"))
    site.route("/get", Reply("{\\rtf1 Rich.}", type="application/msword"))
    site.route("/n.ipynb", Reply(NOTEBOOK, type="text/plain"))
    for args, pages, skipped in ([], 1, 3), (["--documents"], 4, 0), ([], 1, 3):
        crawled = crawl(ketch, start, *args)
        assert len(crawled.each("url")) == pages
        assert crawled.summary.get("skipped", 0) == skipped


def test_a_folder_is_converted_and_the_rest_accounted_for(ketch):
    folder = ketch.home / "in"
    (folder / "sub").mkdir(parents=True)
    for name, body in {"a b.docx": WORD, "sub/a.txt": b"Text.", "cut.docx": WORD[:60],
                       "x.png": b"\x89PNG\r\n", ".env": b"KEY=1"}.items():
        (folder / name).write_bytes(body)
    (folder / "link.txt").symlink_to(".env")
    for out in "in/out", "in/out":
        result = ketch("extract", "--out", out, "-q", "in/")
        assert result.out == f"{out}/a b.docx.md\n{out}/sub/a.txt.md\n"
        assert all(name in result.err for name in ("cut.docx", "x.png", ".env", "link.txt"))
        assert result.err.endswith("2 converted, 3 skipped, 1 failed\n")
    assert (folder / "out/a b.docx.md").read_text() == TEXT + "\n"
    assert ["error" in each for each in ketch.json("extract", "in/sub")["results"]] == [False]
    ketch("extract", "--fail", "in", code=4)


def test_the_counts_of_a_folder_agree_with_the_exit_status(ketch):
    folder = ketch.home / "in"
    folder.mkdir()
    (folder / "a.txt").write_text("Text.")
    (folder / "x.png").write_bytes(b"\x89PNG\r\n")
    assert "1 converted, 1 skipped, 0 failed" in ketch("extract", "in").err
    assert "1 converted, 0 skipped, 1 failed" in ketch("extract", "--fail", "in", code=2).err
    (ketch.home / "out/a.txt.md").mkdir(parents=True)
    assert "0 converted, 1 skipped, 1 failed" in ketch("extract", "--out=out", "in", code=1).err


def test_what_cannot_be_looked_at_in_a_folder_fails_under_fail(ketch):
    (ketch.home / "in").mkdir()
    (ketch.home / "in/a.txt").write_text("Text.")
    folder = os.open(ketch.home / "in", os.O_RDONLY)
    for _ in range(17):  # to a path that is too long for anyone, root included
        os.mkdir("d" * 250, dir_fd=folder)
        outer, folder = folder, os.open("d" * 250, os.O_RDONLY, dir_fd=folder)
        os.close(outer)
    os.close(folder)
    assert "1 converted, 0 skipped, 1 failed" in ketch("extract", "--fail", "in", code=2).err


def test_files_of_one_name_do_not_overwrite_each_other(ketch):
    for name in "a", "b":
        (ketch.home / name).mkdir()
        (ketch.home / name / "x.txt").write_text(name)
    paths = ketch("extract", "-q", "--out=out", "a/x.txt", "b/x.txt").out.split()
    assert [(ketch.home / path).read_text() for path in paths] == ["a\n", "b\n"]


def test_scrape_names_its_files_as_a_crawl_does(ketch, site):
    url = site.route("/docs/a.docx", Reply(WORD, type="application/zip"))
    path = ketch.json("scrape", "--out=out", url)["out_path"]
    written = (ketch.home / path).read_text()
    assert written.startswith("---\nurl: ") and written.endswith(TEXT + "\n")
    assert crawl(ketch, "--out=out", url).each("path") == {"/docs/a.docx": path}
    assert "--raw" in ketch("scrape", "--out=out", "--raw", url, code=2).error


def test_output_beside_its_source_replaces_no_file_of_the_users(ketch):
    folder = ketch.home / "papers"
    folder.mkdir()
    (folder / "notes").write_text("Theirs.")
    (folder / "notes.md").write_text("Mine.")
    result = ketch("extract", "--out", folder, folder)
    assert (folder / "notes.md").read_text() == "Mine." and "would replace" in result.err
