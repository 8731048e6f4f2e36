"""Scores ketch's Markdown against each page's main text: the mean over pages of word F1."""

import argparse
import html
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

from corpus import Page, read_pages
from labels import words_of

RENDER = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", "-e", "tasklist",
          "-e", "footnotes"]
TAGS_WITHIN_WORDS = {"a", "code", "del", "em", "strong", "sub", "sup"}


def text_of(markdown: str) -> str:
    """Link targets and images are not text."""
    markup = subprocess.check_output(RENDER, input=markdown.encode()).decode()
    return html.unescape(re.sub(r"</?(\w*)[^>]*>",
                                lambda tag: "" if tag[1] in TAGS_WITHIN_WORDS else " ", markup))


def extract(ketch: Path, page: Page, home: str) -> str:
    command = [str(ketch), "extract", "--json"] + (["--url", page.url] if page.url else [])
    with page.html.open("rb") as source:
        run = subprocess.run(command, stdin=source, capture_output=True, env={"HOME": home})
    return "" if run.returncode else text_of(json.loads(run.stdout)["markdown"])


def f1(text: str, truth: str) -> float:
    found, wanted = Counter(words_of(text)), Counter(words_of(truth))
    if not found and not wanted:
        return 1.0
    return 2 * (found & wanted).total() / (found + wanted).total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("programs", type=Path, nargs="+",
                        help="ketch; with several, each is run on one fold of the domains")
    args = parser.parse_args()
    scores: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as home:
        for page in read_pages(args.data):
            ketch = args.programs[page.fold(len(args.programs))]
            scores.setdefault(page.kind, []).append(f1(extract(ketch, page, home), page.truth))
    overall = [score for values in scores.values() for score in values]
    for kind, values in [*sorted(scores.items()), ("all", overall)]:
        print(f"{kind:14} {len(values):5} pages  F1 {fmean(values):.4f}")


if __name__ == "__main__":
    main()
