"""Connections that go silent, and machines that are short of descriptors or threads."""

import contextlib
import os
import socket
import threading
import time

import pytest

from support import network
from support.marks import needs_names, needs_root, needs_sandbox
from support.mcp import Session
from support.program import wait_until
from support.server import page


class Relay:
    """Passes bytes on to a port, as a router does until it forgets its connections."""

    def __init__(self, port):
        self.target, self.sockets, self.forgotten, self.swallowed = port, [], set(), 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        while True:
            pair = self.listener.accept()[0], socket.create_connection(("127.0.0.1", self.target))
            self.sockets += pair
            for ends in (pair, pair[::-1]):
                threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if source in self.forgotten:
                    self.swallowed += 1
                else:
                    sink.sendall(data)

    def forget(self):
        self.forgotten |= set(self.sockets)


@pytest.fixture
def relay(ketch, nginx, providers):
    (nginx.root / "relayed.html").write_text(page("Relayed"))
    ketch.configure(ca_bundle=str(nginx.certificate), private_hosts="allow", retries=0,
                    request_timeout="1s")
    return Relay(int(nginx.https.rpartition(":")[2]))


def test_a_silent_http2_connection_is_not_used_again(ketch, nginx, relay):
    url, session = f"https://localhost:{relay.port}/relayed.html", Session(ketch)
    session.call("scrape", url=url + "?1")
    session.call("scrape", url=url + "?2")
    assert len(relay.sockets) == 2 and nginx.log(2, "relayed")[0][0] == "HTTP/2.0"
    relay.forget()
    assert "timed out" in session.refusal("scrape", url=url + "?3")
    for number in (4, 5):
        assert "Relayed" in str(session.call("scrape", url=f"{url}?{number}"))
    assert len(relay.sockets) == 4
    session.close()


def test_nor_while_other_requests_still_wait_on_it(ketch, relay):
    url, session = f"https://localhost:{relay.port}/relayed.html", Session(ketch)
    session.call("scrape", url=url)
    relay.forget()
    session.send("tools/call", name="scrape", arguments={"url": url + "?first"})
    wait_until(lambda: relay.swallowed)
    time.sleep(0.5)
    session.send("tools/call", name="scrape", arguments={"url": url + "?second"})
    assert session.read()["result"]["isError"]
    third = session.send("tools/call", name="scrape", arguments={"url": url + "?third"})
    answers = {answer["id"]: answer["result"] for answer in (session.read(), session.read())}
    assert "Relayed" in str(answers[third])
    session.close()


def titles(ketch, urls):
    results = ketch.json("scrape", f"--concurrency={len(urls)}", *urls)["results"]
    return [result.get("error") or result["title"] for result in results]


@needs_sandbox
def test_few_descriptors_mean_fewer_transfers_and_no_failures(ketch, serve):
    def slowly(request):
        time.sleep(0.03)
        return page("Found")

    ketch.configure(retries=0)
    ketch.command[:0] = ["prlimit", "--nofile=64:64"]
    sites = [serve() for _ in range(10)]
    urls = [site.route(f"/{i}", slowly) for site in sites for i in range(15)]
    assert titles(ketch, urls) == ["Found"] * len(urls)


@needs_names
@needs_root
@needs_sandbox
def test_few_threads_mean_fewer_lookups_and_no_failures(ordinary, serve):
    user = 54321  # who has no other processes
    os.chown(ordinary.home, user, user)
    network.claim_public_address()
    site, names = serve(network.PUBLIC), network.NameServer()
    site.otherwise = page("Found")
    network.resolve_by(ordinary, names)
    ordinary.options = {}
    ordinary.command[-1:-1] = ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups",
                               "prlimit", "--nproc=6:6"]
    urls = [f"http://host{i}.test:{site.port}/a" for i in range(60)]
    assert titles(ordinary, urls) == ["Found"] * len(urls)

    # The front, the store, the fetcher and the parsers' template leave no thread at all.
    ordinary.command[-2] = "--nproc=4:4"
    ordinary.env["KETCH_RETRIES"] = "0"
    error = ordinary("scrape", f"http://other.test:{site.port}/a", code=1).error
    assert "this machine" in error and "ulimit" in error
    names.stop()
