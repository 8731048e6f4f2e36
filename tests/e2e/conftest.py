import os
from pathlib import Path

import pytest

from support import daemons
from support.program import Ketch
from support.server import Server


@pytest.fixture
def ketch(tmp_path):
    """Call it as ketch("scrape", url, code=0, stdin=..., env=...), or ketch.json(...)."""
    program = Ketch(tmp_path / "home")
    yield program
    assert program.sanitizer_reports() == []


@pytest.fixture
def serve():
    """Starts a scriptable server, on 127.0.0.1 unless given another loopback address."""
    servers = []

    def start(host="127.0.0.1"):
        servers.append(Server(host))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture(scope="session")
def nginx(tmp_path_factory):
    with daemons.nginx(tmp_path_factory.mktemp("nginx"), tmp_path_factory.mktemp("www")) as server:
        yield server


def pytest_terminal_summary(terminalreporter):
    """Adds this run's counts to the tally that CI sums."""
    passed, failed, errors = (len(terminalreporter.stats.get(kind, []))
                              for kind in ("passed", "failed", "error"))
    if "KETCH_TALLY" in os.environ and "PYTEST_XDIST_WORKER" not in os.environ:
        with Path(os.environ["KETCH_TALLY"]).open("a") as tally:
            print(passed, failed + errors, file=tally)
