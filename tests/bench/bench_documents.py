"""A Word file against pandoc, each format at ten times the size, and files that meet a limit."""

import json
import subprocess
import zlib

from measure import compare, measure, report, stage
from support import office

ROUNDS = 7
PEER = "pandoc"
PROSE = "The *orchard* lies on a **slope** above the [river](https://example.com/), and its " * 5


def source(sections):
    return "".join(f"# Section {i}\n\n{PROSE}[^{i}]\n\n{PROSE}\n\n1. Prune\n2. Water\n"
                   "   - daily\n\n| Field | Crates |\n|---|---|\n| North | 12 |\n| South | 7 |\n\n"
                   f"[^{i}]: A note.\n\n" for i in range(sections))


def by_pandoc(ending, sections):
    return subprocess.run(["pandoc", "-s", "-t", ending, "-o", "-"], check=True,
                          input=source(sections).encode(), capture_output=True).stdout


def makers():
    def values(n):
        return [[f"Row {i}", *range(i, i + 9)] for i in range(200 * n)]

    return {
        **{ending: lambda n, ending=ending: by_pandoc(ending, n)
           for ending in ("docx", "odt", "epub", "rtf", "pptx")},
        "xlsx": lambda n: office.pack(office.xlsx({"S": office.sheet_data(*values(n))})),
        "ods": lambda n: office.repeated(2000 * n, 1),
        "table": lambda n: "\n".join(",".join(map(str, row)) for row in values(n)).encode(),
        "notebook": lambda n: json.dumps({"nbformat": 4, "cells": [
            {"cell_type": "code", "source": PROSE}] * 20 * n}).encode(),
        "eml": lambda n: ("From: a@example.com\nContent-Type: text/html\n\n"
                          + f"<p>{PROSE}\n" * 20 * n).encode()}


def main():
    with stage() as (ketch, _):
        def command(kind, body):
            path = ketch.home / f"{zlib.crc32(body)}.{kind}"
            path.write_bytes(body)
            return [*ketch.command, "extract", f"--type={kind}", path]

        for sections in 3, 50:
            ours = command("docx", by_pandoc("docx", sections))
            print(f"A Word file of {sections} sections")
            report(compare({PEER: ["pandoc", "-t", "gfm", ours[-1]], "ketch extract": ours},
                           ketch.env, ROUNDS), PEER)
        print(f"{'':10} {'CPU ms':>8} {'x 10':>8} {'peak MiB':>9} {'x 10':>8}")
        for kind, make in makers().items():
            usual, large = compare({n: command(kind, make(n)) for n in (50, 500)},
                                   ketch.env, 3).values()
            print(f"{kind:10} {usual.cpu_ms:8.0f} {large.cpu_ms:8.0f} "
                  f"{usual.peak_mib:9.0f} {large.peak_mib:8.0f}")
        for name, kind, body in [
                ("a ZIP bomb of 1 GiB", "docx",
                 office.pack(office.docx("") | {"word/document.xml": b"<a>" + b" " * (1 << 30)})),
                ("a billion repeated cells", "ods", office.repeated(10 ** 6, 1000)),
                ("40 million elements", "docx", office.pack(office.docx("<w:p/>" * 4 * 10 ** 7))),
                ("a nest 100,000 deep", "docx",
                 office.pack(office.docx("<w:ins>" * 10 ** 5 + "</w:ins>" * 10 ** 5)))]:
            cost = measure(["sh", "-c", '"$@" 2>&-; [ $? = 4 ]', "sh", *command(kind, body)],
                           ketch.env)
            print(f"{name:28} is refused in {cost.cpu_ms:.0f} ms, with {cost.peak_mib:.0f} MiB")
