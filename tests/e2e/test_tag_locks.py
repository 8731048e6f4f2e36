"""Writers of the tag index wait for one another."""

import signal
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest

from support.program import wait_until, worker
from support.server import page

A = "https://a.test/a"
LONGER_THAN_ONE_TRY_S = 1.5


@contextmanager
def locked(ketch):
    with closing(sqlite3.connect(ketch.tags_path, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        yield db


def counts(ketch):
    return {tag["name"]: tag["entries"] for tag in ketch.json("tag", "list")["tags"]}


def test_every_kind_of_command_outwaits_a_lock(ketch, site):
    ketch("tag", "add", "old", A)
    ketch("tag", "add", "kept", A)
    pages = [site.route(f"/{i}", page()) for i in range(20)]
    with locked(ketch):
        fronts = [ketch.start(*args) for args in [
            ("scrape", "--json", "--tag=batch", *pages), ("tag", "add", "--json", "added", A),
            ("tag", "remove", "--json", "old"), ("tag", "show", "kept"), ("tag", "export", "kept"),
            ("tag", "list")]]
        wait_until(lambda: site.paths)
        time.sleep(LONGER_THAN_ONE_TRY_S)
    assert [ketch.finish(front).err for front in fronts] == [""] * len(fronts)
    assert counts(ketch) == {"added": 1, "batch": 20, "kept": 1}


@pytest.mark.parametrize("how", ["--timeout", "interrupted"])
def test_the_wait_can_be_cancelled(ketch, site, how):
    ketch("tag", "add", "t", A)
    pages = [site.route(f"/{i}", page()) for i in range(2)]
    flags = ["--timeout=500ms"] if how == "--timeout" else []
    with locked(ketch):
        front = ketch.start("scrape", "--tag=t", *flags, *pages)
        if not flags:
            worker(front.pid, "ketch-store")
            front.send_signal(signal.SIGINT)
        result = ketch.finish(front, code=6)
    assert how in result.err and "lock" not in result.err and counts(ketch) == {"t": 1}


def test_32_batches_at_once_lose_nothing(ketch, site):
    pages = [site.route(f"/{i}", page()) for i in range(10)]
    ketch("scrape", *pages)
    fronts = [ketch.start("scrape", "--json", f"--tag=t{i}", *pages) for i in range(32)]
    assert {ketch.finish(front).err for front in fronts} == {""}
    assert list(counts(ketch).values()) == [10] * 32


def test_an_entry_that_cannot_be_read_does_not_cut_an_export_short(ketch):
    ketch("tag", "add", "t", A, A + "2")
    with locked(ketch) as db:
        db.execute("UPDATE bookmarks SET tagged_at = 1 << 60 WHERE url = ?", [A])
        db.execute("COMMIT")
    assert "damaged" in ketch("tag", "export", code=5).error
