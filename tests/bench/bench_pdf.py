"""Debian's PDF manuals: headings against their bookmarks, and CPU against pdftotext."""

import gzip
import json
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import fmean

from measure import compare, report
from support.program import Ketch

ROUNDS = 3
PEER = "pdftotext"
FILES = [Path("/usr/share", name) for name in (
    "doc/bash/bashref.pdf", "R/doc/manual/R-intro.pdf", "R/doc/manual/R-data.pdf",
    "doc/maint-guide/maint-guide.en.pdf", "doc/debian-policy/policy.pdf.gz",
    "developers-reference/developers-reference.pdf", "doc/fontconfig/fontconfig-user.pdf.gz")]


def bare(title):
    title = re.sub(r"^(Appendix|Chapter|Part) \w+\W|^[A-H][. ](?=[\dA-Z])", "", title)
    return re.sub(r"[\W\d_]", "", re.sub(r"</?su[bp]>|\]\(.*?\)", "", title)).lower()


def titles_in(bookmarks):
    for bookmark in bookmarks:
        yield bare(bookmark["title"])
        yield from titles_in(bookmark["kids"])


def score(ketch, pdf):
    """Copying the pages alone leaves the bookmarks and the tags behind."""
    outline = subprocess.run(["qpdf", "--no-warn", "--json", "--json-key=outlines", pdf],
                             capture_output=True).stdout
    truth = set(titles_in(json.loads(outline)["outlines"])) - {""}
    copy = subprocess.run(["qpdf", "--no-warn", "--empty", "--pages", pdf, "--", "-"],
                          capture_output=True).stdout
    page = ketch.json("extract", stdin=copy)
    text = re.sub(r"^( *)(```+)$.*?^\1\2$", "", page["markdown"], flags=re.M | re.S)
    found = {bare(title) for title in re.findall(r"^#+ (.*)", text, re.M)}
    return truth, found, page["pdf_pages"], len(re.findall(r"^\| --- ", text, re.M))


def main():
    with tempfile.TemporaryDirectory() as name:
        ketch, copies, shares = Ketch(Path(name) / "home"), [], []
        print(f"{'':28} {'pages':>6} {'tables':>6} {'bookmarks':>9} {'found':>6} {'others':>6}")
        for path in FILES:
            copies.append(Path(name) / path.name.removesuffix(".gz"))
            content = path.read_bytes()
            copies[-1].write_bytes(gzip.decompress(content) if path.suffix == ".gz" else content)
            truth, found, pages, tables = score(ketch, copies[-1])
            shares += [len(truth & found) / len(truth)] if truth else []
            print(f"{copies[-1].name:28} {pages:6} {tables:6} {len(truth):9} "
                  f"{len(truth & found):6} {len(found - truth):6}")
        print(f"bookmarks found as headings: {fmean(shares):.1%}")
        each = 'for pdf; do {} "$pdf" {}; done'
        report(compare({
            PEER: ["sh", "-c", each.format("pdftotext -q", "-"), "sh", *copies],
            "ketch extract": ["sh", "-c", each.format(f"{ketch.command[0]} extract", ""), "sh",
                              *copies],
        }, ketch.env, ROUNDS), PEER)
