"""A document of each format. Several need data that a release has to bring with it."""

import json
import re

from reportlab.pdfbase import cidfonts, pdfmetrics

from support import office
from support.pdfs import drawn
from support.program import ROOT
from support.server import Reply

WORDS = "Grüße aus Köln"
JAPANESE = "味噌づくりは寒い時期に"
PAGE = f"<title>T</title><p>{WORDS}</p>"


def packed(entries):
    return office.pack(entries), WORDS


def samples():
    """By a file's name: its bytes, and words that its Markdown must hold."""
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    text = f"<text:p>{WORDS}</text:p>"
    cell = f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    subject = "".join(f"={byte:02X}" for byte in JAPANESE.encode("euc-jp"))
    notebook = {"nbformat": 4, "metadata": {},
                "cells": [{"cell_type": "markdown", "source": WORDS}]}
    return {
        "a.html": (f"<meta charset=shift_jis><p>{JAPANESE}".encode("shift_jis"), JAPANESE),
        "a.md": (f"# T\n\n{WORDS}", WORDS),
        "a.txt": (WORDS, WORDS),
        "a.json": (json.dumps({"a": WORDS}, ensure_ascii=False), WORDS),
        "a.xml": (f"<feed><entry><title>{WORDS}</title></entry></feed>", WORDS),
        "a.xhtml": (f'<html xmlns="http://www.w3.org/1999/xhtml">{PAGE}</html>', WORDS),
        "a.pdf": (drawn([("HeiseiMin-W3", 10, 0, JAPANESE)]), JAPANESE),
        "a.mhtml": ('MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
                    f"Content-Type: text/html; charset=utf-8\n\n{PAGE}\n--b--\n", WORDS),
        "a.eml": (f"From: a@example.org\nSubject: =?euc-jp?Q?{subject}?=\n\nHello\n", JAPANESE),
        "a.docx": packed(office.docx(office.paragraph(WORDS))),
        "a.xlsx": packed(office.xlsx({"S": office.sheet_data([WORDS], [1])})),
        "a.pptx": packed(office.pptx(office.slide(office.shape(WORDS)))),
        "a.odt": packed(office.odf("text", text)),
        "a.ods": packed(office.odf("spreadsheet", "<table:table><table:table-row>"
                                   f"{cell}</table:table-row></table:table>")),
        "a.odp": packed(office.odf("presentation", "<draw:page><draw:frame><draw:text-box>"
                                   f"{text}</draw:text-box></draw:frame></draw:page>")),
        "a.epub": packed(office.epub(f"<p>{WORDS}</p>")),
        "a.rtf": (r"{\rtf1\ansi\ansicpg1252 Gr\'fc\'dfe aus K\'f6ln\par}", WORDS),
        "a.ipynb": (json.dumps(notebook), WORDS),
    }


def check_every_format(ketch, site):
    """Gives what ketch wrote to stderr."""
    types = dict(re.findall(r'\.type = "([^"]+)",[^)]*?\.endings = "(\w+)',
                            (ROOT / "base/formats.def").read_text()))
    types = {ending: kind for kind, ending in types.items()}
    expected = {site.route(f"/{name}", Reply(body, type=types.get(name[2:], "application/zip"))):
                words for name, (body, words) in samples().items()}
    run = ketch("scrape", "--json", *expected, code=None)
    assert run.out, run.err
    assert [result for result, words in zip(run.json["results"], expected.values(), strict=True)
            if words not in result.get("markdown", "")] == []
    assert ketch.json("scrape", next(iter(expected)))["cached"] is True
    return run.err
