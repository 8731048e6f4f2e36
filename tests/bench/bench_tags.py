"""A tag of 100,000 cached pages against the sqlite3 shell, and what tagging costs a fetch."""

import subprocess

from bench_scrape import sample_page
from measure import compare, report, stage
from support.server import FILLER, page

ENTRIES = 100_000
PYTHON_MANUAL = "/usr/share/doc/python3/html"


def showing(ketch, nginx):
    (nginx.root / "small.html").write_text(page("A page of the site", FILLER * 2))
    urls = "\n".join(f"{nginx.http}/small.html?page={i}" for i in range(ENTRIES))
    subprocess.run([*ketch.command, "scrape", "--tag=big", "--concurrency=64"], env=ketch.env,
                   input=urls, text=True, stdout=subprocess.DEVNULL, check=True)
    assert ketch.json("tag", "show", "big")["cached"] == ENTRIES
    show = [*ketch.command, "tag", "show", "big"]
    commands = {
        "sqlite3, printing the table": ["sqlite3", "-readonly", ketch.tags_path,
                                        "SELECT * FROM bookmarks"],
        "tag show": show,
        "tag show --limit 0": [*show, "--limit=0"],
        "tag show --limit 0 --json": [*show, "--limit=0", "--json"],
    }
    report(compare(commands, ketch.env, rounds=11), "sqlite3, printing the table")


def with_and_without_index(ketch, *args):
    return {"no tag index": ["env", "KETCH_TAGS_PATH=/nonexistent", *ketch.command, *args],
            "beside that index": ["env", *ketch.command, *args]}


def scraping(ketch, nginx):
    (nginx.root / "page.html").write_text(sample_page())
    commands = with_and_without_index(ketch, "scrape", nginx.http + "/page.html")
    print("A cached scrape")
    report(compare(commands, ketch.env, rounds=100), "no tag index")


def crawling(ketch, nginx):
    (nginx.root / "python").symlink_to(PYTHON_MANUAL)
    crawl = ["crawl", "--depth=20", "--allow=/python/", nginx.http + "/python/"]
    commands = with_and_without_index(ketch, *crawl)
    commands["with --tag"] = ["env", *ketch.command, *crawl, "--tag=python"]

    def start_afresh(name):
        ketch("cache", "clear")
        ketch("tag", "remove", "python", code=None)

    print("A crawl of python3-doc")
    report(compare(commands, ketch.env, 7, start_afresh), "no tag index")


def main():
    with stage() as (ketch, nginx):
        for part in showing, scraping, crawling:
            part(ketch, nginx)
