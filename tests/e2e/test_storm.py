"""The network, the workers and the disk all fail at random, and in the end nothing differs from an
undisturbed run. `make soak` sets KETCH_STORMS, for more seeds and worse weather."""

import json
import os
import random
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from support import daemons
from support.browsers import descendants
from support.marks import needs_mounts
from support.program import Ketch, wait_until
from support.relay import FAULTS, Relay

STORMS = int(os.environ.get("KETCH_STORMS", 0))
PAGES, DEPTH = 2000, 4
RUNS_MAX = 60

pytestmark = [needs_mounts, pytest.mark.parametrize("seed", range(STORMS or 1))]


def write_site(root):
    """A tree with short cuts, and with more pages just beyond the depth. Folders redirect."""
    dice = random.Random(1)
    for n in range(PAGES):
        links = [f"/{m}.html" if m % 50 else f"/{m}"
                 for m in range(8 * n + 1, min(8 * n + 9, PAGES))]
        links += [f"/{dice.randrange(PAGES) | 1}.html", f"/beyond/{n}.html" if n > PAGES - 20
                  else "/0/"]
        path = root / (f"{n}.html" if n % 50 else f"{n}/index.html")
        prose = f"<p>Page {n} says a few things, at some length.</p>" * 9
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"<title>Page {n}</title><nav>"
                        + "".join(f"<a href={link}>link</a>" for link in links)
                        + f"</nav><main>{prose}</main>")
    (root / "beyond").mkdir()
    for n in range(PAGES - 19, PAGES):
        (root / f"beyond/{n}.html").write_text(f"<title>Beyond {n}</title><p>It lies beyond {n}.")


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    root = tmp_path_factory.mktemp("www")
    write_site(root)
    with daemons.nginx(tmp_path_factory.mktemp("nginx"), root) as nginx, \
            Relay(nginx.http.removeprefix("http://")) as server:
        yield server


@pytest.fixture
def on_small_disk(tmp_path):
    """A second ketch, all of whose files are on a disk that can be filled."""
    home = tmp_path / "disk"
    home.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", home], check=True)
    program = Ketch(home)
    program.configure(request_timeout="1s")
    yield program
    subprocess.run(["umount", "--lazy", home], check=True)
    assert program.sanitizer_reports() == []


class Storm:
    """Each few hundred requests it kills a worker, fills the disk or takes the host down."""

    def __init__(self, relay, home, seed):
        self.relay, self.filler, self.dice = relay, home / "filler", random.Random(seed)
        self.front, self.is_over, self.kills, self.fillings = None, threading.Event(), 0, 0
        self.blows = [self.kill, self.fill, self.kill, self.take_down, self.kill] * (3 if STORMS
                                                                                     else 1)
        self.dice.shuffle(self.blows)
        relay.seed, relay.share = seed, 0.1 if STORMS else 0.02
        relay.tries.clear()
        relay.faults.clear()

    def kill(self):
        for pid in self.dice.sample(workers := descendants(self.front), min(2, len(workers))):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
                self.kills += 1

    def fill(self):
        with suppress(OSError):
            self.filler.write_bytes(bytes(64 << 20))
        self.fillings += 1
        self.is_over.wait(self.dice.uniform(0.2, 4 if STORMS else 1))
        self.filler.unlink()

    def take_down(self):
        self.relay.is_down = True
        self.is_over.wait(self.dice.uniform(0.2, 6 if STORMS else 1))
        self.relay.is_down = False

    def rage(self):
        for number, blow in enumerate(self.blows, 1):
            while len(self.relay.tries) < number * PAGES / (len(self.blows) + 1):
                if self.is_over.wait(0.005):
                    return
            blow()

    @contextmanager
    def raging(self):
        thread = threading.Thread(target=self.rage)
        thread.start()
        try:
            yield
        finally:
            self.is_over.set()
            thread.join()
            self.relay.share = 0
        assert self.kills and self.fillings and all(self.relay.faults[fault] for fault in FAULTS)


def bookmarks(ketch):
    return sorted((each["url"], each["title"], each.get("description"))
                  for each in ketch.json("tag", "show", "t", "--limit=0")["pages"])


def texts(results):
    return [(each["url"], each["title"], each["markdown"]) for each in results]


def holdings(ketch):
    tagged = bookmarks(ketch)
    cached = ketch.json("scrape", "--offline", "--no-llms-txt", "--fail",
                        stdin="\n".join(url for url, *_ in tagged))
    out = ketch.home / "out"
    return tagged, texts(cached["results"]), {
        path.relative_to(out): path.read_text() for path in out.rglob("*") if path.is_file()}


def account(status):
    return {key: status[key]
            for key in ("pages_read", "errors", "skipped_by_reason", "unvisited", "urls")}


def await_crawl(ketch, crawl_id):
    while (result := ketch("--json", "crawl", "wait", crawl_id, "--timeout=30s",
                           code=None)).code == 6:
        assert "timed out" in result.err
    return result.json


def test_a_crawl_comes_through(ketch, on_small_disk, relay, seed):
    args = ["crawl", "--background", f"--depth={DEPTH}", "--tag=t", "--out=out", relay.url + "/0/"]
    calm = await_crawl(ketch, ketch.json(*args)["crawl_id"])
    assert calm["pages_read"] >= PAGES and calm["unvisited"] and not calm["errors"]

    storm = Storm(relay, on_small_disk.home, seed)
    with storm.raging():
        crawl_id = on_small_disk.json(*args)["crawl_id"]
        for _ in range(RUNS_MAX):
            storm.front = pid_of(on_small_disk, crawl_id)
            end = await_crawl(on_small_disk, crawl_id)
            assert end["urls"] == sum(end[key]
                                      for key in ("pages_read", "errors", "skipped", "unvisited"))
            if end["status"] == "completed" and not end["errors"] and end["stopped"] == "depth":
                break
            wait_until(lambda: on_small_disk("crawl", "resume", crawl_id, code=None).code == 0)
    assert account(end) == account(calm)
    assert holdings(on_small_disk) == holdings(ketch)


def pid_of(ketch, crawl_id):
    def known():
        status = ketch.json("crawl", "status", crawl_id)
        return status["status"] != "starting" and status
    return wait_until(known)["pid"]


def test_a_batch_comes_through(ketch, on_small_disk, relay, seed):
    urls = [f"{relay.url}/{n}.html" if n % 50 else f"{relay.url}/{n}" for n in range(PAGES)]
    args = ["--json", "scrape", "--fail", "--tag=t", "--concurrency=8", ketch.home / "urls"]
    args[-1].write_text("\n".join(urls))
    calm = texts(ketch(*args).json["results"])

    storm = Storm(relay, on_small_disk.home, seed)
    with storm.raging():
        for _ in range(RUNS_MAX):
            process = on_small_disk.start(*args)
            storm.front = process.pid
            results = json.loads(process.communicate()[0])["results"]
            assert all("error" in got or texts([got]) == [right] for got,
                       right in zip(results, calm, strict=True))
            assert (process.returncode
                    == 0) == (not any("error" in got or "tag_error" in got for got in results))
            if process.returncode == 0:
                break
    assert texts(results) == calm and bookmarks(on_small_disk) == bookmarks(ketch)
