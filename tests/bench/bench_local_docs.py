"""docs -b local over 10,000 real pages, against grep over the same Markdown."""

import sqlite3
import subprocess
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from measure import compare, report, stage

PAGES = 10_000
ROUNDS = 15
DOCS = Path("/usr/share/doc")
MANUALS = {"python": DOCS / "python3/html", "postgres": DOCS / "postgresql-doc-15/html",
           "sqlite": DOCS / "sqlite3"}
QUERIES = ["setdefault", "create index concurrently", "how do I read a file line by line",
           "function", "the"]


def manual_urls(nginx):
    """The three manuals, and copies of them under other queries until there are enough."""
    for name, folder in MANUALS.items():
        (nginx.root / name).symlink_to(folder)
    paths = [f"{name}/{page.relative_to(folder)}"
             for name, folder in MANUALS.items() for page in sorted(folder.rglob("*.html"))]
    return [f"{nginx.http}/{path}?copy={number // len(paths)}"
            for number, path in enumerate(islice(cycle(paths), PAGES))]


def main():
    with stage() as (ketch, nginx):
        markdown = ketch.home / "pages.md"
        with markdown.open("w") as out:
            subprocess.run([*ketch.command, "scrape", "--quiet"], env=ketch.env, stdout=out,
                           input="\n".join(manual_urls(nginx)), text=True, check=True)
        docs = [*ketch.command, "docs", "-b", "local"]
        before, start = ketch.json("cache"), time.monotonic()
        subprocess.run([*docs, "x"], env=ketch.env, stdout=subprocess.DEVNULL, check=True)
        seconds = time.monotonic() - start
        with closing(sqlite3.connect(ketch.cache_path)) as db:
            passages, = db.execute("SELECT count(*) FROM passages").fetchone()
        print(f"{before['entries']} pages, {passages} passages: indexed in {seconds:.1f} s; "
              f"the cache grew from {before['size']} to {ketch.json('cache')['size']}")

        # Writing to /dev/null, grep would stop at its first match.
        commands = {"grep -ci setdefault": ["sh", "-c", f"grep -ci setdefault {markdown} | cat"]}
        commands |= {query[:28]: [*docs, query] for query in QUERIES}
        commands["function, with --library"] = [*docs, "--library", nginx.http + "/sqlite/",
                                                "function"]
        report(compare(commands, ketch.env, ROUNDS), "grep -ci setdefault")
