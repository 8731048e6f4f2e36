"""Scores ketch's Markdown against labels: mean word F1 over pages, or F over all snippets."""

import argparse
import html
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

from corpus import Page, Snippets, read_pages
from labels import as_read, words_of

RENDER = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", "-e", "tasklist",
          "-e", "footnotes"]
TAGS_WITHIN_WORDS = {"a", "code", "del", "em", "strong", "sub", "sup"}


def text_of(markdown: str) -> str:
    """Link targets and images are not text."""
    markup = subprocess.check_output(RENDER, input=markdown.encode()).decode()
    return html.unescape(re.sub(r"</?(\w*)[^>]*>",
                                lambda tag: "" if tag[1] in TAGS_WITHIN_WORDS else " ", markup))


def extract(ketch: Path, page: Page, home: str) -> tuple[str, str]:
    """Returns the title and the text."""
    command = [str(ketch), "extract", "--json"]
    if page.url and page.url.startswith("http"):
        command += ["--url", page.url]
    with page.html.open("rb") as source:
        run = subprocess.run(command, stdin=source, capture_output=True, env={"HOME": home})
    answer = {} if run.returncode else json.loads(run.stdout)
    return answer.get("title", ""), text_of(answer.get("markdown", ""))


def f1(text: str, truth: str) -> float:
    found, wanted = Counter(words_of(text)), Counter(words_of(truth))
    if not found and not wanted:
        return 1.0
    return 2 * (found & wanted).total() / (found + wanted).total()


def count_snippets(text: str, snippets: Snippets) -> Counter[str]:
    text = as_read(text)
    kept = sum(as_read(snippet) in text for snippet in snippets.wanted)
    return Counter(kept=kept, missed=len(snippets.wanted) - kept,
                   leaked=sum(as_read(snippet) in text for snippet in snippets.unwanted))


def report(pages: list[Page], programs: list[Path], home: str) -> None:
    scores: dict[str, list[float]] = {}
    count: Counter[str] = Counter()
    for page in pages:
        title, text = extract(programs[page.fold(len(programs))], page, home)
        if isinstance(page.truth, Snippets):
            count += count_snippets(f"{title}\n{text}", page.truth)
        else:
            scores.setdefault(page.kind, []).append(f1(text, page.truth))
    if count:
        score = 2 * count["kept"] / (count["kept"] + count.total())
        print(f"  {'snippets':14} {len(pages):5} pages  F  {score:.4f}  {dict(count)}")
        return
    overall = [score for values in scores.values() for score in values]
    for kind, values in [*sorted(scores.items()), ("all", overall)]:
        print(f"  {kind:14} {len(values):5} pages  F1 {fmean(values):.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--programs", type=Path, nargs="+", required=True,
                        help="ketch; with several, each is run on one fold of the domains")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for folder in args.data:
            print(folder.name, flush=True)
            report(read_pages(folder), args.programs, home)


if __name__ == "__main__":
    main()
