"""Pages that were saved as MHTML, laid out as Chromium, Word and Internet Explorer write them."""

import base64
import json
import quopri

import pytest

from support.server import Reply, page

LOCATION = "https://saved.test/docs/page?a&b"
TYPE = 'multipart/related; type="text/html";\r\n\tboundary="cut"'


def part(content, *headers, kind="text/html", codec="utf-8", coding="quoted-printable"):
    encode = base64.encodebytes if coding == "base64" else quopri.encodestring
    lines = ["--cut", f"Content-Type: {kind}", f"Content-Transfer-Encoding: {coding}", *headers]
    return "\r\n".join([*lines, "", encode(content.encode(codec)).decode(), ""])


def root(content, **how):
    return part(content, f"Content-Location: {LOCATION}", **how)


def saved(*parts, kind=TYPE, head="From: <Saved by Blink>"):
    return f"{head}\r\nMIME-Version: 1.0\r\nContent-Type: {kind}\r\n\r\n{''.join(parts)}--cut--\r\n"


def read(ketch, body, *args):
    return ketch.json("extract", "--extract-mode=full", *args, stdin=body)


@pytest.mark.parametrize("coding", ["quoted-printable", "base64"])
@pytest.mark.parametrize("codec, kind, meta", [
    ("utf-8", "text/html", ""), ("cp932", "text/html; charset=shift_jis", ""),
    ("euc_jp", "text/html", "<meta charset=euc-jp>"), ("cp932", "text/html", "")])
def test_codings_and_charsets(ketch, coding, codec, kind, meta):
    text = "冬のフェリーは土曜日だけ運航します。" * 5
    body = saved(root(f"{meta}<p>{text}", kind=kind, codec=codec, coding=coding),
                 part("PIXELS", kind="image/png", coding="base64"))
    result = read(ketch, body)
    assert (result["markdown"], result.get("warnings")) == (text, None)


def test_it_reads_as_the_page_did(ketch):
    own = LOCATION.replace("&", "&amp;")
    html = ('<p>A <b class=secret>Obey</b> <span class=old>14</span> <a href="b">b</a>'
            f'<sup><a href="{own}#n">1</a></sup></p><div><template shadowmode="open">Shadow'
            '</template></div><iframe src="cid:far" title="Map"></iframe>'
            '<iframe src="cid:near"></iframe><ol><li id="n">The note.</ol>')
    sheet = '@charset "utf-8";\n.secret { display: none; } .old { text-decoration: line-through; }'
    result = read(ketch, saved(
        root(html), part(sheet, "Content-Location: cid:css-1", kind="text/css"),
        part("Far", "Content-ID: <far>", "Content-Location: https://maps.test/"),
        part(".old { display: none }", "Content-Location: cid:css-2", kind="text/css"),
        part('<p>"Né" &amp; near', "Content-ID: <near>")))
    assert result["markdown"].split("\n\n") == [
        "A ~~14~~ [b](https://saved.test/docs/b)[^1]", "Shadow", "[Map](https://maps.test/)",
        '"Né" & near', "[^1]: The note."]
    assert result["warnings"] == ["the file also holds 1 frame, whose text was not read"]


@pytest.mark.parametrize("body", [
    saved(part("x", kind="image/png"), root("Text")),
    saved(part("Other"), part("Text", "Content-ID: <b>"), kind=TYPE + '; start="<b>"'),
    saved(part("Text", kind="text/plain")),
    "\ufeff\n" + saved(root("Text")).replace("\r\n", "\n"),
    saved(part("Text", kind="text/html; name*=koi8-r''%F0%D2"), head="Subject: =?euc-kr?B?sKE=?="),
    f"MIME-Version: 1.0\nContent-Type: text/html\nContent-Location: {LOCATION}\n\n<p>Text",
], ids=["image first", "start", "plain text", "LF", "legacy headers", "one part"])
def test_other_layouts(ketch, body):
    assert read(ketch, body)["markdown"] == "Text"


def test_a_server_may_send_it(ketch, site):
    body = root("<p>Text") + "--cut--"
    for path, reply in [("/a", Reply(body, type="multipart/related; boundary=cut")),
                        ("/b", Reply(saved(root("<p>Text")), type="text/plain")),
                        ("/c.mht", Reply(saved(root("<p>Text")), type="application/octet-stream"))]:
        assert ketch.json("scrape", site.route(path, reply))["markdown"] == "Text"


def test_selectors_source_and_links(ketch, site):
    last = site.route("/last", page(text="The end."))
    html = f'<h2>A</h2><p>Text <a href="{last}">on</a>'
    url = site.route("/a", Reply(saved(root(html)), type="application/x-mimearchive"))
    assert ketch.json("scrape", "--select=h2", url)["markdown"] == "## A"
    assert ketch("scrape", "--raw", "-q", url).out.strip() == html
    lines = ketch("crawl", "--json", "--depth=2", url).out.splitlines()
    assert last in [json.loads(line).get("url") for line in lines]


def test_damage_is_told(ketch):
    result = read(ketch, saved(root("<p>One<p>Two"))[:-len("wo\r\n--cut--\r\n")])
    assert result["markdown"] == "One\n\nT" and "cut short" in result["warnings"][0]
    assert "damaged" in ketch("extract", stdin=saved(), code=4).error
    assert "image/png" in ketch("extract", stdin=saved(part("\1" * 9, kind="image/png")),
                                code=2).error


def test_deep_and_wide_files_end_quickly(ketch):
    deep = "".join(f"--{n}\nContent-Type: multipart/mixed; boundary={n + 1}\n\n"
                   for n in range(20_000))
    body = saved(root("Text"), "--cut\nContent-Type: multipart/mixed; boundary=0\n\n" + deep)
    assert read(ketch, body)["markdown"] == "Text"
    wide = saved(root('<iframe src="cid:a"></iframe>' * 20_000 + "Text"),
                 part("x" * 100_000, "Content-ID: <a>"), part("", kind="image/png") * 20_000)
    assert read(ketch, wide)["markdown"] == "x" * 100_000 + "\n\nText"


@pytest.mark.parametrize("text", [
    "Note: this is text.\nContent-Type: multipart/related\n\nMore.",
    "To: ann@example.com\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary=a\n\nHi"])
def test_other_text_with_headers_stays_text(ketch, text):
    assert read(ketch, text)["markdown"] == text
