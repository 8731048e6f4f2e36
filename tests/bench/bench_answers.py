"""How often the answer to a question lies in the first 600 tokens of docs -b local."""

import json
import re
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from pathlib import Path

from bench_local_docs import MANUALS
from measure import stage

BYTES = 600 * 4
QUESTIONS = [line.split("\t") for line in
             Path(__file__).with_name("questions.tsv").read_text().splitlines() if line[0] != "#"]
HALVES = {"tuned on": QUESTIONS[0::2], "held out": QUESTIONS[1::2]}


def without_targets(markdown):
    return re.sub(r"\]\((?:[^()\s]|\([^()\s]*\))*\)", "]", markdown)


def letters(text):
    return re.sub(r"[^a-z0-9]", "", without_targets(text).lower())


def answers(snippets, answer):
    shown = "\n\n".join(snippets).encode()[:BYTES].decode(errors="ignore")
    return letters(answer) in letters(shown)


def plain_fts5(cache, prefix):
    """The same passages in a table of their own, ranked by bm25() for any word of a question."""
    table = sqlite3.connect(":memory:")
    table.execute("CREATE VIRTUAL TABLE t USING fts5(path, words, text UNINDEXED, tokenize=porter)")
    with closing(sqlite3.connect(cache)) as db:
        pages = db.execute("SELECT page, markdown FROM outlines JOIN bodies ON id = page"
                           " WHERE instr(url, ?) = 1", [prefix])
        for page, markdown in pages:
            for path, start, length in db.execute(
                    "SELECT path, start, length FROM passages WHERE page = ?", [page]):
                text = markdown[start:start + length].decode()
                table.execute("INSERT INTO t VALUES (?, ?, ?)", [path, without_targets(text), text])

    def search(question):
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        return [text for text, in table.execute(
            "SELECT text FROM t WHERE t MATCH ? ORDER BY bm25(t) LIMIT 20", [query])]
    return search


def run(ketch, *args, stdin=""):
    return subprocess.run([*ketch.command, *args], env=ketch.env, input=stdin, text=True,
                          capture_output=True, check=True).stdout


def main():
    found = Counter()
    with stage() as (ketch, nginx):
        for manual, folder in MANUALS.items():
            (nginx.root / manual).symlink_to(folder)
            prefix = f"{nginx.http}/{manual}/"
            urls = sorted(f"{prefix}{page.relative_to(folder)}" for page in folder.rglob("*.html"))
            run(ketch, "scrape", "--max-chars=1", stdin="\n".join(urls))

            def local(question, *flags):
                reply = run(ketch, "docs", "--json", "-b", "local", "--library", prefix,
                            "--tokens=3000", *flags, "--", question)
                return [hit["snippet"] for hit in json.loads(reply)["results"]]

            local("index")
            ways = {"ketch": local, "ketch --trim": lambda question: local(question, "--trim"),
                    "FTS5 bm25()": plain_fts5(ketch.cache_path, prefix)}
            for half, questions in HALVES.items():
                for _, kind, question, answer in (row for row in questions if row[0] == manual):
                    found["questions", half, kind] += 1
                    for way, search in ways.items():
                        found[way, half, kind] += answers(search(question), answer)
    print(f"{'':14}", *(f"{half + ', ' + kind:>16}" for half in HALVES for kind in ("name", "own")))
    for way in ("questions", *ways):
        print(f"{way:14}", *(f"{found[way, half, kind]:16}"
                             for half in HALVES for kind in ("name", "own")))
