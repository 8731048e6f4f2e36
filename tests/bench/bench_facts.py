"""Title, author and date, against the labels of trafilatura's set in the folder FACTS."""

import json
import os
import tempfile
import unicodedata
from pathlib import Path

from support.program import Ketch

LABELS = {"title": "title", "author": "author", "published_date": "date"}


def letters(value):
    text = "".join(value) if isinstance(value, list) else value or ""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text).casefold()))


def main():
    if "FACTS" not in os.environ:
        print("skipped: set FACTS to a folder with tests/evaldata.json")
        return
    folder = Path(os.environ["FACTS"]).resolve() / "tests"
    labels = json.loads((folder / "evaldata.json").read_bytes()).values()
    with tempfile.TemporaryDirectory() as home:
        pages = Ketch(home).json("extract", "--max-chars=1",
                                 *(folder / "eval" / each["file"] for each in labels))["results"]
    for field, name in LABELS.items():
        pairs = [(letters(page.get(field)), letters(label[name]))
                 for page, label in zip(pages, labels, strict=True) if label.get(name)]
        right = sum(given == wanted for given, wanted in pairs)
        missing = sum(not given for given, _ in pairs)
        print(f"{field:15} {len(pairs):4} labelled {right / len(pairs):6.3f} right "
              f"{len(pairs) - right - missing:4} wrong {missing:4} missing")
