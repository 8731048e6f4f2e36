"""The pages of the folder PAGES: ketch's full mode against what Chromium shows of them."""

import html
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

from support.markdown import extract, render
from support.program import Ketch
from support.shown_text import viewer

LISTED = 25
WORD = re.compile(r"\w+(?:[.,:]\d+)*")


def words_of(text):
    return WORD.findall(text.replace("\xad", "").casefold())


def ketch_words(ketch, page):
    """Raised and lowered text is glued on, as it is in the browser's text."""
    result = extract(ketch, page, "--type", "html")
    rendered = render(result["markdown"], unsafe=True).replace("<br>", " ")
    return words_of(html.unescape(re.sub(r"<[^>]*>", "", rendered))), words_of(result["title"])


def numbers_fused(ours, theirs):
    """Those of ours that are two neighbouring numbers of theirs, run together."""
    pairs = {a + b for a, b in zip(theirs, theirs[1:]) if a[-1].isdigit() and b[0].isdigit()}
    return sorted(pairs.intersection(ours).difference(theirs))


class Tally:
    def __init__(self):
        self.pages, self.shares = Counter(), []

    def add(self, words, others):
        alone = Counter(words) - Counter(others)
        self.pages.update(set(words).difference(others))
        if words:
            self.shares.append(alone.total() / len(words))

    def report(self, name):
        print(f"only {name} has {sum(self.shares) / len(self.shares):.2%} of its words; by pages:",
              *(f"{word} {count}," for word, count in self.pages.most_common(LISTED)))


def main():
    if "PAGES" not in os.environ:
        print("skipped: set PAGES to a folder of HTML files")
        return
    only_ours, only_theirs, fused, parted = Tally(), Tally(), {}, {}
    with tempfile.TemporaryDirectory() as folder, viewer() as chromium:
        ketch = Ketch(Path(folder) / "home")
        for path in sorted(Path(os.environ["PAGES"]).glob("*.html")):
            page = path.read_text(encoding="utf-8-sig", errors="replace")
            theirs = words_of(chromium.read(page) or "")
            if not theirs:
                continue
            ours, title = ketch_words(ketch, page.encode("utf-8-sig"))
            only_ours.add(ours, theirs)
            only_theirs.add(theirs, title + ours)
            fused[path.name] = numbers_fused(ours, theirs)
            parted[path.name] = numbers_fused(theirs, ours)
    print(f"{len(fused)} pages show text")
    only_ours.report("ketch")
    only_theirs.report("Chromium")
    for name, found in (("ketch", fused), ("Chromium", parted)):
        pages = {page: numbers for page, numbers in found.items() if numbers}
        print(f"numbers that only {name} fuses: {sum(map(len, pages.values()))}, "
              f"on {len(pages)} pages")
        for page, numbers in list(pages.items())[:LISTED]:
            print(" ", page, *numbers[:5])
