"""Compares ketch's HTML trees with html5lib's.

Two trees agree when every run of text lies under the same chain of elements.
"""

import html
import re
import subprocess

import html5lib

from support.program import BUILD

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
