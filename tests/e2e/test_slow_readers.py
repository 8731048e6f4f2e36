"""Nobody who stops reading can hold ketch, and nobody who reads slowly loses anything."""

import fcntl
import json
import os
import pty
import subprocess
import time

import pytest

from support.program import PATIENCE_S
from support.server import page

URLS = [f"https://a.test/{i}/{'x' * 100}" for i in range(2000)]
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def lines(message, count):
    return (json.dumps(message) + "\n").encode() * count


def read_slowly(stream):
    """For longer than ketch waits for one who reads nothing, and too little to free a block."""
    start = b""
    for _ in range(20):
        start += os.read(stream.fileno(), 100)
        time.sleep(0.2)
    return (start + stream.read()).decode()


@pytest.fixture
def full_pipe():
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    yield writer
    os.close(reader)
    os.close(writer)


def test_an_unread_stderr_does_not_defeat_the_timeout(ketch, site, full_pipe):
    urls = site.url + "/missing", site.route("/held", site.held())
    ketch("scrape", "--timeout=300ms", "--verbose", *urls, stderr=full_pipe, code=6)


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_nor_does_an_unread_terminal(ketch, site, stream):
    ours, theirs = pty.openpty()
    urls = [f"{site.url}/{i}{'x' * 7000}" for i in range(20)]
    long = site.route("/long", page(text="word " * 50_000))
    ketch("scrape", "--timeout=1s", long, *urls, site.route("/held", site.held()), code=6,
          **{stream: theirs})
    os.close(ours)
    os.close(theirs)


def test_a_slow_reader_of_stderr_gets_every_line_even_after_the_timeout(ketch):
    ketch("tag", "add", "t", "https://a.test/")
    front = ketch.start("tag", "remove", "--timeout=2s", "t", "https://a.test/", *URLS)
    assert read_slowly(front.stderr).splitlines()[1:] == [f"not in the tag: {u}" for u in URLS]
    ketch.finish(front, code=0)


def test_a_server_works_and_ends_though_its_stderr_is_full(ketch, site, full_pipe):
    ketch.configure(private_allow=["127.0.0.1"])
    call = LIST | {"method": "tools/call", "params": {
        "name": "scrape", "arguments": {"url": site.route("/a", page("Served"))}}}
    front = ketch.start("mcp", "serve", "--verbose", stdin=subprocess.PIPE, stderr=full_pipe)
    front.stdin.write(lines(call, 1))
    front.stdin.flush()
    assert b"Served" in front.stdout.readline()
    ketch.finish(front)


@pytest.mark.parametrize("through", ["pipe", "file"])
def test_a_server_ends_if_its_client_has_stopped_reading(ketch, through):
    """The file asks for more than the server queues, so it never reads to the end of it."""
    (ketch.home / "requests").write_bytes(lines(LIST, 5000))
    with open(ketch.home / "requests") as file:
        front = ketch.start("mcp", "serve", stdin=file if through == "file" else subprocess.PIPE)
    if front.stdin:
        front.stdin.write(lines(LIST, 100))
        front.stdin.close()
        front.stdin = None
    assert front.wait(PATIENCE_S) == 4
    assert "stopped reading" in ketch.finish(front, code=4).error


def test_a_slow_client_gets_every_response(ketch):
    front = ketch.start("mcp", "serve", stdin=subprocess.PIPE)
    front.stdin.write(lines(LIST, 100))
    front.stdin.close()
    front.stdin = None
    assert [json.loads(line)["id"] for line in read_slowly(front.stdout).splitlines()] == [1] * 100
    ketch.finish(front)
