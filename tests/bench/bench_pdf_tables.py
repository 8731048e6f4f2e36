"""The tables of the ICDAR 2013 competition, in the folder TABLES, by that competition's measure."""

import os
import re
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path
from statistics import fmean, harmonic_mean
from xml.etree import ElementTree

from support.program import Ketch


def letters(text):
    text = re.sub(r"<!--.*?-->|</?\w+>|\]\(.*?\)", "", text)
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).lower()))


def neighbours(cells):
    """Each cell with the next that has text, rightwards and downwards. A cell is (id, text)."""
    found = set()
    for way, key in ("right", lambda place: place), ("down", lambda place: place[::-1]):
        last = {}
        for line, along in sorted(key(place) for place, cell in cells.items() if cell[1]):
            cell = cells[key((line, along))]
            if last.get(line, cell) != cell:
                found.add((way, last[line], cell))
            last[line] = cell
    return Counter((way, one[1], other[1]) for way, one, other in found)


def marked(path):
    pairs = Counter()
    for region in ElementTree.parse(path).iter("region"):
        cells = {}
        for cell in region.iter("cell"):
            row, column = int(cell.get("start-row")), int(cell.get("start-col"))
            for y in range(row, int(cell.get("end-row", row)) + 1):
                for x in range(column, int(cell.get("end-col", column)) + 1):
                    cells[y, x] = (row, column), letters(cell.findtext("content", ""))
        pairs += neighbours(cells)
    return pairs


def written(markdown):
    pairs = Counter()
    for table in re.findall(r"(?:^\|.*\n?)+", markdown, re.M):
        rows = [re.split(r"(?<!\\)\|", line) for line in table.splitlines()]
        pairs += neighbours({(y, x): ((y, x), letters(text))
                             for y, row in enumerate(rows) for x, text in enumerate(row)})
    return pairs


def main():
    if "TABLES" not in os.environ:
        print("skipped: set TABLES to a folder with pdfs/NAME.pdf and ground-truth/NAME-str.xml")
        return
    folder, precisions, recalls = Path(os.environ["TABLES"]).resolve(), [], []
    with tempfile.TemporaryDirectory() as home:
        ketch = Ketch(Path(home) / "home")
        for pdf in sorted(folder.glob("pdfs/*.pdf")):
            truth = marked(folder / f"ground-truth/{pdf.stem}-str.xml")
            ours = written(ketch.json("extract", pdf)["markdown"])
            precisions.append((truth & ours).total() / max(ours.total(), 1))
            recalls.append((truth & ours).total() / truth.total())
    means = fmean(precisions), fmean(recalls)
    print(f"{len(recalls)} documents: precision {means[0]:.3f}, recall {means[1]:.3f}, "
          f"F1 {harmonic_mean(means):.3f}")
