"""Workers that die, stall or lie cost only their own pages, and none outlives the front."""

import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from support import false_worker
from support.program import children, is_alive, wait_until, worker
from support.server import page

LIES = ["garbage", "oversized frame", "oversized body", "negative size", "foreign id",
        "wrong type", "unknown field", "text for a number", "false cancellation", "half a frame"]
SLOW_PAGE = page(text="<b>word</b> " * 1_000_000)


def pages(site, count):
    return [site.route(f"/{i}", page(f"Page {i}")) for i in range(count)]


def titles(results):
    return [result["title"] for result in results]


@pytest.mark.parametrize("name, fault", [
    *(("ketch-fetch", lie) for lie in LIES + ["silence", "another release"]),
    *(("ketch-extract", lie) for lie in LIES + ["bad text"]),
])
def test_a_lying_worker_costs_only_its_own_page(installed, site, name, fault):
    false_worker.install(installed.prefix, name, fault)
    env = {"KETCH_REQUEST_TIMEOUT": "2s"} if fault == "silence" else {}
    # No one page is blamed for a fetcher's end, or for a template that exits.
    if name == "ketch-fetch" or fault == "half a frame":
        env["KETCH_RETRIES"] = "0"
    results = installed.json("scrape", "--concurrency=1", *pages(site, 3), env=env)["results"]
    assert titles(results) == ["", "Page 1", "Page 2"]
    assert name in results[0]["error"]


def test_the_front_judges_the_address_that_the_fetcher_reports(installed, site):
    false_worker.install(installed.prefix, "ketch-fetch", "metadata address")
    assert "private_allow" in installed("scrape", *pages(site, 1), code=5).error


@pytest.mark.parametrize("fault", ["garbage", "foreign id", "half a frame"])
def test_a_lying_store_costs_a_warning(installed, site, fault):
    false_worker.install(installed.prefix, "ketch-store", fault)
    result = installed("scrape", "--json", *pages(site, 2))
    assert titles(result.json["results"]) == ["Page 0", "Page 1"]
    assert result.err.count("warn:") == 1 and "ketch-store" in result.err


def test_a_missing_library_is_named(installed, site):
    path = installed.prefix / "libexec/ketch/ketch-fetch"
    if b"libcurl.so.4" not in path.read_bytes():
        pytest.skip("this fetcher is linked statically")
    path.write_bytes(path.read_bytes().replace(b"libcurl.so.4", b"libgone.so.4"))
    error = installed("scrape", *pages(site, 1), code=1).error
    assert "ketch-fetch cannot be loaded" in error and "libgone.so.4" in error


def test_a_missing_worker_is_named(installed, site):
    (installed.prefix / "libexec/ketch/ketch-fetch").unlink()
    assert "ketch-fetch: No such file" in installed("scrape", *pages(site, 1), code=1).error


@pytest.mark.parametrize("name, lost", [
    ("ketch-fetch", True), ("ketch-fetch", False), ("ketch-extract", False),
    ("ketch-store", False)])
def test_a_worker_killed_mid_batch_is_replaced(ketch, site, name, lost):
    ketch.configure(retries=0 if lost else 1)
    urls = pages(site, 4)
    site.route("/1", site.held(page("Page 1")))
    front = ketch.start("scrape", "--json", "--concurrency=1", *urls)
    wait_until(lambda: "/1" in site.paths)
    victim = worker(front.pid, name)
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: victim not in children(front.pid))
    site.release()
    results = ketch.finish(front).json["results"]
    assert titles(results) == ["Page 0", "" if lost else "Page 1", "Page 2", "Page 3"]
    assert not lost or "ketch-fetch was killed (SIGKILL)" in results[1]["error"]
    assert ketch.json("cache")["entries"] == 4 - lost


def test_a_crashed_parser_fails_its_page_and_gets_a_new_template(ketch, site):
    urls = site.route("/slow", SLOW_PAGE), site.route("/next", site.held(page("Next")))
    front = ketch.start("scrape", "--json", "--fail", "--concurrency=1", *urls)
    template = worker(front.pid, "ketch-extract")
    os.kill(wait_until(lambda: children(template))[0], signal.SIGSYS)
    wait_until(lambda: not is_alive(template))
    assert worker(front.pid, "ketch-extract") != template
    site.release()
    results = ketch.finish(front, code=4).json["results"]
    assert titles(results) == ["", "Next"]
    assert "ketch-extract made a forbidden system call" in results[0]["error"]


@pytest.mark.parametrize("how, code", [
    (signal.SIGINT, 6), (signal.SIGTERM, 6), (signal.SIGKILL, -signal.SIGKILL)])
def test_no_worker_survives_the_front(ketch, site, how, code):
    front = ketch.start("scrape", site.route("/held", site.held()), site.route("/slow", SLOW_PAGE))
    parser = wait_until(lambda: children(worker(front.pid, "ketch-extract")))[0]
    family = children(front.pid) + [parser]
    assert len(family) == 4
    # A child that has used some time has long since tied its life to its parent's.
    wait_until(lambda: Path(f"/proc/{parser}/stat").read_text().split()[13] != "0")
    # Stopped, they cannot notice that their pipes have closed.
    for pid in family:
        os.kill(pid, signal.SIGSTOP)
    front.send_signal(how)
    result = ketch.finish(front, code)
    assert code != 6 or result.error == "interrupted"
    wait_until(lambda: not any(map(is_alive, family)))


def test_an_interrupted_batch_is_still_one_json_value(ketch, site):
    front = ketch.start("scrape", "--json", *pages(site, 1), site.route("/held", site.held()))
    start = os.read(front.stdout.fileno(), 1).decode()
    front.send_signal(signal.SIGINT)
    result = ketch.finish(front, code=6)
    result.out = start + result.out
    assert titles(result.json["results"]) == ["Page 0"]
    assert result.json["error"] == {"kind": "cancelled", "message": "interrupted"}


def test_ctrl_c_works_while_stdin_or_stdout_is_stuck(ketch, site):
    reading = ketch.start("extract", stdin=subprocess.PIPE)
    worker(reading.pid, "ketch-extract")
    writing = ketch.start("scrape", site.route("/long", page(text="word " * 100_000)))
    writing.stdout.read(1)
    for front in (reading, writing):
        front.send_signal(signal.SIGINT)
        assert front.wait(60) == 6
        ketch.finish(front, code=6)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_stdout_ends_the_batch_quietly(ketch, site, flags):
    reader, writer = os.pipe()
    os.close(reader)
    urls = *pages(site, 1), site.route("/held", site.held())
    assert ketch("scrape", *flags, *urls, stdout=writer).err == ""
    os.close(writer)


def test_a_full_stdout_is_an_error(ketch, site):
    with open("/dev/full", "w") as full:
        assert "No space left" in ketch("scrape", *pages(site, 1), stdout=full, code=1).error


def test_closed_descriptors_and_few_of_them(ketch, site):
    def restrict():
        os.close(0)
        os.close(2)
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    results = ketch.json("scrape", *pages(site, 20), preexec_fn=restrict)["results"]
    assert titles(results) == [f"Page {i}" for i in range(20)]


def test_progress_shows_only_on_a_terminal(ketch, site):
    ours, theirs = pty.openpty()
    on_terminal = ketch("scrape", *pages(site, 3), stderr=theirs)
    shown = os.read(ours, 4096).decode()
    assert "3/3 pages" in shown and shown.endswith("\r\033[K")
    piped = ketch("scrape", *pages(site, 3))
    assert (piped.out, piped.err) == (on_terminal.out, "")
