"""Reads a small site of pages and files as a batch, a crawl or MCP calls, and checks the result."""

import contextlib
import ctypes
import io
import itertools
import json
import os
import sqlite3
import subprocess
import threading
from dataclasses import dataclass, field

from reportlab.pdfgen.canvas import Canvas

from support.browsers import descendants, showing
from support.crawling import Crawled, linking
from support.office import docx, pack, paragraph
from support.program import PATIENCE_S, is_alive
from support.server import FILLER, Reply, page

WAYS = ["batch", "crawl", "mcp"]
PAGES = 12
CALLS = 3
PR_SET_CHILD_SUBREAPER = 36


@contextlib.contextmanager
def orphans_adopted():
    """Yields a function that lists the living processes that were started since."""
    prctl = ctypes.CDLL(None).prctl
    earlier = set(descendants(os.getpid()))
    assert prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    try:
        yield lambda: [pid for pid in set(descendants(os.getpid())) - earlier if is_alive(pid)]
    finally:
        prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        for pid in set(descendants(os.getpid())) - earlier:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, os.WNOHANG)


def pdf(text):
    out = io.BytesIO()
    canvas = Canvas(out)
    canvas.drawString(72, 700, text)
    canvas.save()
    return Reply(out.getvalue(), type="application/pdf")


def word(text):
    return Reply(pack(docx(paragraph(text))), type="application/octet-stream")


def xhtml(text):
    return Reply(f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{text}</p></body></html>',
                 type="application/xhtml+xml")


def mail(text):
    return Reply(f"From: a@example.com\nSubject: Title\n\n{text}\n", type="message/rfc822")


def mark_of(url):
    """Words that only this URL's page has."""
    return f"Sheet {url.rpartition('/')[2]} ends."


@dataclass
class Ended:
    pages: dict = field(default_factory=dict)
    errors: dict = field(default_factory=dict)
    warnings: list = field(default_factory=list)

    def add(self, entries, text_key="markdown"):
        for entry in entries:
            assert entry["url"] not in self.pages | self.errors
            if entry.get("error"):
                self.errors[entry["url"]] = entry["error"]
            else:
                self.pages[entry["url"]] = entry[text_key]
                self.warnings += entry.get("warnings", [])


class Workload:
    def __init__(self, ketch, site):
        self.ketch, self.site = ketch, site
        self.numbers = itertools.count()
        self.has_shells = False
        self.file_of = pdf
        self.on_request = lambda request: None
        ketch.env |= {"KETCH_PRIVATE_ALLOW": "127.0.0.1", "KETCH_FENCE": "false",
                      "TMPDIR": str(ketch.home.parent)}

    def publish(self):
        """New URLs for each run, so that the cache answers none."""
        self.urls = []
        for number in itertools.islice(self.numbers, PAGES):
            text = f"{mark_of(f'/{number}')} {FILLER}"
            reply = (self.file_of(text) if number % 3 == 0 else
                     showing(f"<p>{text}</p>") if number % 3 == 1 and self.has_shells else
                     page("Title", text + f"</p><p>{FILLER}" * 200))
            self.urls.append(self.site.route(
                f"/{number}", lambda request, reply=reply: self.on_request(request) or reply))
        self.seed = self.site.route(f"/seed{number}", linking("Seed", *self.urls))

    def start(self, way, **options):
        self.publish()
        if way != "mcp":
            args = ["scrape", *self.urls] if way == "batch" else ["crawl", self.seed, "--documents"]
            return self.ketch.start(*args, "--json", "--tag=t", "--concurrency=4", **options)
        front = self.ketch.start("mcp", "serve", stdin=subprocess.PIPE, **options)
        for call in range(CALLS):
            params = {"name": "scrape", "arguments": {"urls": self.urls[call::CALLS], "tag": "t"}}
            request = {"jsonrpc": "2.0", "id": call, "method": "tools/call", "params": params}
            os.write(front.stdin.fileno(), json.dumps(request).encode() + b"\n")
        return front

    def finish_batch(self, front, ended):
        result = self.ketch.finish(front, code=None)
        assert result.code in (0, 1, 4), result.err
        ended.add(result.json["results"])
        return result

    def finish_crawl(self, front, ended):
        result = self.ketch.finish(front, code=None)
        assert result.code in (0, 1, 4, 5), result.err
        if "Error: " in result.err or f"warn: {self.seed}: " in result.err:
            ended.add({"url": url, "error": result.err} for url in self.urls)
            return result
        crawled = Crawled(result)
        ended.add((entry for entry in crawled.pages if entry["url"] != self.seed), "body")
        ended.add({"url": url, "error": line} for url in self.urls for line in crawled.warnings
                  if line.startswith(f"warn: {url}: "))
        return result

    def finish_mcp(self, front, ended):
        watchdog = threading.Timer(PATIENCE_S, front.kill)
        watchdog.start()
        lines = [front.stdout.readline() for _ in range(CALLS)]
        watchdog.cancel()
        result = self.ketch.finish(front)
        for response in map(json.loads, lines):
            answer = response["result"]
            if answer.get("isError"):
                ended.add({"url": url, "error": answer["content"][0]["text"]}
                          for url in self.urls[response["id"]::CALLS])
            else:
                ended.add(answer["structuredContent"]["results"])
                ended.warnings += answer["structuredContent"].get("warnings", [])
        return result

    def run(self, way, meanwhile=lambda front, is_over: None, before_checks=lambda: None,
            **options):
        front, ended, is_over = self.start(way, **options), Ended(), threading.Event()
        saboteur = threading.Thread(target=meanwhile, args=(front.pid, is_over))
        saboteur.start()
        try:
            result = getattr(self, f"finish_{way}")(front, ended)
        finally:
            is_over.set()
            saboteur.join()
            before_checks()
        ended.warnings += [line for line in result.err.splitlines() if "warn" in line]
        assert sorted(ended.pages | ended.errors) == sorted(self.urls), result.err
        for url, text in ended.pages.items():
            assert mark_of(url) in text or (self.has_shells and ended.warnings), result.err
        self.check_databases()
        assert ended.warnings or self.bookmarks() >= set(ended.pages)
        return ended

    def check_databases(self):
        for path in (self.ketch.cache_path, self.ketch.tags_path):
            if path.exists():
                with contextlib.closing(sqlite3.connect(path)) as db:
                    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    def bookmarks(self):
        tags = self.ketch.json("tag", "export", env={"LD_PRELOAD": None})["tags"]
        return {entry["url"] for tag in tags for entry in tag["pages"]}
