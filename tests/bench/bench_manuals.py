"""Measures how much of three real manuals survives conversion.

VERBOSE=1 lists what was lost.

Needs Debian's python3-doc, postgresql-doc-15 and sqlite3-doc. A `pre` block of the main content
counts if a code block has the same characters, blank lines at either end aside. A paragraph
counts if its letters and digits appear, in order and unbroken, in the rendered Markdown.
"""

import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import lxml.html

from support.markdown import render
from support.program import BUILD

# For each manual: its folder, its main content, and what is not content within that.
MANUALS = {
    "python": ("/usr/share/doc/python3/html", "//div[@role='main']", ".//a[@class='headerlink']"),
    "postgresql": ("/usr/share/doc/postgresql-doc-15/html", "//body",
                   "./div[@class='navheader' or @class='navfooter']"),
    "sqlite": ("/usr/share/doc/sqlite3", "//body",
               "./div[@class='nosearch']|.//svg|.//button|.//script"),
}


def parse(markup):
    return lxml.html.document_fromstring(markup, lxml.html.HTMLParser(encoding="utf-8"))


def code_of(element):
    for line_break in element.iter("br"):
        line_break.text = "\n"
    return re.sub(r"\A\s*\n|\n\s*\Z", "", element.text_content().replace("\r\n", "\n"))


def letters_of(text):
    return "".join(re.findall(r"[^\W_]+", text))


def convert(page, mode):
    command = [BUILD / "bin/ketch", "extract", "--json", "--extract-mode", mode]
    answer = json.loads(subprocess.run(command, input=page, capture_output=True, check=True).stdout)
    rendered = "<body>" + render(answer["markdown"], unsafe=True)
    return answer.get("title", ""), parse(rendered.encode())


def measure(path, main_path, frame_path, mode):
    """Yields (kind, survived, text) for each pre block and paragraph of a page."""
    page = path.read_bytes()
    title, output = convert(page, mode)
    # A renderer shows an alert's marker as its title.
    shown = re.sub(r"\[!([A-Z]+)\]", lambda alert: alert[1].title(), output.text_content())
    letters = letters_of(title + shown)
    blocks = {code_of(code) for code in output.iter("code")}
    for main_content in parse(page).xpath(main_path):
        for frame in main_content.xpath(frame_path):
            frame.drop_tree()
        for pre in main_content.iter("pre"):
            if (code := code_of(pre)).strip():
                yield "pre", code in blocks, code
        for paragraph in main_content.iter("p"):
            if text := letters_of(paragraph.text_content()):
                yield "p", text in letters, paragraph.text_content()


def report(name, mode):
    folder, main_path, frame_path = MANUALS[name]
    pages = sorted(Path(folder).rglob("*.html"))
    total, kept = Counter(), Counter()
    for path in pages:
        for kind, survived, text in measure(path, main_path, frame_path, mode):
            total[kind] += 1
            kept[kind] += survived
            if not survived and os.environ.get("VERBOSE"):
                print(f"  lost {kind} in {path}: {text[:150]!r}")
    if not pages:
        print(f"{name}: skipped; {folder} is not installed")
        return
    shares = (f"{kind} {kept[kind]}/{total[kind]} ({kept[kind] / total[kind]:.2%})"
              for kind in ("pre", "p") if total[kind])
    print(f"{name:10} {mode:8} {len(pages):4} pages ", *shares, flush=True)


def main():
    for mode in ("clean", "full"):
        for name in MANUALS:
            report(name, mode)
