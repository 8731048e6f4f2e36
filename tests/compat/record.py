"""Has a release write its files and list its interface, in a folder named for its version.

    PYTHONPATH=tests tests/isolated python3 -B -m compat.record PREFIX/bin/ketch

tests/e2e/test_compat.py then holds every later build to that folder. Never edit one.
"""

import gzip
import json
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from compat import stand_in
from compat.interface import SURVEYS
from compat.stand_in import SITE, SYNC
from support.program import Ketch, wait_until
from support.server import Server

SETTINGS = {
    "backend": "searxng", "limit": "7", "cache_ttl": "7d", "cache_max_size": "64MiB",
    "polite": "false", "request_timeout": "45s", "extractor_min_chars": "50",
    "deny_domains": "ads.test,*.tracker.test", "readers": "none", "spa_markers": '["app-root"]',
    "url_rewrites": '[{"match": "^http://alias.test/(.*)", "replace": "http://site.test/$1"}]',
    "mcp_tool_names": '{"scrape": "read_page"}', "brave_api_key": "not-a-real-key",
    "brave_api_keys": '["nor-is-this-one"]',
    "http_headers": '{"https://searx.test": {"X-Team": "not-a-real-token"}}',
}
PAGES = ["/guide", "/old-guide", "/notes.txt"]


@contextmanager
def fresh(binary):
    site, services = Server(), Server()
    with tempfile.TemporaryDirectory() as home:
        ketch = Ketch(home, binary.parents[1])
        stand_in.serve(ketch, site, services)
        yield ketch, site
    site.stop()
    services.stop()


def stop_a_crawl_midway(ketch, site):
    crawl_id = ketch("crawl", "--background", "--concurrency=1", "--tag=crawled", "--deny=\\.zip$",
                     f"{SITE}/").out.split()[-1]
    wait_until(lambda: "/held" in site.paths)
    ketch("crawl", "stop", crawl_id)
    return ketch.json("crawl", "wait", crawl_id, code=6)


def use(ketch, site):
    """Fills the home, and returns what the release itself reads back from it."""
    for key, value in SETTINGS.items():
        ketch("config", "set", key, value)
    ketch("scrape", "--fail", "--tag=guides", *(SITE + path for path in PAGES))
    ketch("tag", "add", "später", f"{SITE}/unread?b=2&a=1", "https://other.test/日本語")
    ketch("docs", "index", "--name=handbook", "--depth=0", f"{SITE}/guide")
    ketch(*SYNC)
    return {
        "crawl": stop_a_crawl_midway(ketch, site),
        "config": {key: ketch.json("config", "get", key)["value"] for key in SETTINGS
                   if "api_key" not in key and key != "http_headers"},
        "pages": [ketch.json("open", SITE + path) for path in PAGES],
        "passages": ketch.json("docs", "-b", "local", "pushing")["results"],
        "libraries": ketch.json("docs", "index", "--list"),
        "tags": {tag["name"]: ketch.json("tag", "show", tag["name"])["pages"]
                 for tag in ketch.json("tag", "list")["tags"]},
    }


def keep_home(ketch, folder):
    for path in filter(Path.is_file, ketch.home.rglob("*")):
        data, copy = path.read_bytes(), folder / str(path.relative_to(ketch.home)).lstrip(".")
        assert bytes(ketch.home) not in data, f"{path} names the folder that it was written in"
        if ".db" in path.name:  # mostly zeros
            data, copy = gzip.compress(data, mtime=0), copy.with_name(f"{copy.name}.gz")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(data)


def main(binary):
    with fresh(binary) as (ketch, site):
        folder = Path(__file__).parent / ketch.json("version")["version"]
        folder.mkdir()
        (folder / "expected.json").write_text(json.dumps(use(ketch, site), indent=1) + "\n")
        (folder / "export.json").write_text(ketch("tag", "export").out)
        (folder / "pages.jsonl").write_text(ketch("cache", "export").out)
        keep_home(ketch, folder / "home")
    for name, survey in SURVEYS.items():
        with fresh(binary) as (ketch, site):
            facts = dict.fromkeys(survey(ketch, site))
            (folder / f"{name}.txt").write_text("".join(f"{fact}\n" for fact in facts))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
