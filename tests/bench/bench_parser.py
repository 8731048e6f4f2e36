"""Compares ketch's HTML trees with html5lib's, on a folder of pages.

Usage: bench_parser.py PAGE_DIR [STEP]

Two trees agree when every run of text lies under the same chain of elements.
"""

import html
import os
import re
import subprocess
import sys
from pathlib import Path

import html5lib

BUILD = Path(os.environ.get("KETCH_BUILD", Path(__file__).resolve().parents[2] / "build"))
# Where ketch departs on purpose (noscript), or html5lib predates the standard (the others).
SKIPPED = {"noscript", "template", "select"}


def add_run(runs, path, text):
    text = "".join(text.split())
    if not text or SKIPPED.intersection(path):
        return
    if runs and runs[-1][0] == path:
        runs[-1][1] += text
    else:
        runs.append([path, text])


def ketch_runs(page):
    program = BUILD / "tests/programs/dump_tree"
    markup = subprocess.run([program], input=page.encode("utf-8-sig"), capture_output=True,
                            check=True).stdout.decode()
    runs, path = [], ()
    for closing, name, text in re.findall(r"<(/?)([^>]*)>([^<]*)", markup):
        path = path[:-1] if closing else (*path, name.lower())
        add_run(runs, path, html.unescape(text))
    return runs


def html5lib_runs(page):
    runs = []

    def walk(element, outer):
        if isinstance(element.tag, str):
            path = (*outer, element.tag.rpartition("}")[2].lower())
            add_run(runs, path, element.text or "")
            for child in element:
                walk(child, path)
        add_run(runs, outer, element.tail or "")

    walk(html5lib.parse(page, scripting=True), ())
    return runs


def first_difference(page):
    ours, theirs = ketch_runs(page), html5lib_runs(page)
    return next((pair for pair in zip([*ours, None], [*theirs, None]) if pair[0] != pair[1]), None)


def main(args=()):
    if not args:
        print("parser: skipped; it takes a folder of pages")
        return 0
    pages = sorted(Path(args[0]).glob("*.html"))[::int(args[1]) if len(args) > 1 else 1]
    differing = 0
    for page in pages:
        if difference := first_difference(page.read_text(errors="replace")):
            differing += 1
            print(page.name, *(f"\n  {str(side)[:300]}" for side in difference))
    print(f"{len(pages) - differing} of {len(pages)} trees agree with html5lib's")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
